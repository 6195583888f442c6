"""The stack in the middle of an update: ids and edges from an export, and inputs from what `Analyze` has sent.

An export can lag behind the update, so its inputs are used only for resources that the update has not reached.
"""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from itertools import islice
from typing import Any

from ..graph import Resource
from ..graph.props import Reader
from ..graph.values import decode
from ..model import read_types
from ..model.core import tokens
from ..model.core.novelty import differs
from ..sources.own_state import Snapshot
from ..sources.state import State
from .sent import AUTO_NAMES, Sent
from .wire import Properties

_CHANGE_WITH_EVERY_UPDATE = ("latestVersion", "defaultVersion")


class SoFar:
    """The view through one export. It takes in further resources as the engine sends them."""

    def __init__(self, sent: Sent, at_start: Snapshot, snapshot: Snapshot) -> None:
        self.snapshot, self._sent, self._at_start = snapshot, sent, at_start
        self.reached: dict[str, Resource] = {}
        self.unrecorded: dict[str, list[Resource]] = defaultdict(list)
        """By type, what has been sent and that the export lacks, or has with other inputs."""
        self._not_reached = {resource.urn: resource for resource in snapshot.read()}
        self._by_qualified_type: dict[str, list[Resource]] = defaultdict(list)
        self._read_types = read_types()

    def catch_up(self) -> None:
        for inputs in islice(self._sent.inputs.values(), len(self.reached), None):
            resource = self.reached[inputs.message.urn] = self._resource(inputs)
            self._by_qualified_type[_qualified_type(resource.urn)].append(resource)

    @property
    def resources(self) -> list[Resource]:
        return [*self.reached.values(), *self._not_reached.values()]

    @property
    def unsettled(self) -> list[Resource]:
        """What this update may still change or delete. A changed cluster may be replaced, under a name not yet seen."""
        clusters = self.unrecorded.get(tokens.CLUSTER, ())
        return [*self._not_reached.values(), *(cluster for cluster in clusters if cluster.exists)]

    def _resource(self, inputs: Properties) -> Resource:
        message = inputs.message
        state, old = state_of(message, self.snapshot), state_of(message, self._at_start)
        read = partial(_input, inputs, (old or {}).get("inputs") or {}, (state or {}).get("inputs") or {})
        resource = self._sent.resource(message, read)
        exported = [self._not_reached.pop(urn, None) for urn in (message.urn, *message.options.aliases)]
        changed: set[str] = set()
        if state and (recorded := next(filter(None, exported), None)):
            changed = changed_inputs(inputs, state, read) if message.type in self._read_types else changed
            stale = changed.union(_CHANGE_WITH_EVERY_UPDATE) if changed else ()
            outputs = {key: value for key, value in (state.get("outputs") or {}).items() if key not in stale}
            resource.receive_outputs((outputs | {"id": state.get("id")}).get)
            resource.dependencies, resource.edges_of = recorded.dependencies, recorded.edges_of
            resource.is_imported, resource.position = recorded.is_imported, recorded.position
            resource.parent = resource.parent or (recorded.parent if recorded.parent in self.reached else "")
        elif not message.properties:
            resource.note_nothing_was_sent()
        if changed or not state:
            self.unrecorded[message.type].append(resource)
        resource.parent = resource.parent or self._parent_by_name(resource)
        return resource

    def _parent_by_name(self, resource: Resource) -> str:
        """Older CLIs send no parent to `Analyze`. The URN gives its type, and a child's name starts with its own."""
        options = self._by_qualified_type.get(_qualified_type(resource.urn).rpartition("$")[0], [])
        if len(options) > 1:
            options = [option for option in options if resource.name.startswith(option.name)]
        return max(options, key=lambda option: len(option.name)).urn if options else ""


def state_of(message: Any, snapshot: Snapshot) -> State | None:
    """An export's record of a resource that the engine has sent."""
    return next(filter(None, map(snapshot.states.get, (message.urn, *message.options.aliases))), None)


def changed_inputs(inputs: Properties, state: State, read: Reader | None = None) -> set[str]:
    """The inputs that differ from the recorded ones. An encrypted secret is taken to be unchanged."""
    recorded, read = state.get("inputs") or {}, read or inputs
    keys = {*inputs.keys(), *recorded}
    compared = (key for key in keys if not key.startswith("__"))  # the engine keeps the others from policies
    return {key for key in compared if differs(decode(recorded.get(key)), decode(read(key)))}


def _input(sent: Properties, at_start: State, latest: State, key: str) -> object:
    """A replacement is sent with its old generated name, and recorded with its new one."""
    value = sent(key)
    return latest.get(key, value) if key in AUTO_NAMES and value and value == at_start.get(key) else value


def _qualified_type(urn: str) -> str:
    """The resource's type after those of its ancestors, such as `eks:index:Cluster$aws:eks/cluster:Cluster`."""
    return urn.split("::", 3)[2]
