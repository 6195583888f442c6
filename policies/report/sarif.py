"""SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import hashlib
import re
from pathlib import PurePath
from typing import Any
from urllib.parse import quote, unquote

from .. import about
from ..audit import Finding, Site, printable
from ..rules import Level, Rule
from .data import dumped
from .report import Report

_POSITION = re.compile(r"project:///(.+)#(\d{1,9})(?:,(\d{1,9}))?")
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
    }


def _uri(path: str) -> str:
    pure = PurePath(path)
    return pure.as_uri() if pure.is_absolute() else quote(pure.as_posix(), errors="replace")


def _location(site: Site, file: str) -> dict[str, Any]:
    location: dict[str, Any] = {
        "logicalLocations": [{"name": site.name, "fullyQualifiedName": site.urn, "kind": "resource"}]
    }
    if position := _POSITION.fullmatch(site.position):
        region = {"startLine": max(1, int(position[2]))} | (
            {"startColumn": int(position[3])} if int(position[3] or 0) else {}
        )
        location["physicalLocation"] = {"artifactLocation": {"uri": _uri(unquote(position[1]))}, "region": region}
    else:
        # Code scanning needs some file. The input is the nearest, or in a preview the project's own.
        location["physicalLocation"] = {
            "artifactLocation": {"uri": _uri(file if file not in ("", "-") else "Pulumi.yaml")}
        }
    return location


def _result(finding: Finding, file: str, reason: str | None = None) -> dict[str, Any]:
    identity = hashlib.sha256(f"{finding.rule} {finding.site.urn}".encode(errors="replace")).hexdigest()
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.level],
        "message": _text(finding.message),
        "locations": [_location(finding.site, file)],
        "partialFingerprints": {"ruleAndResource/v1": identity},
    } | ({"suppressions": [{"kind": "external", "justification": reason}]} if reason else {})


def as_sarif(report: Report) -> str:
    results = [_result(finding, it.file) for it in report.results for finding in it.findings]
    results += (_result(finding, it.file, reason) for it in report.results for finding, reason in it.exempt)
    notes = [{"level": "error", "message": _text(printable(f"{file}: {cause}"))} for file, cause in report.failures]
    run = {
        "tool": {
            "driver": {
                "name": "eksguard",
                "version": about.version(),
                "rules": [_rule(rule) for rule in report.catalog],
            }
        },
        "invocations": [{"executionSuccessful": not notes, "toolExecutionNotifications": notes}],
        "results": results,
    }
    return dumped({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
