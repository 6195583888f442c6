"""How a rule is declared, and what it yields."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import Any, NamedTuple, TypeVar

from ..graph import Undecided
from ..model import Entity, Fleet, Launch

E = TypeVar("E", bound=Entity)

_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")


class Level(Enum):
    ADVISORY = "advisory"
    MANDATORY = "mandatory"
    REMEDIATE = "remediate"
    DISABLED = "disabled"


class Fault(NamedTuple):
    at: Entity
    """Where it is mended. If that is in another stack, the finding lands on the check's subject."""
    cause: str
    effect: str
    fix: str
    certain: bool


Faults = Iterator[Fault]


def violation(at: Entity, cause: str, *, effect: str, fix: str, certain: bool = True) -> Fault:
    """A fault at the rule's configured level, or a warning where it is not `certain`."""
    return Fault(at, cause, effect, fix, certain)


def warning(at: Entity, cause: str, *, effect: str, fix: str) -> Fault:
    """A fault that is advisory at most."""
    return Fault(at, cause, effect, fix, False)


class Check(NamedTuple):
    subject: type[Entity]
    run: Callable[[Any], Iterable[Fault]]
    is_local: bool


class Move(NamedTuple):
    """A remediation: the value at `path` goes to the key `to` of the same object."""

    path: tuple[str | int, ...]
    to: str


class Documentation(NamedTuple):
    summary: str
    why: str
    example: str
    fix: str


class Rule:
    area = "custom"

    def __init__(self, name: str, level: Level, doc: str | None) -> None:
        """`doc` is a summary, then paragraphs that start with `Why:`, `Example:` and `Fix:`."""
        if not _NAME.fullmatch(name):
            raise ValueError(f"A rule's name is lower-case words joined by hyphens, which {name!r} is not.")
        self.name, self.level, self._doc = name, level, doc or name
        self.checks: list[Check] = []
        self.remediation: tuple[type[Entity], Callable[[Any], Iterable[Move]]] | None = None

    @property
    def documentation(self) -> Documentation:
        rest, _, fix = self._doc.partition("\nFix:")
        rest, _, example = rest.partition("\nExample:")
        summary, _, why = rest.partition("\nWhy:")
        code = example.strip("\n").rstrip().removeprefix("    ").replace("\n    ", "\n")
        return Documentation(" ".join(summary.split()), " ".join(why.split()), code, " ".join(fix.split()))

    def check(
        self, subject: type[E], *, local: bool = False
    ) -> Callable[[Callable[[E], Faults]], Callable[[E], Faults]]:
        """Runs the function on each `subject` in the stack.

        Reading something unknown ends that one run as undecided, so independent questions go in separate checks.
        A `local` check also runs on the resource alone, before it is created, and so stops `up --skip-preview`.
        """

        def register(function: Callable[[E], Faults]) -> Callable[[E], Faults]:
            self.checks.append(Check(subject, function, local))
            return function

        return register

    def check_launches(
        self, subject: type[Fleet]
    ) -> Callable[[Callable[[Launch], Faults]], Callable[[Launch], Faults]]:
        """Runs the function on each template that a fleet may launch."""

        def register(function: Callable[[Launch], Faults]) -> Callable[[Launch], Faults]:
            self.checks.append(Check(subject, lambda fleet: _across_launches(fleet, function), False))
            return function

        return register

    def remediate(self, subject: type[E]) -> Callable[[Callable[[E], Iterator[Move]]], Callable[[E], Iterator[Move]]]:
        def register(function: Callable[[E], Iterator[Move]]) -> Callable[[E], Iterator[Move]]:
            self.remediation = subject, function
            return function

        return register


def _across_launches(fleet: Fleet, function: Callable[[Launch], Faults]) -> Faults:
    """A fault in a template that is only one of the candidates is certain if every candidate has one."""
    launches = fleet.launches
    if len(launches.sure) == 1 and launches.is_exact:
        yield from function(launches.sure[0])
        return
    doubt = launches.undecided().doubt if launches.open else None
    faults: dict[Launch, list[Fault]] = {launch: [] for launch in launches}
    for launch, found in faults.items():
        try:
            for fault in function(launch):
                found.append(fault)
        except Undecided as undecided:
            doubt = undecided.doubt
    all_fail = not launches.open and all(any(fault.certain for fault in faults[launch]) for launch in launches.maybe)
    for launch, found in faults.items():
        yield from found if all_fail or launch in launches.sure else (fault._replace(certain=False) for fault in found)
    if doubt:
        raise Undecided(doubt)
