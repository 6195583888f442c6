"""Runs the pack in this process, through the messages that the engine sends, or as the command does."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from ..analyzer.pack import methods
from ..audit import Result, Subject, audit
from ..config import Catalog, Config
from ..rules import Rule
from ..sources.gather import Sources
from ..sources.places import Places
from ..sources.state import read_state
from .engine import Call, Diagnostic, State, play, requests_for
from .program import Program

Settings = Mapping[str, Any] | None
"""A configuration, as in `policy-config.json`."""


@cache
def _catalog(*rules: Rule) -> Catalog:
    return Catalog(rules)


def connect(rules: Iterable[Rule] = ()) -> Call:
    """A new pack, with the built-in rules and these."""
    by_name = methods("eksguard", _catalog(*rules))
    return lambda name, request: by_name[name](request)


def preview(states: list[State], config: Settings = None, *, rules: Iterable[Rule] = ()) -> list[Diagnostic]:
    """What the pack reports on these resources, each in the form that a stack export gives it."""
    return play(connect(rules), requests_for(states), config)


def first_preview(program: Program, config: Settings = None, *, rules: Iterable[Rule] = ()) -> list[Diagnostic]:
    """What the pack reports before anything exists, while ids are unknown."""
    return preview(program.states(deployed=False), config, rules=rules)


def deployed(program: Program, config: Settings = None, *, rules: Iterable[Rule] = ()) -> list[Diagnostic]:
    """What the pack reports once everything exists."""
    return preview(program.states(deployed=True), config, rules=rules)


def export_of(states: list[State]) -> bytes:
    return json.dumps({"version": 3, "deployment": {"resources": states}}).encode()


def check(states: list[State], config: Settings = None, *, rules: Iterable[Rule] = ()) -> Result:
    """What `eksguard check` makes of an export of these resources, undecided checks included."""
    subject = Subject(read_state(export_of(states), "file"), "file")
    return audit(subject, Config.from_document(_catalog(*rules), dict(config or {})), Sources(Places.of_engine))


def verdicts(diagnostics: Iterable[Diagnostic]) -> list[tuple[str, str]]:
    """The rule and the level of each finding, sorted."""
    return sorted((it.rule, it.level) for it in diagnostics)


def blocking(diagnostics: Iterable[Diagnostic]) -> list[str]:
    """The names of the rules that block."""
    return sorted({it.rule for it in diagnostics if it.level == "mandatory"})
