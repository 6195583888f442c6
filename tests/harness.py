"""Runs the pack in this process, through the same messages that the engine sends."""

import json

from policies.analyzer.pack import methods
from policies.audit import audit
from policies.config import Catalog, Config
from policies.sources.places import Places
from policies.sources.state import read_state
from tools.engine import play, requests_for

CATALOG = Catalog()


def connect(catalog=CATALOG):
    by_name = methods("eksguard", catalog, lambda: None)
    return lambda name, request: by_name[name].answer(request)


def preview(states, config=None, catalog=CATALOG):
    return play(connect(catalog), requests_for(states), config)


def deployed(program, config=None):
    return preview(program.states(deployed=True), config)


def first_preview(program, config=None):
    return preview(program.states(deployed=False), config)


def export_of(states):
    return json.dumps({"version": 3, "deployment": {"resources": states}}).encode()


def check(states, config=None):
    """The result as the command would reach it."""
    stacks = {"file": read_state(export_of(states), "file")}
    return audit(stacks, Config.from_document(CATALOG, config or {}), Places.of_engine)["file"]


def verdicts(diagnostics):
    return sorted((it.rule, it.level) for it in diagnostics)


def blocking(diagnostics):
    return sorted({it.rule for it in diagnostics if it.level == "mandatory"})
