"""What an audit gives: plain values, with nothing secret or unprintable left in them."""

from __future__ import annotations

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


class Finding(NamedTuple):
    site: Site
    rule: str
    level: Level
    cause: str
    effect: str
    fix: str
    key: tuple[object, ...] = ()
    """The check and the subject that gave it, which are the same in either phase of a preview."""

    @property
    def blocks(self) -> bool:
        return self.level is Level.MANDATORY

    @property
    def message(self) -> str:
        return f"{self.cause}\n{self.effect}\nFix: {self.fix}"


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

    @property
    def undecided_count(self) -> int:
        return len({check for cause in self.undecided for check in cause.checks})
