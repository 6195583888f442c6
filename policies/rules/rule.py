"""How a rule is declared."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property, partial
from types import CodeType
from typing import Any, Concatenate, NamedTuple, TypeVar

from ..model import Entity, Fleet, Launch, Undecided
from .documentation import Documentation
from .fault import Fault, Faults

E = TypeVar("E", bound=Entity)
CheckOf = Callable[Concatenate[E, ...], Faults]
LaunchCheck = Callable[Concatenate[Launch, ...], Faults]

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


class Level(Enum):
    ADVISORY = "advisory"
    MANDATORY = "mandatory"
    REMEDIATE = "remediate"
    DISABLED = "disabled"


class Check(NamedTuple):
    subject: type[Entity]
    function: Callable[..., Faults]
    is_local: bool = False
    is_per_launch: bool = False

    @property
    def code(self) -> CodeType:
        return (self.function.func if isinstance(self.function, partial) else self.function).__code__

    @property
    def kind(self) -> str:
        """What its faults are called unless they say otherwise."""
        return self.code.co_name.strip("_<>").replace("_", "-")

    def bound_to(self, parameters: Mapping[str, Any]) -> Callable[[Any], Iterable[Fault]]:
        """The check as a function of its subject alone."""
        function = self.function
        if parameters:
            import inspect

            wanted = inspect.signature(function).parameters
            function = partial(function, **{name: value for name, value in parameters.items() if name in wanted})
        return partial(_across_launches, function) if self.is_per_launch else function


class Move(NamedTuple):
    """A remediation: the value at `path` goes to the key `to` of the same object."""

    path: tuple[str | int, ...]
    to: str


class Rule:
    """One policy of the pack. Its checks are added with `check`.

    Args:
        name: What users call it in their configuration.
        level: Its level where the configuration gives none.
        doc: A summary, then sections that start with `Why:`, `Example:`, `Use instead:`, `Fix:`, `Unconfirmed:`,
            `Errors:` and `References:`. Each section is optional.
        parameters: Settings that users can give it, with their defaults. A check takes one as an argument of that name.
        explained_by: Rules that report the root cause. A finding of this rule is dropped when one of them has a
            finding on a resource that this one says to edit.
    """

    area = "custom"

    def __init__(
        self,
        name: str,
        level: Level,
        doc: str | None,
        *,
        parameters: Mapping[str, Any] | None = None,
        explained_by: Iterable[str] = (),
    ) -> None:
        if not _NAME.fullmatch(name):
            raise ValueError(f"A rule's name is lower-case words joined by hyphens, which {name!r} is not.")
        self.name, self.level, self._doc = name, level, doc or name
        self.parameters, self.explained_by = dict(parameters or {}), tuple(explained_by)
        self.checks: list[Check] = []
        self.remediation: tuple[type[Entity], Callable[[Any], Iterable[Move]]] | None = None

    @property
    def is_users_own(self) -> bool:
        return self.area == Rule.area

    @cached_property
    def documentation(self) -> Documentation:
        return Documentation(self._doc)

    def check(self, subject: type[E], *, local: bool = False) -> Callable[[CheckOf[E]], CheckOf[E]]:
        """Runs the function on each `subject` in the stack.

        Reading something unknown ends that one run as undecided, so independent questions go in separate checks.
        A `local` check also runs on the resource alone, before it is created, and so stops `up --skip-preview`.
        It sees only that resource's inputs there, and cannot tell whether the resource exists.
        """

        def register(function: CheckOf[E]) -> CheckOf[E]:
            self.checks.append(Check(subject, function, is_local=local))
            return function

        return register

    def check_launches(self, subject: type[Fleet]) -> Callable[[LaunchCheck], LaunchCheck]:
        """Runs the function on each template that a fleet may launch."""

        def register(function: LaunchCheck) -> LaunchCheck:
            self.checks.append(Check(subject, function, is_per_launch=True))
            return function

        return register

    def remediate(self, subject: type[E]) -> Callable[[Callable[[E], Iterator[Move]]], Callable[[E], Iterator[Move]]]:
        def register(function: Callable[[E], Iterator[Move]]) -> Callable[[E], Iterator[Move]]:
            self.remediation = subject, function
            return function

        return register


def _across_launches(function: Callable[[Launch], Faults], fleet: Fleet) -> Faults:
    """A fault in a template that is only one of the candidates is certain if every candidate has one."""
    launches = fleet.launches
    if len(launches.sure) == 1 and launches.is_exact:
        yield from function(launches.sure[0])
        return
    doubt = None if launches.is_complete else launches.undecided().doubt
    faults: dict[Launch, list[Fault]] = {launch: [] for launch in launches}
    for launch, found in faults.items():
        try:
            for fault in function(launch):
                found.append(fault)
        except Undecided as undecided:
            doubt = undecided.doubt
    all_fail = launches.is_complete and all(
        any(fault.certain for fault in faults[launch]) for launch in launches.unsure
    )
    for launch, found in faults.items():
        yield from found if all_fail or launch in launches.sure else (fault._replace(certain=False) for fault in found)
    if doubt:
        raise Undecided(doubt)
