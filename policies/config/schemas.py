"""The JSON schema of each policy's settings, which Pulumi checks and its console shows."""

from __future__ import annotations

from typing import Any

from ..rules import Level, Rule
from .pack_policies import EXEMPTIONS, EXTERNAL_RESOURCES, MARKERS

_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number"}
_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
RESERVATION_FIELDS: dict[str, dict[str, Any]] = {
    "availabilityZone": _TEXT,
    "availabilityZoneId": _TEXT,
    "instanceType": _TEXT,
    "instancePlatform": _TEXT,
    "tenancy": _TEXT,
    "instanceCount": {"type": "integer"},
    "reservationType": {"type": "string", "enum": ["default", "capacity-block"]},
    "placementGroupArn": _TEXT,
}
EXEMPTION_FIELDS = dict.fromkeys(("rule", "resource", "fault", "stack", "reason", "expires"), _TEXT)
_SCHEMAS: dict[str, dict[str, dict[str, Any]]] = {
    EXTERNAL_RESOURCES.name: {
        "stackExports": {**_TEXTS, "description": "Files from `pulumi stack export`."},
        "stacks": {
            "type": "object",
            "additionalProperties": _TEXTS,
            "description": "For each glob on project/stack, the stacks to read. {org} and {stack} stand for its own.",
        },
        "capacityReservations": {
            "type": "object",
            "additionalProperties": {"type": "object", "properties": RESERVATION_FIELDS},
            "description": "Reservations made outside Pulumi, by id.",
        },
        "ownState": {"type": "boolean", "description": "Read the stack's own state, to judge a change. On by default."},
        "followReferences": {"type": "boolean", "description": "Read the stacks that it refers to. On by default."},
        "awsLookup": {"type": "boolean", "description": "Describe in AWS the ids that nothing else supplies."},
        "timeoutSeconds": {"type": "number", "description": "The time limit for `stacks`, and for `awsLookup`."},
    },
    EXEMPTIONS.name: {
        "entries": {
            "type": "array",
            "items": {"type": "object", "properties": EXEMPTION_FIELDS, "required": ["rule", "reason"]},
            "description": "Findings to leave out, each with its reason.",
        },
        "deployed": {"type": "boolean", "description": "Only warn about a fault that is already deployed."},
        "allowTags": {"type": "boolean", "description": "Honour the tag eksguard:exempt:<rule> on a resource."},
    },
}
_OFF_BY_DEFAULT = {"enabled": {"type": "boolean", "description": 'Turns it on even at the level that "all" sets.'}}


def schema_of(rule: Rule) -> dict[str, dict[str, Any]]:
    schema = _SCHEMAS.get(rule.name) or {name: _schema_like(default) for name, default in rule.parameters.items()}
    return schema | _OFF_BY_DEFAULT if rule.level is Level.DISABLED and rule not in MARKERS else schema


def _schema_like(default: object) -> dict[str, Any]:
    """A parameter takes values of its default's type. An empty list or map holds strings."""
    if isinstance(default, (list, tuple)):
        return {"type": "array", "items": _schema_like(next(iter(default), ""))}
    if isinstance(default, dict):
        return {"type": "object", "additionalProperties": _schema_like(next(iter(default.values()), ""))}
    if type(default) not in _JSON_TYPES:
        raise ValueError(f"A parameter's default is a string, a number, a boolean, a list or a dict, not {default!r}.")
    return {"type": _JSON_TYPES[type(default)]}
