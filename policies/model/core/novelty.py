"""Whether an update sends a resource to AWS. What AWS checks only then cannot fail a resource left as it is."""

from __future__ import annotations

from collections.abc import Iterable

from ...graph import Resource, or_else
from ...graph.values import ENCRYPTED
from .entity import Entity


def is_new(entity: Entity) -> bool:
    """This update is known to create or replace it. While an update runs, one that is imported has no id either."""
    return not entity.exists and not entity.stack.is_deploying


def was_deployed(entity: Entity) -> bool:
    """The state before this update is known to hold it."""
    return or_else(lambda: entity.stack.earlier(entity.resource), None) is not None


def is_sent(entity: Entity, *keys: str) -> bool:
    """The resource is new, or this update is known to change one of these top-level properties."""
    if is_new(entity) or (entity.exists and any(map(entity.resource.inputs.is_pending, keys))):
        return True
    earlier = or_else(lambda: entity.stack.earlier(entity.resource), None)
    return earlier is not None and alters(earlier, entity.resource, keys)


def alters(old: Resource, new: Resource, keys: Iterable[str]) -> bool:
    """One of these top-level inputs gets another value, or one that is not known yet."""
    return or_else(lambda: any(differs(old.inputs.raw(key), new.inputs.raw(key)) for key in keys), False)


def differs(old: object, new: object) -> bool:
    """An encrypted secret is taken to be unchanged, and so is a list of ids in another order."""
    if isinstance(old, dict) and isinstance(new, dict):
        # The engine keeps keys such as `__defaults` from policies.
        return any(differs(old.get(key), new.get(key)) for key in {*old, *new} if not key.startswith("__"))
    if isinstance(old, list) and isinstance(new, list):
        if all(isinstance(item, str) for item in (*old, *new)):
            return set(old) != set(new)
        return len(old) != len(new) or any(map(differs, old, new))
    if ENCRYPTED in (old, new):
        return old is None or new is None
    return old != new
