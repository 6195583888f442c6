"""Builds one model from the stacks being checked and from every source that is configured for them."""

from __future__ import annotations

from collections.abc import Callable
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


class Sources:
    """Reads what lies outside a stack. One of these serves a whole preview or update."""

    def __init__(self, locate: Callable[[], Places]) -> None:
        """`locate` is called only if a source needs it."""
        self._locate = locate

    def around(self, own: list[Resource], external: External) -> tuple[list[Resource], list[Problem]]:
        origin, name = own[0].origin, own[0].stack_name
        resources: list[Resource] = []
        problems = [Problem(it, "correct the setting") for it in external.problems]
        if external.names_stacks:
            from .exports import read_exports

            in_view = {name}
            for export, found in read_exports({origin: name}, external, self._locate):
                if isinstance(found, InputError):
                    problems.append(Problem(f"{export.label} is configured, but {found}.", export.fix))
                elif found and found[0].stack_name not in in_view:  # a stack wins over an older export of itself
                    in_view.add(found[0].stack_name)
                    resources += found
        resources += declared_reservations(external.reservations)
        if external.aws_lookup:
            from .aws import look_up

            seen, failures = look_up(Stack([*own, *resources], origin), external.timeout)
            fix = "check the provider's credentials and permissions"
            problems += (Problem(f"awsLookup is on, but {failure}.", fix) for failure in failures)
            resources += seen
        return resources, problems
