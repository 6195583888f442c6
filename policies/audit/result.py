"""What an audit gives: plain values, with nothing secret or unprintable left in them."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from ..graph import Resource
from ..rules import Level

_LONGEST_LINE = 2000


def printable(text: str) -> str:
    """One line that a terminal shows as it is. `<{%` would start one of Pulumi's colour directives."""
    line = f"{text}"
    if len(line) > _LONGEST_LINE:
        line = line[: _LONGEST_LINE // 2] + "…" + line[-_LONGEST_LINE // 2 :]
    if not line.isprintable():
        line = "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in line)
    return line.replace("<{%", "<{ %")


def sentence(text: str) -> str:
    line = printable(text)
    first_word = line.partition(" ")[0]
    # A property or a program keeps its spelling at the start of a sentence.
    is_prose = first_word == "add-on" or (first_word.isalpha() and first_word.islower() and first_word != "nodeadm")
    return (line[0].upper() + line[1:] if is_prose else line) + ("" if line.endswith((".", "?")) else ".")


class Site(NamedTuple):
    """The resource that a finding is about."""

    urn: str
    type: str
    name: str
    position: str

    @classmethod
    def of(cls, resource: Resource) -> Site:
        return cls(resource.urn, resource.type, resource.name, resource.position)


class Remedy(NamedTuple):
    """One place where a finding can be mended: its fix as data."""

    site: Site
    path: str
    value: str | int | bool | None = None


class Finding(NamedTuple):
    site: Site
    rule: str
    level: Level
    cause: str
    effect: str
    fix: str
    fault: str = ""
    """Which of the rule's faults on this resource it is. It stays the same when a message is reworded."""
    path: str = ""
    """The property at fault."""
    remedies: tuple[Remedy, ...] = ()
    is_certain: bool = True
    """False for a warning, which no level turns into a block."""
    is_deployed: bool | None = None
    """Whether the stack had this fault before the change. None where there is no old state to tell."""
    note: str = ""
    """Further lines, such as why a fault that would block does not."""

    @property
    def identity(self) -> tuple[str, str, str]:
        """The same at `Analyze` and at `AnalyzeStack`, and before and after a change."""
        return self.rule, self.site.urn, self.fault

    @property
    def blocks(self) -> bool:
        return self.level is Level.MANDATORY

    @property
    def message(self) -> str:
        return "\n".join(filter(None, (self.cause, self.effect, f"Fix: {self.fix}", self.note)))


class Exempted(NamedTuple):
    finding: Finding
    reason: str


class Open(NamedTuple):
    """The checks that one cause left undecided."""

    reason: str
    remedy: str
    checks: list[tuple[str, Site]]


class Result(NamedTuple):
    stack: str
    resources: int
    findings: list[Finding]
    exempt: list[Exempted]
    undecided: list[Open]
    passed: int
    """Pairs of a rule and a resource that were fully checked, and gave no finding."""
    file: str = ""
    diagram: str = ""
    not_applicable: Mapping[str, str] = MappingProxyType({})
    """The rules that judged nothing, each with the reason. To the engine, their silence would be a pass."""
    seen: tuple[str, ...] = ()
    """The other stacks that were in view."""
    related: tuple[str, ...] = ()
    """Of the stacks that are checked together, those that this one needs or can break, as `project/stack`."""
    unseen: tuple[str, ...] = ()
    """Of the stacks that it needs, those that the configuration does not let the pack see."""

    @property
    def undecided_count(self) -> int:
        return len({check for cause in self.undecided for check in cause.checks})
