"""What every format is made from."""

from __future__ import annotations

from typing import NamedTuple

from ..audit import Result
from ..config import Catalog


class Failure(NamedTuple):
    file: str
    cause: str


class Report(NamedTuple):
    results: list[Result]
    failures: list[Failure]
    catalog: Catalog

    @property
    def counts(self) -> dict[str, int]:
        findings = [finding for result in self.results for finding in result.findings]
        blocking = sum(finding.blocks for finding in findings)
        return {
            "blocking": blocking,
            "advisory": len(findings) - blocking,
            "passed": sum(result.passed for result in self.results),
            "exempt": sum(len(result.exempt) for result in self.results),
            "undecided": sum(result.undecided_count for result in self.results),
        }

    @property
    def summary(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in self.counts.items())
        return counts + (f", {len(self.failures)} not read" if self.failures else "")
