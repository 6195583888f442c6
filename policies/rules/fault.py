"""What a check yields: a fault, with its message and its fix as data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..model import Entity


class Edit(NamedTuple):
    """One place where a fault can be mended: a resource, its property, and the value to give it where that is known."""

    target: Entity
    path: str = ""
    value: str | int | bool | None = None


class Fault(NamedTuple):
    """See `violation`."""

    at: Entity
    cause: str
    effect: str
    fix: str
    certain: bool = True
    path: str = ""
    kind: str = ""
    detail: str = ""
    edits: tuple[Edit, ...] = ()

    @property
    def id(self) -> str:
        """Tells this fault from the rule's others on the same resource, however the message is worded.

        For example `misplaced-target:routes[0.0.0.0/0].gatewayId`. Users put it in exemptions.
        """
        place = ".".join(filter(None, (self.at.identity, self.path)))
        return ":".join(filter(None, (self.kind, place, f"{self.detail}")))

    @property
    def places(self) -> tuple[Edit, ...]:
        """Where it can be mended, the best place first."""
        return self.edits or (Edit(self.at, self.path),)


Faults = Iterator[Fault]


def violation(
    at: Entity,
    cause: str,
    *,
    effect: str,
    fix: str,
    certain: bool = True,
    path: str = "",
    kind: str = "",
    detail: str = "",
    edits: Iterable[Edit] = (),
) -> Fault:
    """A fault at the rule's configured level, or a warning where it is not `certain`.

    Args:
        at: The resource to report it on. If that is in another stack, the check's subject takes its place.
        cause: What is wrong, with the resources' names.
        effect: What would happen.
        fix: What to change.
        path: The property of `at` that is at fault, as pulumi-aws spells it: `vpcConfig.subnetIds`.
        kind: Which of the rule's faults this is. The default is the name of the check's function.
        detail: Tells apart several faults of one kind on one property, such as a tag's key.
        edits: Where it can be mended, the best place first. The default is `path` of `at`.
    """
    return Fault(at, cause, effect, fix, certain, path, kind, detail, tuple(edits))


def warning(
    at: Entity,
    cause: str,
    *,
    effect: str,
    fix: str,
    path: str = "",
    kind: str = "",
    detail: str = "",
    edits: Iterable[Edit] = (),
) -> Fault:
    """A fault that never blocks, whatever the rule's level."""
    return Fault(at, cause, effect, fix, False, path, kind, detail, tuple(edits))


def is_part_of(fault_id: str, other: str) -> bool:
    """The same fault, or what is left of it. A `detail` can list several things, such as subnets, between commas."""
    (head, _, things), (other_head, _, other_things) = fault_id.rpartition(":"), other.rpartition(":")
    return head == other_head and set(things.split(",")) <= set(other_things.split(","))
