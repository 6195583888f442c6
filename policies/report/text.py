"""The report for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator

from ..audit import printable
from .report import Report
from .sections import Entry, sections

Style = Callable[..., str]
_NARROWEST = 20


def wrapped(text: str, width: int | None, indent: str = "") -> str:
    """Indented, and broken at spaces only, so that an ARN can still be copied. A `width` of None is no limit."""
    if width is None or not text:
        return text and indent + text
    return textwrap.fill(
        text,
        max(width, _NARROWEST),
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _unstyled(text: str, **style: object) -> str:
    return text


def as_text(report: Report, style: Style = _unstyled, width: int | None = None) -> str:
    """`style` takes the arguments of `click.style`."""
    lines = []
    for title, blocks, entries in sections(report):
        colour = "red" if blocks else "yellow"
        lines += [style(title, fg=colour, bold=True, underline=True), ""]
        for entry in entries:
            lines += [*_entry(entry, colour, style, width), ""]
    colour = "red" if report.counts["blocking"] or report.failures else "green"
    return "\n".join([*lines, style(wrapped(report.summary, width), fg=colour, bold=True), ""])


def _entry(entry: Entry, colour: str, style: Style, width: int | None) -> Iterator[str]:
    result, site, findings = entry
    name = printable(site.name or "The whole stack")
    parts = site.type, result.stack and f"in {result.stack}", result.file and f"({result.file})"
    details = printable(" ".join(filter(None, parts)))
    if width is None or len(f"{name}  {details}") <= width:
        yield style(name, bold=True) + (details and f"  {style(details, dim=True)}")
    else:
        yield style(wrapped(name, width), bold=True)
        yield style(wrapped(details, width, "  "), dim=True)
    for finding in findings:
        yield f"  {style(f'[{finding.level.value}]', fg=colour, bold=True)} {finding.rule}"
        for line in finding.message.split("\n"):
            yield wrapped(line, width, "    ")
        if finding.fault:
            yield style(wrapped(f"Fault: {finding.fault}", width, "    "), dim=True)
