"""The report that `EKSGUARD_REPORT` asks for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable

from ..audit import Finding, Result, Site, printable
from ..config import INTERNAL_ERROR, Catalog
from ..inputs import InputError
from ..model import Stack
from ..rules import Level
from ..sources.places import Places

REPORT_VARIABLE = "EKSGUARD_REPORT"
_WHOLE_STACK = Site("", "", "", "")
_UNFINISHED = Finding(
    _WHOLE_STACK,
    INTERNAL_ERROR.name,
    Level.MANDATORY,
    "Pulumi stopped before the whole stack was checked.",
    "Most rules have not run.",
    "correct the error that Pulumi shows, and run it again.",
)


class ReportFile:
    def __init__(self, catalog: Catalog, locate: Callable[[], Places]) -> None:
        self._catalog, self._locate = catalog, locate
        self._name = os.environ.get(REPORT_VARIABLE)

    def write_unfinished(self, findings: Iterable[Finding] = ()) -> None:
        """Replaces the last run's report, which would be taken for this run's if it failed before `AnalyzeStack`."""
        if self._name:
            self.write(Stack([]), Result("", 0, [_UNFINISHED, *findings], [], [], 0))

    def write(self, model: Stack, result: Result) -> Result:
        """Gives the result back, with one more finding if the file cannot be written."""
        if not self._name:
            return result
        from ..report import write_report

        try:
            write_report(self._locate().working / os.path.expanduser(self._name), model, result, self._catalog)
        except InputError as error:
            cause = printable(f"{REPORT_VARIABLE} is {self._name}, but {error}.")
            failure = Finding(
                _WHOLE_STACK, INTERNAL_ERROR.name, Level.ADVISORY, cause, "No report was written.", "correct the path."
            )
            return result._replace(findings=[*result.findings, failure])
        return result
