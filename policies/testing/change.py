"""The preview of a program against the state of its last deployment."""

from __future__ import annotations

import json
from typing import Any

from . import fake_aws
from .engine import State
from .fake_aws import UNKNOWN
from .program import Declared, Program, Rendering

_OPTIONS = ("deleteBeforeReplace", "aliases")


class Change(Rendering):
    """Plans as the engine does. A resource's `state` can hold `aliases`, `deleteBeforeReplace` and `importID`.

    Example:
        old = shop.states(deployed=True)
        shop.cluster.set(version="1.33")
        Change(shop, old).preview_json()
    """

    def __init__(self, program: Program, old: list[State]) -> None:
        super().__init__(program, lambda resource: True)
        self.old = old
        self._old_by_urn = {state["urn"]: state for state in old if not state.get("delete")}
        self._steps: dict[str, tuple[str, State | None]] = {}
        self._deleted_first: set[str] = set()
        self._shown_inputs: dict[str, State] = {}
        self._new = [self.state(resource) for resource in program.declared.values()]

    def as_sent_to_a_pack(self) -> list[State]:
        """With planned outputs. The inputs of a replacement still have the old generated name, as in `Analyze`."""
        return [state | {"inputs": self._shown_inputs.get(state["urn"], state["inputs"])} for state in self._new]

    def preview_json(self) -> bytes:
        """What `pulumi preview --json --show-sames` prints."""
        steps, kept = [], set()
        for new in self._new:
            op, old = self._steps.get(new["urn"]) or ("same", self._old_by_urn.get(new["urn"]))
            if old:
                kept.add(old["urn"])
                mark = "pendingReplacement" if old["urn"] in self._deleted_first else "delete"
                old = old | {mark: op == "replace"}
            shown = {key: value for key, value in new.items() if key not in ("id", "outputs", *_OPTIONS)}
            steps.append({"op": op, "oldState": old, "newState": shown})
        for old in self.old:
            if old["urn"] not in kept or old.get("delete"):
                op = "remove-pending-replace" if old.get("pendingReplacement") else "delete"
                steps.append({"op": op, "oldState": old})
        return json.dumps({"steps": steps}).encode()

    def _provided(self, resource: Declared, given: State) -> tuple[State, State]:
        urn, options = self._program.urn(resource), resource.state
        old = next(filter(None, map(self._old_by_urn.get, (urn, *options.get("aliases", ())))), None)
        if old is None or not old.get("id") or old.get("pendingReplacement"):
            inputs, key = fake_aws.checked(urn, given), options.get("importID")
            self._steps[urn] = "import" if key else "create", None
            return inputs, fake_aws.read(urn, key, inputs) if key else fake_aws.planned(inputs)
        given = given | {key: old["inputs"][key] for key in options.get("ignoreChanges", ()) if key in old["inputs"]}
        inputs = fake_aws.checked(urn, given, old["inputs"])
        goes_with_another = self._goes_with_another(old)
        if not goes_with_another and not fake_aws.replacing_keys(urn, old["inputs"], inputs, old["outputs"]):
            is_same = inputs == old["inputs"]
            self._steps[urn] = "same" if is_same else "update", old
            return inputs, old["outputs"] if is_same else fake_aws.updated(urn, inputs, old["outputs"], is_preview=True)
        if goes_with_another or options.get("deleteBeforeReplace", fake_aws.has_fixed_name(urn, inputs)):
            self._deleted_first.add(old["urn"])
        self._steps[urn], self._shown_inputs[urn] = ("replace", old), inputs
        inputs = fake_aws.checked(urn, given, replacing=old["id"])
        return inputs, fake_aws.planned(inputs)

    def _goes_with_another(self, old: State) -> bool:
        """An input that replaces it comes from a resource that is deleted first."""
        edges: dict[str, Any] = old.get("propertyDependencies", {})
        unknown = {key: UNKNOWN for key, urns in edges.items() if self._deleted_first.intersection(urns)}
        return bool(unknown and fake_aws.replacing_keys(old["urn"], old["inputs"], old["inputs"] | unknown, {}))
