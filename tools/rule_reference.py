"""Writes docs/rules.md from the rules' docstrings. With --check, fails if that file is out of date."""

from __future__ import annotations

import sys
from itertools import groupby

from policies.config import Catalog
from policies.rules import Rule

from .offline import ROOT

_PAGE = ROOT / "docs" / "rules.md"
_INTRODUCTION = """# Rules

<!-- Written by `make docs` from the rules' docstrings. -->

A mandatory rule blocks only the cases that are certain, and warns on the rest. `eksguard explain RULE` prints the
same text. The examples show only the inputs that matter.

| Rule | Default | Finds |
|---|---|---|"""


def _section(rule: Rule) -> str:
    summary, why, example, _, fix, *_ = rule.documentation
    language = "json" if example.startswith("{") else "python"
    return f"### {rule.name}\n\n{summary}\n\n{why}\n\n```{language}\n{example}\n```\n\n**Fix:** {fix}"


def page() -> str:
    rules = list(Catalog())
    rows = (f"| [{rule.name}](#{rule.name}) | {rule.level.value} | {rule.documentation.summary} |" for rule in rules)
    blocks = ["\n".join([_INTRODUCTION, *rows])]
    for area, members in groupby(rules, lambda rule: rule.area):
        blocks += [f"## {area.capitalize()}", *map(_section, members)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        _PAGE.write_text(page(), encoding="utf-8")
    elif _PAGE.read_text(encoding="utf-8") != page():
        sys.exit("docs/rules.md is out of date. Run `make docs`.")
