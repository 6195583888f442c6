"""For a pull request comment."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator

from ..audit import Result, printable
from .report import Report, by_resource

_LONGEST = 60_000
"""GitHub refuses a comment of more than 65,536 characters."""
_MOST_CAUSES = 20
_SYNTAX = re.compile(r"[\\`*_\[\]|~$!]")
_AUTOLINK = re.compile(r"(?<=@)|(?<=#)(?=\d)|(?<=:)(?=//)|(?<=www)(?=\.)")


def _escaped(text: str) -> str:
    """No markup, no link and no mention. The zero-width space breaks those that need no syntax."""
    return _AUTOLINK.sub("&#8203;", _SYNTAX.sub(r"\\\g<0>", html.escape(printable(text), quote=False)))


def _findings(result: Result) -> Iterator[str]:
    for site, findings in by_resource(result):
        yield f"#### {_escaped(site.name)} ({_escaped(site.type)})\n\n" + "\n".join(
            f"- **{'Blocks' if it.blocks else 'Advisory'}** `{it.rule}`: {_escaped(it.cause)} "
            f"{_escaped(it.effect)}\n  **Fix:** {_escaped(it.fix)}"
            for it in findings
        )


def _section(result: Result) -> Iterator[str]:
    yield f"### {_escaped(result.stack or 'Empty stack')}" + ("" if result.findings else ": no findings")
    yield from _findings(result)
    if result.diagram:
        yield f"```mermaid\n{result.diagram}\n```"
    if causes := result.undecided:
        lines = [f"- Because {_escaped(it.reason)}: {_escaped(it.remedy)}." for it in causes[:_MOST_CAUSES]]
        lines += [f"- And for {len(causes) - _MOST_CAUSES} more causes."] if len(causes) > _MOST_CAUSES else []
        yield (
            f"<details><summary>{result.undecided_count} undecided</summary>\n\n" + "\n".join(lines) + "\n\n</details>"
        )


def as_markdown(report: Report) -> str:
    blocks = [f"## eksguard\n\n{report.summary}."]
    blocks += (f"**Not read:** {_escaped(file)}: {_escaped(cause)}." for file, cause in report.failures)
    size = sum(map(len, blocks))
    worst_first = sorted(
        report.results, key=lambda result: (not any(it.blocks for it in result.findings), not result.findings)
    )
    for block in (block for result in worst_first for block in _section(result)):
        if (size := size + len(block) + 2) > _LONGEST:
            blocks.append(
                "The rest is left out, to fit in a comment. `--format text` and `--format json` have all of it."
            )
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"
