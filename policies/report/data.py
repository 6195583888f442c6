"""For programs: the results as JSON, and today's findings as exemptions."""

from __future__ import annotations

import glob
import json
from typing import Any

from ..audit import Finding
from ..config import EXEMPTIONS
from .report import Report

_REASON = "Found when eksguard was introduced."


def dumped(document: object) -> str:
    return json.dumps(document, indent=2) + "\n"


def _finding(stack: str, file: str, finding: Finding) -> dict[str, Any]:
    site = finding.site
    return {
        "rule": finding.rule,
        "level": finding.level.value,
        "stack": stack,
        "file": file or None,
        "urn": site.urn,
        "type": site.type,
        "name": site.name,
        "message": finding.message,
        "cause": finding.cause,
        "effect": finding.effect,
        "fix": finding.fix,
    }


def as_json(report: Report) -> str:
    results = report.results
    return dumped(
        {
            "summary": report.counts,
            "stacks": [{"stack": it.stack, "file": it.file or None, "resources": it.resources} for it in results],
            "findings": [_finding(it.stack, it.file, finding) for it in results for finding in it.findings],
            "exempt": [
                _finding(it.stack, it.file, finding) | {"reason": reason}
                for it in results
                for finding, reason in it.exempt
            ],
            "undecided": [
                {
                    "stack": it.stack,
                    "reason": cause.reason,
                    "remedy": cause.remedy,
                    "checks": [{"rule": rule, "urn": site.urn} for rule, site in cause.checks],
                }
                for it in results
                for cause in it.undecided
            ],
            "errors": [failure._asdict() for failure in report.failures],
        }
    )


def as_exemptions(report: Report) -> str:
    """A configuration under which these stacks have no findings. What is exempt already keeps its reason."""
    reasons: dict[tuple[str, str, str], str] = {}
    for result in report.results:
        for finding, reason in [*result.exempt, *((finding, _REASON) for finding in result.findings)]:
            if report.catalog[finding.rule].checks:
                reasons.setdefault((result.stack, finding.site.urn, finding.rule), reason)
    entries = [
        # A name with a wildcard in it must not exempt its neighbours.
        {"rule": rule, "stack": stack, "resource": glob.escape(urn), "reason": reason}
        for (stack, urn, rule), reason in sorted(reasons.items())
    ]
    return dumped({EXEMPTIONS.name: {"entries": entries}})
