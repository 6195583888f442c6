"""Every policy of the pack: the rules, and the four that judge no resource."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ..rules import Level, Rule, built_in_rules

EXTERNAL_RESOURCES = Rule(
    "external-resources",
    Level.MANDATORY,
    """A configured source of outside resources cannot be read.

Why: This policy's settings supply what a stack only names: other stacks, capacity reservations and look-ups in
AWS. Without a source that was asked for, checks that need it would pass in silence.

Example:
    {"external-resources": {"stacks": {"shop/prod": ["acme/network/prod"]}}}

Fix: Correct the path, the stack name or the permissions, or remove the source.
""",
)
EXEMPTIONS = Rule(
    "exemptions",
    Level.ADVISORY,
    """An exemption is invalid, expired or unused, or the configuration names an unknown rule.

Why: This policy's settings hold the exemptions. One that no longer applies should not linger, and a mistyped
one should not be ignored in silence.

Example:
    {"exemptions": {"entries": [{"rule": "node-egress", "resource": "batch-*", "reason": "Uses a proxy."}]}}

Fix: Correct, renew or remove the entry.
""",
)
UNDECIDED = Rule(
    "undecided",
    Level.DISABLED,
    """A check could not be made.

Why: A value that is unknown, or a resource outside the stack, never proves a fault. Turned on, this policy lists
those checks by cause, with what would settle each.

Example:
    {"undecided": "advisory"}

Fix: Do what the finding says: most often, add the other stack to `external-resources`.
""",
)
INTERNAL_ERROR = Rule(
    "internal-error",
    Level.ADVISORY,
    """A rule failed on a resource, and did not check it.

Why: A bug in one rule must hide nothing else, and must not pass for a clean result.

Example:
    {"internal-error": "mandatory"}

Fix: Report it to the pack's maintainers, with the rule and the line that the finding names.
""",
)
PACK_POLICIES = (EXTERNAL_RESOURCES, EXEMPTIONS, UNDECIDED, INTERNAL_ERROR)
for _policy in PACK_POLICIES:
    _policy.area = "pack"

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
EXEMPTION_FIELDS = dict.fromkeys(("rule", "resource", "stack", "reason", "expires"), _TEXT)
_SCHEMAS: dict[str, dict[str, dict[str, Any]]] = {
    EXTERNAL_RESOURCES.name: {
        "stackExports": {**_TEXTS, "description": "Files from `pulumi stack export`."},
        "stacks": {
            "type": "object",
            "additionalProperties": _TEXTS,
            "description": "For each glob on project/stack, the stacks to read with the pulumi CLI.",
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
        "allowTags": {"type": "boolean", "description": "Honour the tag eksguard:exempt:<rule> on a resource."},
    },
}
_OFF_BY_DEFAULT = {"enabled": {"type": "boolean", "description": 'Turns it on even at the level that "all" sets.'}}


def schema_of(rule: Rule) -> dict[str, dict[str, Any]]:
    """The JSON schema of each of a policy's settings."""
    return _SCHEMAS.get(rule.name) or (_OFF_BY_DEFAULT if rule.level is Level.DISABLED else {})


def nearest(word: str, names: Iterable[str]) -> str:
    import difflib

    [name] = difflib.get_close_matches(word[:100], list(names), n=1, cutoff=0)
    return name


class Catalog:
    def __init__(self, extra: Iterable[Rule] = ()) -> None:
        self._by_name: dict[str, Rule] = {}
        for rule in (*built_in_rules(), *extra, *PACK_POLICIES):
            if self._by_name.setdefault(rule.name, rule) is not rule:
                raise ValueError(f"Two rules are named {rule.name}.")

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._by_name.values())

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Rule:
        return self._by_name[name]

    def unknown(self, name: str) -> str:
        return f'there is no rule "{name}". Did you mean "{nearest(name, self._by_name)}"?'
