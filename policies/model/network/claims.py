"""Which of several resources keeps something that only one can have, such as an Elastic IP or a VPC's gateway."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from ...graph import Candidates, or_else
from ..core.entity import Entity

E = TypeVar("E", bound=Entity)


def deployed_first(rivals: Iterable[E]) -> list[E]:
    """Those that exist, or else all of them. The finding then goes on the newcomer, which is safe to remove."""
    found = list(rivals)
    return [entity for entity in found if entity.exists] or found


def earlier_claimant(entity: E, rivals: Candidates[E]) -> E | None:
    """The one of the rivals that keeps what they all want, unless that is `entity` itself."""
    first = entity.stack.remembered(_first_declared, rivals)
    # Two stacks can manage one resource, as while it is being moved between them.
    return None if first is None or first is entity or (_id_of(first) or first) == _id_of(entity) else first


def _first_declared(rivals: Candidates[E]) -> E | None:
    """What was read from AWS may be about to go, so it does not count."""
    declared = deployed_first(rival for rival in rivals.sure if not rival.resource.is_observed)
    return declared[0].stack.first_claimant(declared) if declared else None


def _id_of(entity: Entity) -> str | None:
    return or_else(lambda: entity.resource.outputs.text("id"), None)
