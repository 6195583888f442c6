"""The report as a pull request comment."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from ..audit import Finding, Result, printable
from .report import Report
from .sections import sections

_LONGEST = 60_000
"""GitHub refuses a comment of more than 65,536 characters."""
_MOST_CAUSES = 20
_SYNTAX = re.compile(r"[\\`*_\[\]|~$!]")
_AUTOLINK = re.compile(r"(?<=@)|(?<=#)(?=\d)|(?<=:)(?=//)|(?<=www)(?=\.)")


def _escaped(text: str) -> str:
    """Plain text. A zero-width space breaks up what GitHub would link by itself: `@team`, `#12` and addresses."""
    return _AUTOLINK.sub("&#8203;", _SYNTAX.sub(r"\\\g<0>", html.escape(printable(text), quote=False)))


def _finding(finding: Finding) -> str:
    lines = [
        f"- **{'Blocks' if finding.blocks else 'Advisory'}** `{finding.rule}`: "
        f"{_escaped(finding.cause)} {_escaped(finding.effect)}",
        f"**Fix:** {_escaped(finding.fix)}",
        *map(_escaped, finding.note.splitlines()),
    ]
    if finding.fault:
        lines.append(f"<sub>Fault: {_escaped(finding.fault)}</sub>")
    return "<br>\n  ".join(lines)


def _undecided(result: Result) -> str:
    causes = result.undecided
    lines = [f"- Because {_escaped(it.reason)}: {_escaped(it.remedy)}." for it in causes[:_MOST_CAUSES]]
    lines += [f"- And for {len(causes) - _MOST_CAUSES} more causes."] if len(causes) > _MOST_CAUSES else []
    # The stack's name stays out of the summary, where Markdown's escapes would not apply.
    title = f"<details><summary>{result.undecided_count} undecided</summary>"
    return "\n\n".join([title, f"In {_stack(result)}:", "\n".join(lines), "</details>"])


def _stack(result: Result) -> str:
    return _escaped(result.stack or "an empty stack")


def _blocks(report: Report) -> Iterator[str]:
    """The most important first, since the end may be cut off."""
    yield from (f"**Not read:** {_escaped(file)}: {_escaped(cause)}." for file, cause in report.failures)
    for section in sections(report):
        yield f"### {section.title}"
        for result, site, findings in section.entries:
            if site.urn:
                yield f"#### {_escaped(site.name)} ({_escaped(site.type)}) in {_stack(result)}"
            yield from map(_finding, findings)
    for result in report.results:
        if result.diagram:
            yield f"### What to change in {_stack(result)}\n\n```mermaid\n{result.diagram}\n```"
    if clean := [_stack(result) for result in report.results if not result.findings]:
        yield f"No findings in {', '.join(clean)}."
    yield from (_undecided(result) for result in report.results if result.undecided)


def as_markdown(report: Report) -> str:
    blocks = [f"## eksguard\n\n{report.summary}."]
    size = len(blocks[0])
    for block in _blocks(report):
        if (size := size + len(block) + 2) > _LONGEST:
            blocks.append(
                "The rest is left out, to fit in a comment. `--format text` and `--format json` have all of it."
            )
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"
