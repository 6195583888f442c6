"""A rule's docstring, split into the sections that `eksguard explain` and the reference show."""

from __future__ import annotations

import re
import textwrap

_HEADING = re.compile(r"\n(Why|Example|Use instead|Fix|Unconfirmed|Errors|References):")


class Documentation:
    """Each section is tidied when it is read: a preview needs only the summary and the fix."""

    def __init__(self, docstring: str) -> None:
        summary, *rest = _HEADING.split(f"\n{docstring}")
        self.summary = " ".join(summary.split())
        self._sections = dict(zip(rest[::2], rest[1::2], strict=True))

    @property
    def why(self) -> str:
        return self._prose("Why")

    @property
    def example(self) -> str:
        """A program with the fault."""
        return self._code("Example")

    @property
    def corrected(self) -> str:
        """The same program without it."""
        return self._code("Use instead")

    @property
    def fix(self) -> str:
        return self._prose("Fix")

    @property
    def unconfirmed(self) -> str:
        """The claims that no source settles, on which the rule never blocks."""
        return self._prose("Unconfirmed")

    @property
    def errors(self) -> list[str]:
        """What AWS or Kubernetes prints when the fault is deployed, one to a line."""
        return self._code("Errors").splitlines()

    @property
    def references(self) -> list[str]:
        """Addresses of sources, one to a line."""
        return self._code("References").splitlines()

    def _prose(self, heading: str) -> str:
        return " ".join(self._sections.get(heading, "").split())

    def _code(self, heading: str) -> str:
        return textwrap.dedent(self._sections.get(heading, "")).strip("\n").rstrip()
