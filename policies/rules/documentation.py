"""A rule's docstring, split into the sections that `eksguard explain` and the reference show."""

from __future__ import annotations

import re
import textwrap
from typing import NamedTuple

_HEADING = re.compile(r"^(Why|Example|Use instead|Fix|Unconfirmed|Errors|References):", re.M)


class Documentation(NamedTuple):
    summary: str
    why: str
    example: str
    """A program with the fault."""
    corrected: str
    """The same program without it, from `Use instead:`."""
    fix: str
    unconfirmed: str
    """The claims that no source settles, on which the rule never blocks."""
    errors: list[str]
    """What AWS or Kubernetes prints when the fault is deployed, one to a line."""
    references: list[str]
    """Addresses of sources, one to a line."""

    @classmethod
    def parse(cls, docstring: str) -> Documentation:
        summary, *rest = _HEADING.split(docstring)
        sections = dict(zip(rest[::2], rest[1::2], strict=True))

        def prose(heading: str) -> str:
            return " ".join(sections.get(heading, "").split())

        def code(heading: str) -> str:
            return textwrap.dedent(sections.get(heading, "")).strip("\n").rstrip()

        return cls(
            " ".join(summary.split()),
            prose("Why"),
            code("Example"),
            code("Use instead"),
            prose("Fix"),
            prose("Unconfirmed"),
            code("Errors").splitlines(),
            code("References").splitlines(),
        )
