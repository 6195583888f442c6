"""Reads a stack from `pulumi stack export`, from a backend's own state file, or from `pulumi preview --json`."""

from __future__ import annotations

from collections.abc import Container, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..graph import Provider, Resource
from ..graph.graph import STACK_REFERENCE
from ..graph.props import Reader
from ..graph.resource import type_in
from ..graph.values import ENCRYPTED, MALFORMED, SIGNATURE, Doubt
from ..inputs import InputError, decompressed, parse_json
from .preview import DELETES_FIRST, states_around

State = dict[str, Any]
Types = Container[str] | None

_GZIP = b"\x1f\x8b"


class StackFile(NamedTuple):
    resources: list[Resource]
    before: list[Resource] | None = None
    """For a preview, the resources before its change."""


def read_stack(data: bytes, origin: str, keep: Types = None) -> StackFile:
    """The resources in a file. With `keep`, only those types keep their properties.

    A stack reference is there as a stub whose inputs hold `name`. What is read with `get()` is there as read-only.
    """
    document = _document(data)
    if "steps" in document or "changeSummary" in document:
        after, before = (_resources(_checked(states), origin, keep) for states in states_around(document))
        for resource in (*after, *before):
            resource.is_from_preview_file = True
        return StackFile(after, before)
    return StackFile(_deployed(_deployment(document), origin, keep))


def read_state(data: bytes, origin: str, keep: Types = None) -> list[Resource]:
    return read_stack(data, origin, keep).resources


def _document(data: bytes) -> State:
    if data.startswith(_GZIP):
        data = decompressed(data)
    try:
        document = parse_json(data)
    except InputError as error:
        from .other_files import refusal_of_bytes

        raise refusal_of_bytes(data) or error from None
    if isinstance(document, dict) and _is_stack(document):
        return document
    from .other_files import refusal_of_json

    raise refusal_of_json(document)


def _is_stack(document: State) -> bool:
    if isinstance(document.get("deployment"), dict) or isinstance(document.get("checkpoint"), dict):
        return True
    is_never_deployed = document.get("deployment", "") is None and "version" in document
    return is_never_deployed or "steps" in document or "changeSummary" in document


def _deployment(document: State) -> State:
    """An export has it under `deployment`, and a backend's own file under `checkpoint.latest`."""
    checkpoint = document.get("checkpoint")
    deployment = checkpoint.get("latest") if isinstance(checkpoint, dict) else document["deployment"]
    if not isinstance(deployment, dict | None):
        raise InputError("checkpoint.latest is not an object")
    return deployment or {}


def _deployed(deployment: State, origin: str, keep: Types) -> list[Resource]:
    """What an interrupted update was creating may exist in AWS, so it counts too, as a resource with no id yet."""
    states = _checked(deployment.get("resources") or [])
    operations = deployment.get("pending_operations") or []
    if not isinstance(operations, list) or not all(isinstance(it, dict) for it in operations):
        raise InputError("deployment.pending_operations is not a list of objects")
    pending = _checked([operation.get("resource") for operation in operations], "pending operation")
    recorded = {state["urn"] for state in states if not state.get("delete")}
    unrecorded = [{**state, "id": "", "outputs": {"id": ""}} for state in pending if state["urn"] not in recorded]
    resources = _resources(states + [state for state in unrecorded if not state.get("delete")], origin, keep)
    interrupted = {state["urn"] for state in pending}
    for resource in resources if interrupted else ():
        resource.is_interrupted |= resource.urn in interrupted
    return resources


def _checked(states: Any, noun: str = "resource") -> list[State]:
    if not isinstance(states, list):
        raise InputError("deployment.resources is not a list")
    for number, state in enumerate(states):
        if not isinstance(state, dict) or not isinstance(state.get("urn"), str) or not type_in(state["urn"]):
            raise InputError(f"{noun} {number + 1} has no valid urn")
    return states


def _resources(states: list[State], origin: str, keep: Types) -> list[Resource]:
    by_urn = {state["urn"]: (_resource(state, origin, keep), state) for state in states if not state.get("delete")}
    providers: dict[str, Provider] = {}
    for resource, state in by_urn.values():
        urn = _text(state, "provider").rpartition("::")[0]
        if urn in by_urn:
            resource.provider = providers.setdefault(urn, Provider(urn, by_urn[urn][0].inputs))
    # Callers take the stack's name and origin from the first resource, which therefore must be one of its own.
    resources = sorted((resource for resource, _ in by_urn.values()), key=lambda resource: resource.is_read_only)
    if resources and resources[0].is_read_only:
        return []
    if leftovers := [_resource(state, origin, keep) for state in states if state.get("delete") and resources]:
        resources[0].awaiting_deletion = leftovers
    return resources


def _resource(state: State, origin: str, keep: Types) -> Resource:
    urn = state["urn"]
    type_token, name = _text(state, "type") or type_in(urn), urn.split("::", 3)[3]
    is_read = keep is None or type_token in keep or type_token == STACK_REFERENCE
    inputs, outputs = (state.get("inputs") or {}, state.get("outputs")) if is_read else ({}, {})
    outputs = outputs if isinstance(outputs, dict) else {}
    if state.get("pendingReplacement") is True:
        outputs = {"id": ""}  # an update deleted it, and stopped before it made the new one
    elif _text(state, "id"):
        outputs = {**outputs, "id": state["id"]}
    resource = Resource(urn, type_token, name, _reader(inputs, name), outputs.get)
    resource.origin, resource.parent, resource.position = origin, _text(state, "parent"), _text(state, "sourcePosition")
    resource.dependencies, resource.ignored = _texts(state, "dependencies"), _texts(state, "ignoreChanges")
    resource.is_protected, resource.is_imported = state.get("protect") is True, bool(state.get("importID"))
    resource.aliases, resource.is_retained_on_delete = _texts(state, "aliases"), state.get("retainOnDelete") is True
    resource.deletes_before_replace = state.get(DELETES_FIRST) is True
    resource.creates_before_delete = state.get(DELETES_FIRST) is False
    resource.is_interrupted, resource.recorded_on = bool(state.get("initErrors")), _text(state, "modified")[:10]
    resource.is_stub = type_token == STACK_REFERENCE  # the engine withholds it. Only its `name` is of use
    if is_read and not inputs and not outputs:
        resource.note_nothing_was_sent()
    if isinstance(edges := state.get("propertyDependencies"), dict):
        resource.edges_of = partial(_texts, edges)
    if state.get("external") and not resource.is_stub:
        resource.note_read_only()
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
