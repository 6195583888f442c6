"""Turns the steps of `pulumi preview --json` into the states that the stack will have."""

from __future__ import annotations

from typing import Any

from ..inputs import InputError
from ..model.core.tokens import AWS_PROVIDER

_KEEPS_IDENTITY = ("same", "update", "import", "import-replacement")
_LEAVES_OUT = ("delete", "read", "discard", "refresh", "remove", "diff", "output-change")
_CREATES = ("create", "replace", "create-replacement")


def planned_states(preview: dict[str, Any]) -> list[Any]:
    steps = preview.get("steps") or []
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        raise InputError("steps is not a list of objects")
    for number, step in enumerate(steps):
        if not str(step.get("op")).startswith((*_KEEPS_IDENTITY, *_CREATES, *_LEAVES_OUT)):
            raise InputError(f"step {number + 1} has an op that is not known")
    _require_whole(preview, steps)
    states = [_planned(step) for step in steps if step.get("op") in (*_KEEPS_IDENTITY, *_CREATES)]
    return _default_providers(states, preview.get("config")) + states


def _default_providers(states: list[Any], config: Any) -> list[Any]:
    """A preview leaves them out of its steps, but shows the configuration that they are made from."""
    settings = config.items() if isinstance(config, dict) else ()
    inputs = {key.removeprefix("aws:"): value for key, value in settings if key.startswith("aws:")}
    named = {str(state.get("provider")).rpartition("::")[0] for state in states if isinstance(state, dict)}
    return [{"urn": urn, "inputs": inputs} for urn in sorted(named) if inputs and f"::{AWS_PROVIDER}::default" in urn]


def _require_whole(preview: dict[str, Any], steps: list[dict[str, Any]]) -> None:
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


def _planned(step: dict[str, Any]) -> Any:
    new, old = step.get("newState"), step.get("oldState")
    if not isinstance(new, dict):
        return None
    if step["op"] in _CREATES:
        return {**new, "id": "", "outputs": {"id": ""}}
    old = old if isinstance(old, dict) else {}
    outputs = dict(old["outputs"]) if isinstance(old.get("outputs"), dict) else {}
    if step["op"] == "update":
        outputs.pop("latestVersion", None)  # updating a launch template makes a new one
    imported = new.get("importID") or step["op"].startswith("import")
    return {**new, "id": old.get("id") or new.get("id"), "outputs": outputs or new.get("outputs"), "importID": imported}
