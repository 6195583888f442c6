"""What a change does to one resource's inputs."""

from __future__ import annotations

from collections.abc import Iterable

from ..graph import Resource, Undecided
from ..graph.values import ENCRYPTED


def alters(old: Resource, new: Resource, keys: Iterable[str]) -> bool:
    """One of these top-level inputs has another value, or one that is not known yet."""
    try:
        return any(_differs(old.inputs.raw(key), new.inputs.raw(key)) for key in keys)
    except Undecided:
        return False


def _differs(old: object, new: object) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return any(_differs(old.get(key), new.get(key)) for key in {*old, *new})
    if isinstance(old, list) and isinstance(new, list):
        return len(old) != len(new) or any(map(_differs, old, new))
    return old is not ENCRYPTED and new is not ENCRYPTED and old != new
