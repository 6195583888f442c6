"""Builds one model from the stacks being checked and from every source that is configured for them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from ..config import External
from ..graph import Resource
from ..inputs import InputError
from ..model import Stack
from .observed import declared_reservations

if TYPE_CHECKING:
    from .places import Places


class Problem(NamedTuple):
    cause: str
    fix: str


def gather(
    stacks: Mapping[str, list[Resource]], external: External, locate: Callable[[], Places]
) -> tuple[Stack, Mapping[str, list[Problem]]]:
    """Both `stacks` and the problems are by origin. `locate` is called only if a source needs it."""
    resources = [resource for own in stacks.values() for resource in own]
    names = {origin: own[0].stack_name for origin, own in stacks.items() if own}
    problems = defaultdict(
        list, {origin: [Problem(it, "correct the setting") for it in external.problems] for origin in names}
    )
    if not names:
        return Stack([]), problems
    if external.names_stacks:
        from .exports import read_exports

        in_view = set(names.values())
        for export, found in read_exports(names, external, locate):
            if isinstance(found, InputError):
                for origin in export.users:
                    problems[origin].append(Problem(f"{export.label} is configured, but {found}.", export.fix))
            elif found and found[0].stack_name not in in_view:  # a stack wins over an older export of itself
                in_view.add(found[0].stack_name)
                resources += found
    resources += declared_reservations(external.reservations)
    model = Stack(resources)
    if external.aws_lookup:
        from .aws import look_up

        seen, failures = look_up(model, list(names), external.timeout)
        for origin, failure in failures:
            problems[origin].append(
                Problem(f"awsLookup is on, but {failure}.", "check the provider's credentials and permissions")
            )
        model = Stack([*resources, *seen]) if seen else model
    return model, problems
