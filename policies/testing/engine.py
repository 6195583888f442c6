"""Plays the Pulumi engine's part: sends the resources of a stack export to a pack, and collects what it says."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pulumi.runtime.proto import analyzer_pb2 as messages

State = dict[str, Any]
Call = Callable[[str, bytes], bytes]

_OPTIONS = ("ignoreChanges", "protect", "aliases", "deleteBeforeReplace", "parent")
_LEVELS = {name.lower(): number for name, number in messages.EnforcementLevel.items()}


class Diagnostic(NamedTuple):
    rule: str
    level: str
    urn: str
    message: str

    @property
    def name(self) -> str:
        return self.urn.split("::", 3)[-1]


class Requests(NamedTuple):
    each: list[bytes]
    stack: bytes


class Update(NamedTuple):
    """The outcome of a `pulumi up --skip-preview`."""

    diagnostics: list[Diagnostic]
    stopped_at: str | None
    """The URN of the resource that a policy kept from being deployed."""


def _sent(value: Any) -> Any:
    if isinstance(value, dict) and "plaintext" in value:
        return {key: item for key, item in value.items() if key != "plaintext"} | {
            "value": _sent(json.loads(value["plaintext"]))
        }
    if isinstance(value, dict):
        return {key: _sent(item) for key, item in value.items() if not key.startswith("__")}
    return [_sent(item) for item in value] if isinstance(value, list) else value


def _identity(state: State, side: str) -> State:
    name = state["urn"].split("::", 3)[3]
    return {"urn": state["urn"], "type": state["type"], "name": name, "properties": _sent(state.get(side) or {})}


def requests_for(states: list[State]) -> Requests:
    """What a preview or an update sends. Neither sends what is read with `get()`."""
    return requests_for_all([state for state in states if not state.get("external")])


def requests_for_all(states: list[State]) -> Requests:
    """What `pulumi policy analyze` sends."""
    providers = {
        f"{it['urn']}::{it.get('id')}": _identity(it, "inputs") for it in states if ":providers:" in it["type"]
    }
    each, stack = [], messages.AnalyzeStackRequest()
    for state in states:
        options = {key: state.get(key) for key in _OPTIONS}
        common: State = {"options": options, "provider": providers.get(state.get("provider", ""))}
        each.append(messages.AnalyzeRequest(**_identity(state, "inputs"), **common).SerializeToString())
        stack.resources.add(
            **_identity(state, "outputs"),
            **common,
            parent=state.get("parent"),
            dependencies=state.get("dependencies"),
            propertyDependencies={
                key: messages.AnalyzerPropertyDependencies(urns=urns)
                for key, urns in (state.get("propertyDependencies") or {}).items()
            },
        )
    return Requests(each, stack.SerializeToString())


def configure(call: Call, config: Mapping[str, Any]) -> None:
    defaults = {
        it.name: it.enforcementLevel for it in messages.AnalyzerInfo.FromString(call("GetAnalyzerInfo", b"")).policies
    }
    resolved: State = {}
    for name in {*defaults, *config} - {"all"}:
        given = config.get(name, {})
        properties = dict(given) if isinstance(given, dict) else {"enforcementLevel": given}
        level = properties.pop("enforcementLevel", config.get("all"))
        setting: State = {"enforcementLevel": _LEVELS[level] if level else defaults.get(name), "properties": properties}
        resolved[name] = messages.PolicyConfig(**setting)
    call("Configure", messages.ConfigureAnalyzerRequest(policyConfig=resolved).SerializeToString())


def diagnostics_in(response: bytes) -> list[Diagnostic]:
    found = messages.AnalyzeResponse.FromString(response).diagnostics
    return [
        Diagnostic(it.policyName, messages.EnforcementLevel.Name(it.enforcementLevel).lower(), it.urn, it.message)
        for it in found
    ]


def play(call: Call, requests: Requests, config: Mapping[str, Any] | None = None) -> list[Diagnostic]:
    configure(call, config or {})
    responses = []
    for request in requests.each:
        call("Remediate", request)
        responses.append(call("Analyze", request))
    responses.append(call("AnalyzeStack", requests.stack))
    return [diagnostic for response in responses if response for diagnostic in diagnostics_in(response)]


def play_update(call: Call, states: list[State], record: Callable[[State], None]) -> Update:
    """Sends the resources in this order, and stops at the first that is blocked, as an update does.

    `record` gets each resource that is finished. That is as late as can be: when another needs it, or at the end.
    """
    requests, unfinished = requests_for(states), dict[str, State]()
    found: list[Diagnostic] = []
    each = iter(requests.each)
    for state in states:
        for urn in (state.get("parent", ""), *(state.get("dependencies") or ())):
            if urn in unfinished:
                record(unfinished.pop(urn))
        if not state.get("external"):
            request = next(each)
            call("Remediate", request)
            # The engine puts these on the resource that it sent, whatever the pack says.
            here = [it._replace(urn=state["urn"]) for it in diagnostics_in(call("Analyze", request))]
            found += here
            if any(it.level == "mandatory" for it in here):
                return Update(found, state["urn"])
        unfinished[state["urn"]] = state
    for state in unfinished.values():
        record(state)
    return Update(found + diagnostics_in(call("AnalyzeStack", requests.stack)), None)
