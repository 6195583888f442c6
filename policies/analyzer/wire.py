"""The engine's messages, parsed no further than a rule reads them.

Properties stay bytes until then. That saves time, and keeps a value that is nested deeper than protobuf allows,
such as a large Kubernetes schema, from failing the whole call.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError
from google.protobuf.struct_pb2 import Struct, Value

from ..graph import HIDDEN

_Field = descriptor_pb2.FieldDescriptorProto
# Each field's number, and its type. A list means a repeated field. `Analyze` and providers share the first numbers.
LAYOUT: dict[str, dict[str, tuple[int, Any]]] = {
    "Options": {
        "protect": (1, bool),
        "ignoreChanges": (2, [str]),
        "deleteBeforeReplace": (3, bool),
        "deleteBeforeReplaceDefined": (4, bool),
        "aliases": (6, [str]),
        "parent": (8, str),
    },
    "Urns": {"urns": (1, [str])},
    "Edge": {"key": (1, str), "value": (2, "Urns")},
    "Resource": {
        "type": (1, str),
        "properties": (2, bytes),
        "urn": (3, str),
        "name": (4, str),
        "options": (5, "Options"),
        "provider": (6, bytes),
        "parent": (7, str),
        "dependencies": (8, [str]),
        "propertyDependencies": (9, ["Edge"]),
    },
    "Stack": {"resources": (1, ["Resource"])},
}
_SCALARS = {bool: _Field.TYPE_BOOL, str: _Field.TYPE_STRING, bytes: _Field.TYPE_BYTES}


def _message_classes() -> tuple[Any, Any]:
    file = descriptor_pb2.FileDescriptorProto(name="eksguard.proto", syntax="proto3")
    for name, fields in LAYOUT.items():
        message = file.message_type.add(name=name)
        for field_name, (number, kind) in fields.items():
            label, kind = (_Field.LABEL_REPEATED, kind[0]) if isinstance(kind, list) else (_Field.LABEL_OPTIONAL, kind)
            type_name = f".{kind}" if isinstance(kind, str) else None
            message.field.add(
                name=field_name,
                number=number,
                label=label,
                type=_SCALARS.get(kind, _Field.TYPE_MESSAGE),
                type_name=type_name,
            )
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)  # type: ignore[no-untyped-call,unused-ignore]
    resource, stack = (
        message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in ("Resource", "Stack")
    )  # type: ignore[no-untyped-call,unused-ignore]
    return resource, stack


ResourceMessage, StackMessage = _message_classes()


def plain(value: Value) -> object:
    kind = value.WhichOneof("kind")
    if kind == "struct_value":
        fields = value.struct_value.fields
        return {key: plain(fields[key]) for key in sorted(fields)}  # a map's own order changes from run to run
    if kind == "list_value":
        return [plain(item) for item in value.list_value.values]
    return None if kind in (None, "null_value") else getattr(value, kind)


class Properties:
    """Reads the top-level properties of a resource message."""

    __slots__ = ("_fields", "message")

    def __init__(self, message: Any) -> None:
        self.message = message
        self._fields: Any = None

    def __call__(self, key: str) -> object:
        fields = self._parsed()
        if fields is HIDDEN:
            return HIDDEN
        return plain(fields[key]) if key in fields else None

    def keys(self) -> list[str]:
        fields = self._parsed()
        return [] if fields is HIDDEN else list(fields)

    def edges(self, key: str) -> Sequence[str]:
        return next((edge.value.urns for edge in self.message.propertyDependencies if edge.key == key), ())

    def _parsed(self) -> Any:
        if self._fields is None:
            try:
                self._fields = Struct.FromString(self.message.properties).fields
            except DecodeError:
                self._fields = HIDDEN
        return self._fields
