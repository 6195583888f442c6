"""The report as SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import hashlib
import json
import re
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from .. import about
from ..audit import Finding, Site, printable
from ..rules import Level, Rule
from ..rules.topics import documented
from .data import dumped
from .position import Position, in_repository, position_of
from .report import Report

_BASELINE_STATES: dict[bool | None, str] = {False: "new", True: "unchanged"}
"""By `Finding.is_deployed`."""
_LEVELS = {Level.MANDATORY: "error", Level.ADVISORY: "warning"}


def _text(text: str) -> dict[str, str]:
    """In a SARIF message, `[a](b)` is a link."""
    return {"text": re.sub(r"([\\\[\]])", r"\\\1", text) if "](" in text else text}


def _rule(rule: Rule) -> dict[str, Any]:
    documentation = rule.documentation
    return {
        "id": rule.name,
        "shortDescription": {"text": documentation.summary},
        "fullDescription": {"text": documentation.why or documentation.summary},
        "help": {"text": documentation.fix or documentation.summary},
        "defaultConfiguration": {
            "level": _LEVELS.get(rule.level, "warning"),
            "enabled": rule.level is not Level.DISABLED,
        },
    } | ({"helpUri": documentation.references[0]} if documentation.references else {})


def _uri(path: str) -> str:
    pure = PurePath(path)
    return pure.as_uri() if pure.is_absolute() else quote(pure.as_posix(), errors="replace")


def _location(site: Site, file: str, project_dir: str) -> dict[str, Any]:
    # Code scanning needs some line of some file. The input is the nearest, or else the project's own description.
    fallback = in_repository("Pulumi.yaml", project_dir) if file in ("", "-") else file
    path, line, column = position_of(site, project_dir) or Position(fallback, 1, 0)
    region = {"startLine": line} | ({"startColumn": column} if column else {})
    return {
        "logicalLocations": [{"name": site.name, "fullyQualifiedName": site.urn, "kind": "resource"}],
        "physicalLocation": {"artifactLocation": {"uri": _uri(path)}, "region": region},
    }


def _related(finding: Finding, project_dir: str) -> list[dict[str, Any]]:
    """The other places in this stack's code where the fault can be mended."""
    stack = finding.site.urn.split("::")[:2]
    places = dict.fromkeys(
        (site, path)
        for site, path, _ in finding.remedies
        if site != finding.site and site.urn.split("::")[:2] == stack and position_of(site, project_dir)
    )
    return [
        _location(site, "", project_dir)
        | {"id": number, "message": _text(printable(f"Change {path + ' of ' if path else ''}{site.name}"))}
        for number, (site, path) in enumerate(places, 1)
    ]


def _result(finding: Finding, file: str, project_dir: str, reason: str | None = None) -> dict[str, Any]:
    # A finding about the configuration has no fault id, and only its wording tells it from the next.
    identity = json.dumps([finding.rule, finding.site.urn, finding.fault or finding.cause])
    fingerprint = hashlib.sha256(identity.encode()).hexdigest()
    optional = {
        "relatedLocations": _related(finding, project_dir),
        "baselineState": _BASELINE_STATES.get(finding.is_deployed),
        "properties": finding.fault and {"fault": finding.fault},
        "suppressions": reason and [{"kind": "external", "justification": reason}],
    }
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.level],
        "message": _text(finding.message),
        "locations": [_location(finding.site, file, project_dir)],
        # GitHub reads only the second. Left to compute it from the line, it would merge the faults of one resource.
        "partialFingerprints": {"ruleAndResource/v2": fingerprint, "primaryLocationLineHash": fingerprint},
    } | {key: value for key, value in optional.items() if value}


def as_sarif(report: Report, project_dir: str = ".") -> str:
    """`project_dir` is the Pulumi project's folder in the repository."""
    results = [_result(finding, it.file, project_dir) for it in report.results for finding in it.findings]
    results += (
        _result(finding, it.file, project_dir, reason) for it in report.results for finding, reason in it.exempt
    )
    notes = [{"level": "error", "message": _text(printable(f"{file}: {cause}"))} for file, cause in report.failures]
    run = {
        "tool": {
            "driver": {
                "name": "eksguard",
                "version": about.version(),
                "rules": [_rule(rule) for rule in documented(report.catalog)],
            }
        },
        "invocations": [{"executionSuccessful": not notes, "toolExecutionNotifications": notes}],
        "results": results,
    }
    return dumped({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
