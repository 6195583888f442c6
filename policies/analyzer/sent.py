"""Joins what the engine sends: each resource's inputs at `Analyze`, and its outputs and edges at `AnalyzeStack`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from ..graph import HIDDEN, Doubt, Provider, Resource
from ..graph.graph import STACK_REFERENCE
from ..graph.props import Reader
from ..model.change.inputs import NAME_INPUTS
from .wire import Properties, ResourceMessage

AUTO_NAMES = frozenset(NAME_INPUTS.values())
"""The inputs in which Pulumi puts a name that it generates."""
_NO_INPUTS = HIDDEN.doubt("a resource that the engine sent no inputs for")
_NEED_NO_INPUTS = (":InternetGateway", ":VpnGateway", ":TransitGateway", ":Eip")


class Sent:
    """The resources that have reached `Analyze` so far."""

    def __init__(self) -> None:
        self.inputs: dict[str, Properties] = {}
        """By URN, in the order in which they came."""
        self._provider = cache(_provider)

    def resource(self, message: Any, inputs: Reader | Doubt) -> Resource:
        resource = Resource(message.urn, message.type, message.name, inputs)
        options = message.options
        resource.ignored, resource.is_protected = options.ignoreChanges, options.protect
        resource.deletes_before_replace, resource.parent = options.deleteBeforeReplace, options.parent
        resource.creates_before_delete = options.deleteBeforeReplaceDefined and not options.deleteBeforeReplace
        # Of the aliases that the program gives or a parent passes on, the engine sends the one that matched, as a URN.
        resource.aliases = options.aliases
        resource.provider = self._provider(message.provider) if message.provider else None
        return resource

    def is_teardown_or_refresh(self, entries: Sequence[Any]) -> bool:
        """Whether `AnalyzeStack` comes from `destroy` or `refresh`, which send no AWS resource to `Analyze`.

        Its entries are empty then, or under `--run-program` and `--target` hold resources that were never analyzed.
        """
        if any(inputs.message.type.startswith("aws:") for inputs in self.inputs.values()):
            return not entries
        return not entries or any(entry.urn not in self.inputs for entry in entries)

    def whole_stack(self, entries: Sequence[Any], *, may_be_read_only: bool) -> list[Resource]:
        """The stack's resources, from the entries of `AnalyzeStack`. The first is always one that the stack manages.

        `may_be_read_only` is for `pulumi policy analyze`, which alone sends what is read with `get()`.
        """
        resources = {entry.urn: self._joined(entry, may_be_read_only) for entry in entries}
        for urn, inputs in self.inputs.items():
            if urn not in resources:  # it was analyzed, so it still belongs to the stack
                resources[urn] = self.resource(inputs.message, inputs)
                if not inputs.message.properties:
                    resources[urn].note_nothing_was_sent()
        found = sorted(resources.values(), key=lambda resource: resource.is_read_only)
        return [] if found[0].is_read_only else found

    def _joined(self, entry: Any, may_be_read_only: bool) -> Resource:
        inputs, outputs = self.inputs.get(entry.urn), Properties(entry)
        if inputs is None:
            resource = self.resource(entry, _NO_INPUTS)
        else:
            is_aws = entry.type.startswith("aws:")
            resource = self.resource(inputs.message, partial(with_current_name, inputs, outputs) if is_aws else inputs)
        resource.receive_outputs(outputs)
        resource.parent, resource.dependencies, resource.edges_of = entry.parent, entry.dependencies, outputs.edges
        if entry.type == STACK_REFERENCE:
            resource.is_stub = True  # as in an export, where only its `name` is of use
        elif inputs is None or not inputs.message.properties:
            if not entry.properties:
                resource.note_nothing_was_sent()
            elif inputs and may_be_read_only and _is_from_get(entry.type, outputs):
                resource.note_read_only()
        return resource


def with_current_name(inputs: Reader, outputs: Reader, key: str) -> object:
    """Reads an input. For a replacement, `Analyze` has the old generated name: the engine draws the new one later."""
    value = inputs(key)
    return (outputs(key) or value) if value and key in AUTO_NAMES else value


def _is_from_get(type_token: str, outputs: Properties) -> bool:
    """For a resource with outputs and no inputs. A gateway that a program makes that way is in no VPC by itself."""
    return type_token.startswith("aws:") and (not type_token.endswith(_NEED_NO_INPUTS) or bool(outputs("vpcId")))


def _provider(data: bytes) -> Provider:
    message = ResourceMessage.FromString(data)
    return Provider(message.urn, Resource(message.urn, message.type, message.name, Properties(message)).inputs)
