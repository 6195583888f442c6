"""Turns the steps of `pulumi preview --json` into the states of the stack after the change, and before it."""

from __future__ import annotations

from typing import Any

from ..inputs import InputError
from ..model.core.tokens import AWS_PROVIDER

DELETES_FIRST = "deleteBeforeReplace"
"""A key that this module adds to a state. Pulumi shows the option only in how it marks the old state."""
_KEEPS_IDENTITY = ("same", "update", "import", "import-replacement")
_CREATES = ("create", "replace", "create-replacement")
_READS = ("read", "read-replacement")
_STAYS = (*_KEEPS_IDENTITY, *_CREATES, *_READS)
_OTHERS = ("delete", "discard", "refresh", "remove", "diff", "output", "extend")
"""The first word of the other ops, such as `delete-replaced`."""

Step = dict[str, Any]


def states_around(preview: dict[str, Any]) -> tuple[list[Any], list[Any]]:
    """The states after the change, and those before it."""
    steps = preview.get("steps") or []
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise InputError("steps is not a list of objects")
    for number, step in enumerate(steps):
        op = step.get("op")
        if op not in _STAYS and str(op).partition("-")[0] not in _OTHERS:
            raise InputError(f"step {number + 1} has an op that is not known")
    _require_whole(preview, steps)
    after = [_planned(step) for step in steps if step["op"] in _STAYS]
    before = _old_states(steps)
    config = preview.get("config")
    return _default_providers(after, config) + after, _default_providers(before, config) + before


def _default_providers(states: list[Any], config: Any) -> list[Any]:
    """A preview has no steps for default providers, but shows the configuration that they are made from."""
    settings = config.items() if isinstance(config, dict) else ()
    inputs = {key.removeprefix("aws:"): value for key, value in settings if key.startswith("aws:")}
    named = {str(state.get("provider")).rpartition("::")[0] for state in states if isinstance(state, dict)}
    return [{"urn": urn, "inputs": inputs} for urn in sorted(named) if inputs and f"::{AWS_PROVIDER}::default" in urn]


def _require_whole(preview: dict[str, Any], steps: list[Step]) -> None:
    """A part of a stack would seem to lack its routes and rules, and be blocked for nothing."""
    summary = preview.get("changeSummary")
    unchanged = summary.get("same") if isinstance(summary, dict) else None
    shown = sum(step.get("op") == "same" for step in steps)
    if isinstance(unchanged, int) and unchanged > shown:
        raise InputError(
            f"the preview is incomplete: it leaves out {unchanged - shown} unchanged resources. "
            "Run `pulumi preview --json --show-sames`"
        )
    diagnostics = preview.get("diagnostics")
    if isinstance(diagnostics, list) and any(
        isinstance(it, dict) and it.get("severity") == "error" for it in diagnostics
    ):
        raise InputError(
            "the preview failed, so it may be incomplete. Correct its errors, and run it without a policy pack"
        )


def _old_states(steps: list[Step]) -> list[Any]:
    states: dict[str, Any] = {}
    leftovers = []
    for step in steps:
        old, new = step.get("oldState"), step.get("newState")
        if step["op"] == "create" and isinstance(new, dict):
            states.pop(str(new.get("urn")), None)  # `--refresh` found that it is gone
        elif isinstance(old, dict) and step["op"].startswith("delete") and old.get("delete"):
            leftovers.append(old)
        elif step["op"] == "remove-pending-replace" and isinstance(old, dict):
            states[str(old.get("urn"))] = old
        elif isinstance(old, dict):
            # The engine sets these two as it plans a replacement. They were not set before this change.
            states[str(old.get("urn"))] = {**old, "delete": False, "pendingReplacement": False}
    live = [state.get("id") for state in states.values()] if leftovers else []
    return [*states.values(), *(state for state in leftovers if state.get("id") not in live)]


def _planned(step: Step) -> Any:
    new, old = step.get("newState"), step.get("oldState")
    if not isinstance(new, dict):
        return None
    old = old if isinstance(old, dict) else {}
    new = {**new, "aliases": [old.get("urn")]} if old and old.get("urn") != new.get("urn") else new
    if step["op"] in _READS:
        return {**new, "external": True}
    if step["op"] in _CREATES and not new.get("external") and not _is_import(new, old):
        deletes_first = True if old.get("pendingReplacement") else False if old.get("delete") else None
        return {**new, "id": "", "outputs": {"id": ""}, DELETES_FIRST: deletes_first}
    imported = step["op"].startswith("import") or step["op"] in _CREATES
    outputs = dict(old["outputs"]) if isinstance(old.get("outputs"), dict) and not imported else {}
    if step["op"] == "update":
        outputs.pop("latestVersion", None)  # updating a launch template makes a new one
    key = (new.get("id") or new.get("importID")) if imported else old.get("id") or new.get("id")
    return {**new, "id": key, "outputs": outputs or new.get("outputs"), "importID": new.get("importID") or imported}


def _is_import(new: dict[str, Any], old: dict[str, Any]) -> bool:
    """A replacement whose new resource is imported, and not created."""
    return bool(old) and new.get("importID") not in (None, "", old.get("id"), old.get("importID"))
