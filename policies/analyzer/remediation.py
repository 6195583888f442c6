"""Applies a rule's moves to the engine's own message, so that every other value stays as it came."""

from __future__ import annotations

from collections.abc import Iterable

from google.protobuf.struct_pb2 import Struct, Value

from ..graph import Resource, Undecided
from ..graph.values import SIGNATURE
from ..model import Stack
from ..rules import Move, Rule
from .wire import plain


def moves_for(rule: Rule, resource: Resource) -> list[Move]:
    if rule.remediation is None:
        return []
    subject_class, remediate = rule.remediation
    moves: list[Move] = []
    for subject in Stack([resource]).own(subject_class) if resource.type in subject_class.TYPES else ():
        try:
            moves += remediate(subject)
        except Undecided:
            continue
    return moves


def moved(properties: bytes, moves: Iterable[Move]) -> Struct:
    root = Value(struct_value=Struct.FromString(properties))
    for move in moves:
        holder = root
        for step in move.path[:-1]:
            holder = _unwrapped(_elements(holder)[step] if isinstance(step, int) else holder.struct_value.fields[step])
        fields, key = holder.struct_value.fields, str(move.path[-1])
        fields[move.to].CopyFrom(fields[key])
        del fields[key]
    return root.struct_value


def _unwrapped(value: Value) -> Value:
    while value.HasField("struct_value") and SIGNATURE in (fields := value.struct_value.fields) and "value" in fields:
        value = fields["value"]
    return value


def _elements(value: Value) -> list[Value]:
    """Counted as the model counts them."""
    items = list(value.list_value.values) if value.HasField("list_value") else [value]
    return [item for item in items if plain(_unwrapped(item)) not in (None, "")]
