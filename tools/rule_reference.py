"""Writes docs/rules.md and a page for each topic from the rules' docstrings. With --check, fails if one is stale."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from policies.cli.manual import default_settings
from policies.config import Catalog
from policies.rules import Rule
from policies.rules.topics import Topic, by_topic

from .offline import ROOT

_INDEX = ROOT / "docs" / "rules.md"
_FOLDER = _INDEX.with_suffix("")
_GENERATED = "<!-- Written by `make docs` from the rules' docstrings. -->"
_INTRODUCTION = """\
A mandatory rule blocks only what is certain, and warns about the rest. An advisory rule warns, until you
[raise its level](configuration.md).

Each name links to the rule's reason, a broken and a fixed example, and its sources. `eksguard explain RULE` prints the
same text. To go from an error to its rule, run `eksguard explain NodeCreationFailure`, or paste the whole line in
quotes."""
_TAG_OUTSIDE_CODE = re.compile(r"(`[^`]*`)|<")


def _file_of(topic: Topic) -> Path:
    return _FOLDER / f"{topic.name.lower().replace('_', '-')}.md"


def _prose(text: str) -> str:
    """Markdown would take `<name>` for a tag, and hide it."""
    return _TAG_OUTSIDE_CODE.sub(lambda match: match[1] or "&lt;", text)


def _code(text: str, language: str = "") -> str:
    return text and f"```{language or ('json' if text.startswith('{') else 'python')}\n{text}\n```"


def _section(rule: Rule) -> str:
    documentation = rule.documentation
    parts = [
        (f"## {rule.name}\n\n", f"{_prose(documentation.summary)} Default: {rule.level.value}."),
        ("", _prose(documentation.why)),
        ("**Example**\n\n", _code(documentation.example)),
        ("**Use instead**\n\n", _code(documentation.corrected)),
        ("**Fix:** ", _prose(documentation.fix)),
        ("**Parameters, with their defaults**\n\n", _code(default_settings(rule))),
        ("**Unconfirmed:** ", _prose(documentation.unconfirmed)),
        ("**Errors**\n\n", _code("\n".join(documentation.errors), "text")),
        ("**References**\n\n", "\n".join(f"- {address}" for address in documentation.references)),
    ]
    return "\n\n".join(heading + body for heading, body in parts if body)


def _table(topic: Topic, rules: list[Rule]) -> str:
    page = _file_of(topic).relative_to(_INDEX.parent).as_posix()
    summaries = (_prose(rule.documentation.summary).replace("|", r"\|") for rule in rules)
    rows = (
        f"| [{rule.name}]({page}#{rule.name}) | {rule.level.value} | {summary} |"
        for rule, summary in zip(rules, summaries, strict=True)
    )
    return "\n".join([f"## {topic.value}", "", "| Rule | Default | Finds |", "|---|---|---|", *rows])


def pages() -> dict[Path, str]:
    topics = by_topic(Catalog())
    blocks = {_INDEX: ["# Rules", _GENERATED, _INTRODUCTION, *(_table(*group) for group in topics.items())]}
    for topic, rules in topics.items():
        start = "[All rules](../rules.md). The examples show only the inputs that matter."
        blocks[_file_of(topic)] = [f"# {topic.value}", _GENERATED, start, *map(_section, rules)]
    return {path: "\n\n".join(parts) + "\n" for path, parts in blocks.items()}


def main() -> None:
    wanted = pages()
    present = {path: path.read_text(encoding="utf-8") for path in (_INDEX, *_FOLDER.glob("*.md"))}
    if "--check" in sys.argv:
        sys.exit(0 if present == wanted else "The rule reference is out of date. Run `make docs`.")
    for path in present.keys() - wanted.keys():
        path.unlink()
    _FOLDER.mkdir(exist_ok=True)
    for path, text in wanted.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
