"""For programs: the results as JSON, today's findings as exemptions, and an estate as `external-resources`."""

from __future__ import annotations

import glob
import json
from collections import defaultdict
from typing import Any

from ..audit import Finding
from ..config import EXEMPTIONS, EXTERNAL_RESOURCES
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
        "fault": finding.fault or None,
        "path": finding.path or None,
        "edits": [{"urn": it.site.urn or None, "path": it.path or None, "value": it.value} for it in finding.remedies],
        "deployed": finding.is_deployed,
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
    """A configuration that exempts each of these findings and no later one. One that is exempt keeps its reason."""
    reasons: dict[tuple[str, str, str, str], str] = {}
    for result in report.results:
        for finding, reason in [*result.exempt, *((finding, _REASON) for finding in result.findings)]:
            if report.catalog[finding.rule].checks:
                reasons.setdefault((result.stack, finding.site.urn, finding.rule, finding.fault), reason)
    entries = [
        # A name with a wildcard in it must not exempt its neighbours.
        {"rule": rule, "stack": stack, "resource": glob.escape(urn), "fault": fault, "reason": reason}
        for (stack, urn, rule, fault), reason in sorted(reasons.items())
    ]
    return dumped({EXEMPTIONS.name: {"entries": entries}})


def as_external_resources(report: Report) -> str:
    """The `stacks` entries under which each stack sees those that it needs, and those that it can break."""
    projects: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for result in report.results:
        project, _, stack = result.stack.partition("/")
        projects[project][stack] = result.related
    entries: dict[str, list[str]] = {}
    for project, stacks in sorted(projects.items()):
        # A project whose environments all follow one pattern gets one entry, which covers its next environment too.
        patterns = {tuple(sorted(_in_environment(it, stack) for it in related)) for stack, related in stacks.items()}
        lists = {"*": patterns.pop()} if len(patterns) == 1 < len(stacks) else stacks
        entries |= {
            f"{project}/{key}": ["{org}/" + it for it in names] for key, names in sorted(lists.items()) if names
        }
    return dumped({EXTERNAL_RESOURCES.name: {"stacks": entries}})


def _in_environment(other: str, stack: str) -> str:
    project, _, name = other.partition("/")
    return project + "/{stack}" if name == stack else other
