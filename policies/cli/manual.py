"""The text of `eksguard rules` and `eksguard explain`."""

from __future__ import annotations

import difflib
import json
import re
import textwrap
from collections.abc import Iterator

import click

from ..config import Catalog
from ..inputs import InputError
from ..report.text import wrapped
from ..rules import Rule
from ..rules.topics import by_topic, documented, topic_of
from .error_search import rules_for_error

_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)+")
_FINDING = re.compile(r"\] +([a-z0-9-]+)")
_NARROWEST_SUMMARY = 40


def listing(catalog: Catalog, width: int | None) -> str:
    longest = max(len(rule.name) for rule in documented(catalog))
    sections = []
    for topic, rules in by_topic(catalog).items():
        lines = [click.style(topic.value, bold=True)]
        for rule in rules:
            start, summary = f"  {rule.name:{longest}}  {rule.level.value:9}  ", rule.documentation.summary
            if width and width - len(start) < _NARROWEST_SUMMARY:
                lines += [start.rstrip(), wrapped(summary, width, "      ")]
            else:
                lines.append(start + wrapped(summary, width, " " * len(start)).lstrip())
        sections.append("\n".join(lines))
    return "\n\n".join(sections) + "\n"


def explanation(catalog: Catalog, query: str, width: int) -> str:
    """Of the rule that `query` names, or of those that report the error that it quotes."""
    rules = {rule.name: rule for rule in documented(catalog)}
    # A pasted finding has its rule's name in it.
    if name := next((word for word in (query.lower(), *_FINDING.findall(query)) if word in rules), None):
        return _page(rules[name], width)
    # "cluster-subnet" is a mistyped name, although an error has those words.
    is_typo = _NAME.fullmatch(query) and difflib.get_close_matches(query[:100], rules, cutoff=0.8)
    matches = {} if is_typo else rules_for_error(query, rules.values())
    if len(matches) > 1:
        return _choice(matches, width)
    for rule, error in matches.items():
        return wrapped(f"The nearest error that a rule lists: {error}", width) + "\n\n" + _page(rule, width)
    if len(query.split()) > 2:
        raise InputError("no rule lists that error. Try its error code alone, or see `eksguard rules`")
    [nearest] = difflib.get_close_matches(query[:100].lower(), rules, n=1, cutoff=0)
    raise InputError(f'there is no rule "{query}", and no rule lists it as an error. Did you mean "{nearest}"?')


def _choice(matches: dict[Rule, str], width: int) -> str:
    entries = (
        f"{click.style(rule.name, bold=True)}\n{wrapped(rule.documentation.summary, width, '  ')}\n"
        + click.style(wrapped(f"Error: {error}", width, "  "), dim=True)
        for rule, error in matches.items()
    )
    advice = "Run `eksguard explain RULE` for one of them, or `eksguard check` on the stack to see which applies."
    return (
        "\n\n".join([f"The nearest errors are listed by {len(matches)} rules.", *entries, wrapped(advice, width)])
        + "\n"
    )


def _page(rule: Rule, width: int) -> str:
    blocks = [
        f"{click.style(rule.name, bold=True)} ({rule.level.value} by default)\n{topic_of(rule).value}",
        wrapped(rule.documentation.summary, width),
        *(f"{click.style(title, bold=True)}\n{body}" for title, body in _sections(rule, width) if body),
    ]
    return "\n\n".join(blocks) + "\n"


def _sections(rule: Rule, width: int) -> Iterator[tuple[str, str]]:
    """Code and addresses are not wrapped, so that they can be copied."""
    documentation = rule.documentation
    yield "Why", wrapped(documentation.why, width, "  ")
    yield "Example", textwrap.indent(documentation.example, "  ")
    yield "Use instead", textwrap.indent(documentation.corrected, "  ")
    yield "Fix", wrapped(documentation.fix, width, "  ")
    yield "Parameters, with their defaults", textwrap.indent(default_settings(rule), "  ")
    yield "Unconfirmed", wrapped(documentation.unconfirmed, width, "  ")
    yield "Errors", "\n".join("  - " + wrapped(error, width, "    ").lstrip() for error in documentation.errors)
    yield "References", "\n".join(f"  {address}" for address in documentation.references)


def default_settings(rule: Rule) -> str:
    """The rule's parameters as they would stand in the configuration file. Empty if it has none."""
    return json.dumps({rule.name: rule.parameters}, default=str) if rule.parameters else ""
