"""Resources that no program holds: read from AWS, or declared in the configuration."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..config import RESERVATION_FIELDS
from ..graph import Resource, Secret
from ..graph.values import Unknown
from ..model.core import tokens

_UNDECLARED = Unknown("is not declared", "add it to capacityReservations in external-resources")


def observed(
    origin: str, type_token: str, key: str, inputs: Mapping[str, Any], *, number: int = 0, **outputs: Any
) -> Resource:
    """`key` is its id. Reports print the URN, so where the id is a secret, `number` tells it from the others."""
    urn = f"{origin}::{type_token}::{key}" + (f" {number}" if isinstance(key, Secret) else "")
    resource = Resource(urn, type_token, key, inputs.get, {"id": key, **outputs}.get)
    resource.origin, resource.is_observed = origin, True
    return resource


def declared_reservations(declared: Mapping[str, Mapping[str, Any]]) -> list[Resource]:
    """From the setting `capacityReservations`. A field that it leaves out is unknown."""
    undeclared = dict.fromkeys(RESERVATION_FIELDS, _UNDECLARED)
    return [
        observed("configuration", tokens.RESERVATION, key, {**undeclared, **fields}) for key, fields in declared.items()
    ]
