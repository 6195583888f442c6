"""Runs the pack in this process, through the messages that the engine sends, or as the command does."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from pulumi_policy import Policy

from ..analyzer import rules_and_policies
from ..analyzer.pack import methods
from ..audit import Result, Subject, audit
from ..config import Catalog, Config
from ..rules import Rule
from ..sources.gather import Sources
from ..sources.own_state import Operation
from ..sources.places import Places
from ..sources.state import read_state
from .change import Change
from .engine import Call, Diagnostic, State, Update, configure, play, play_update, requests_for
from .program import Program

Settings = Mapping[str, Any] | None
"""A configuration, as in `policy-config.json`."""
Rules = Iterable[Rule | Policy]
"""What `serve` takes."""


@cache
def _catalog(*rules: Rule) -> Catalog:
    return Catalog(rules)


def connect(rules: Rules = (), operation: Operation | None = None) -> Call:
    """A new pack, with the built-in rules and these. Without an operation, it runs as under `policy analyze`."""
    own, stock = rules_and_policies(list(rules))
    by_name = methods("eksguard", _catalog(*own), stock, operation)
    return lambda name, request: by_name[name](request)


def preview(
    states: list[State], config: Settings = None, *, rules: Rules = (), before: list[State] | None = None
) -> list[Diagnostic]:
    """What the pack reports on these resources, each in the form that a stack export gives it.

    `before` is the stack's own state. Without it, no change is judged.
    """
    operation = Operation("", True, None if before is None else lambda timeout: export_of(before))
    return play(connect(rules, operation), requests_for(states), config)


def preview_change(before: Program, after: Program, config: Settings = None, *, rules: Rules = ()) -> list[Diagnostic]:
    """What the pack reports on a preview of `after`, on a stack where `before` is deployed."""
    old = before.states(deployed=True)
    return preview(Change(after, old).as_sent_to_a_pack(), config, rules=rules, before=old)


def update(
    states: list[State],
    config: Settings = None,
    *,
    rules: Rules = (),
    before: Iterable[State] = (),
    skips_checkpoints: bool = False,
) -> Update:
    """What the pack reports during `pulumi up --skip-preview`, while these resources are deployed in this order."""
    recorded = {state["urn"]: state for state in before}

    def record(state: State) -> None:
        if not skips_checkpoints:
            for alias in state.get("aliases") or ():
                recorded.pop(alias, None)
            recorded[state["urn"]] = state

    call = connect(rules, Operation("", False, lambda timeout: export_of(list(recorded.values()))))
    configure(call, config or {})
    return play_update(call, states, record)


def first_preview(program: Program, config: Settings = None, *, rules: Rules = ()) -> list[Diagnostic]:
    """What the pack reports before anything exists, while ids are unknown."""
    return preview(program.states(deployed=False), config, rules=rules)


def deployed(program: Program, config: Settings = None, *, rules: Rules = ()) -> list[Diagnostic]:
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
