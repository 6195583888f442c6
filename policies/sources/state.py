"""Reads `pulumi stack export` and `pulumi preview --json`."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..graph import Provider, Resource
from ..graph.graph import STACK_REFERENCE
from ..graph.props import Reader
from ..graph.resource import type_in
from ..graph.values import ENCRYPTED, MALFORMED, SIGNATURE, Doubt
from ..inputs import InputError, parse_json
from .preview import planned_states

State = dict[str, Any]


class StackFile(NamedTuple):
    resources: list[Resource]
    before: list[Resource] | None = None
    """For a preview, the resources before its change."""


def read_stack(data: bytes, origin: str, keep: Container[str] | None = None) -> StackFile:
    return StackFile(read_state(data, origin, keep))


def read_state(data: bytes, origin: str, keep: Container[str] | None = None) -> list[Resource]:
    """The resources that the engine would show a pack. With `keep`, only those types keep their properties."""
    states = [
        state
        for state in _states(parse_json(data))
        if (not state.get("external") or state.get("type") == STACK_REFERENCE) and not state.get("delete")
    ]
    resources = {state["urn"]: (_resource(state, origin, keep), state) for state in states}
    providers: dict[str, Provider] = {}
    for resource, state in resources.values():
        urn = _text(state, "provider").rpartition("::")[0]
        if urn in resources:
            resource.provider = providers.setdefault(urn, Provider(urn, resources[urn][0].inputs))
    return [resource for resource, _ in resources.values()]


def _states(document: Any) -> list[State]:
    if isinstance(document, dict) and isinstance(document.get("deployment"), dict):
        states = document["deployment"].get("resources") or []
    elif isinstance(document, dict) and ("steps" in document or "changeSummary" in document):
        states = planned_states(document)
    else:
        raise InputError("it is not the output of `pulumi stack export` or of `pulumi preview --json --show-sames`")
    if not isinstance(states, list):
        raise InputError("deployment.resources is not a list")
    for number, state in enumerate(states):
        if not isinstance(state, dict) or not isinstance(state.get("urn"), str) or not type_in(state["urn"]):
            raise InputError(f"resource {number + 1} has no valid urn")
    return states


def _resource(state: State, origin: str, keep: Container[str] | None) -> Resource:
    urn = state["urn"]
    type_token, name = _text(state, "type") or type_in(urn), urn.split("::", 3)[3]
    is_read = keep is None or type_token in keep or type_token == STACK_REFERENCE
    inputs, outputs = (state.get("inputs") or {}, state.get("outputs")) if is_read else ({}, {})
    outputs = outputs if isinstance(outputs, dict) else {}
    if _text(state, "id"):
        outputs = {**outputs, "id": state["id"]}
    resource = Resource(urn, type_token, name, _reader(inputs, name), outputs.get)
    resource.origin, resource.parent, resource.position = origin, _text(state, "parent"), _text(state, "sourcePosition")
    resource.dependencies, resource.ignored = _texts(state, "dependencies"), _texts(state, "ignoreChanges")
    resource.is_protected, resource.is_imported = state.get("protect") is True, bool(state.get("importID"))
    resource.is_stub = type_token == STACK_REFERENCE  # the engine withholds it. Only its `name` is of use
    if is_read and not inputs and not outputs:
        resource.note_nothing_was_sent()
    if isinstance(edges := state.get("propertyDependencies"), dict):
        resource.edges_of = partial(_texts, edges)
    return resource


def _reader(inputs: Any, name: str) -> Reader | Doubt:
    if isinstance(inputs, dict) and SIGNATURE not in inputs:
        return inputs.get
    return (ENCRYPTED if isinstance(inputs, dict) else MALFORMED).doubt(f'the input of "{name}"')


def _text(state: State, key: str) -> str:
    value = state.get(key)
    return value if isinstance(value, str) else ""


def _texts(state: State, key: str) -> Sequence[str]:
    value = state.get(key)
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else ()
