"""One resource: its inputs, its outputs, its options, and the resources that each input was computed from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .logic import or_else
from .props import Decoding, Props, Reader
from .values import PENDING, Doubt, Undecided

OUTSIDE = "outside"
"""The `origin` of a resource that no stack in view manages."""


class Provider(NamedTuple):
    """The provider that a resource is deployed with, and its settings, such as `region` and `defaultTags`."""

    urn: str
    config: Props


def no_edges(key: str) -> Sequence[str]:
    return ()


def type_in(urn: str) -> str:
    """The type in a URN, without the types of the resource's parents."""
    parts = urn.split("::", 3)
    return parts[2].rpartition("$")[2] if len(parts) == 4 else ""


class Resource:
    """A Pulumi resource. Its inputs are what the program asks for. Its outputs hold ids, and what AWS filled in.

    `edges_of("subnetIds")` gives the URNs of the resources whose outputs that input was computed from.
    """

    origin = ""
    """The file or the stack that it was read from. Empty for the stack that the engine sends."""
    parent = ""
    provider: Provider | None = None
    dependencies: Sequence[str] = ()
    ignored: Sequence[str] = ()
    """The paths in `ignoreChanges`."""
    position = ""
    """Where the program declares it, as `project:///file#line,column`."""
    aliases: Sequence[str] = ()
    """The URNs that it may have had before this change."""
    deletes_before_replace = False
    """The program sets `deleteBeforeReplace`, or a preview's steps show the old one being deleted first."""
    creates_before_delete: bool | None = None
    """The program sets `deleteBeforeReplace` to false, or a preview's steps show the new one being created first.
    None where the source does not say."""
    is_retained_on_delete = False
    is_interrupted = False
    """An update stopped or failed while it was changing this resource, so AWS may differ from the state."""
    recorded_on = ""
    """The day on which Pulumi last saw it change, such as `2026-03-01`. Only a state has it."""
    awaiting_deletion: Sequence[Resource] = ()
    """On a stack's first resource: what an earlier update replaced and did not get to delete. AWS still has them."""
    is_from_preview_file = False
    """It was read from the output of `pulumi preview --json`."""
    is_read_only = False
    """See `note_read_only`."""
    is_protected = False
    is_imported = False
    is_observed = False
    """It was looked up in AWS, or declared in the pack's configuration, and so is in no program."""
    is_stub = False
    """Only its id or its name is known."""

    def __init__(
        self, urn: str, type_token: str, name: str, inputs: Reader | Doubt, outputs: Reader | None = None
    ) -> None:
        self.urn, self.type, self.name = urn, type_token, name
        self.inputs = Props.opaque(self, inputs) if isinstance(inputs, Doubt) else self.props(inputs)
        self.edges_of: Callable[[str], Sequence[str]] = no_edges
        self._read_outputs = outputs
        self._outputs: Props | None = None

    @classmethod
    def stub(cls, key: str) -> Resource:
        """Stands for a resource that the stack names by this id or name, and that is in no stack in view."""
        doubt = Doubt(f"{key} is not in this stack", "add its stack to external-resources, or set awsLookup")
        stub = cls("", "", key, doubt)
        stub.is_stub, stub.origin, stub._outputs = True, OUTSIDE, stub.inputs
        return stub

    def __str__(self) -> str:
        if self.is_stub or self.is_observed:
            return f"{self.name}"
        return f'{self.type.rpartition(":")[2]} "{self.name}"'

    def props(self, read: Reader) -> Props:
        return Props(self, Decoding(read).__getitem__)

    def receive_outputs(self, read: Reader) -> None:
        self._read_outputs, self._outputs = read, None

    def note_nothing_was_sent(self) -> None:
        """Under `--target`, a resource that is left uncreated comes with no inputs and no outputs.

        The program still means to have it, so it must not be read as a resource with nothing set.
        """
        # A gateway that is attached separately is the one thing that really has no inputs.
        if "/" in self.type and (self.dependencies or not self.type.endswith("Gateway")):
            self.inputs = Props.opaque(self, Doubt(f"{self} is left out of this update", "preview without --target"))

    def note_read_only(self) -> None:
        """For a resource that the program reads with `get()`. Call it last, after `origin` and the outputs are set.

        Something else manages it, so it counts as outside the stack and is never judged. Its recorded outputs may be
        stale, and omit what it holds (a VPC's routes), so none is used. It stays in view as something that may belong
        anywhere: no VPC is said to lack an internet gateway while the program reads one.
        """
        doubt = Doubt(f"{self} is read with get()", "add its stack to external-resources, or set awsLookup")
        self.inputs = self._outputs = Props.opaque(self, doubt)
        self.is_read_only, self.is_stub, self.origin = True, True, OUTSIDE

    @property
    def is_component(self) -> bool:
        """Types of provider resources have a `module/name` part. Those of components, by convention, do not."""
        return not self.is_stub and "/" not in self.type and not self.type.startswith("pulumi:")

    @property
    def outputs(self) -> Props:
        if self._outputs is None:
            self._outputs = self.props(self._read_outputs or (lambda key: None))
        return self._outputs

    @property
    def stack_name(self) -> str:
        """`project/stack`."""
        stack, _, rest = self.urn.removeprefix("urn:pulumi:").partition("::")
        return f"{rest.partition('::')[0]}/{stack}"

    @property
    def exists(self) -> bool:
        """It is deployed, and this update does not replace it."""
        return self.is_stub or bool(or_else(lambda: self.outputs.text("id"), None))

    @property
    def region(self) -> str | None:
        provider = self.provider
        return or_else(
            lambda: self.inputs.text("region") or (provider.config.text("region") if provider else None), None
        )

    def settled(self, *path: str) -> str | None:
        """The input at this path, or else the output. Undecided for an unset input until the resource is deployed."""
        key = path[-1]
        value = self.inputs.at(path).text(key) or self.outputs.at(path).text(key)
        if value is None and not self.exists:
            raise Undecided(self.inputs.at(path).doubt_about(key, PENDING))
        return value

    def ignores(self, path: str) -> bool:
        """`ignoreChanges` lists this dotted path, or an object that it lies in."""
        return any(
            ignored == "*" or f"{path}.".startswith(f"{ignored.removesuffix('[*]').removesuffix('.*')}.")
            for ignored in self.ignored
        )
