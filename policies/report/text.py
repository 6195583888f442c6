"""For a terminal."""

from __future__ import annotations

from collections.abc import Callable

from ..audit import printable
from .report import Report, by_resource


def _unstyled(text: str, **style: object) -> str:
    return text


def as_text(report: Report, style: Callable[..., str] = _unstyled) -> str:
    lines = []
    for result in report.results:
        if result.findings:
            lines += [
                style(
                    printable(result.stack + (f" ({result.file})" if result.file else "")), bold=True, underline=True
                ),
                "",
            ]
        for site, findings in by_resource(result):
            lines.append(f"{style(printable(site.name), bold=True)}  {style(printable(site.type), dim=True)}")
            for finding in findings:
                level = style(f"[{finding.level.value}]", fg="red" if finding.blocks else "yellow", bold=True)
                lines += [f"  {level} {finding.rule}", *(f"    {line}" for line in finding.message.split("\n"))]
            lines.append("")
    colour = "red" if report.counts["blocking"] or report.failures else "green"
    return "\n".join([*lines, style(report.summary, fg=colour, bold=True), ""])
