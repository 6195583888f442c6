"""Whether an update sends a resource to AWS. What AWS checks only then cannot fail a resource left as it is."""

from __future__ import annotations

from ...graph import or_else
from .entity import Entity


def is_new(entity: Entity) -> bool:
    """This update creates or replaces it."""
    stack = entity.stack
    if entity.exists or not stack.is_deploying:
        return not entity.exists
    # During an update, a resource that is only being changed has no id either.
    return or_else(lambda: stack.before is not None and stack.earlier(entity.resource) is None, False)


def was_deployed(entity: Entity) -> bool:
    """The state before this update is known to hold it."""
    return or_else(lambda: entity.stack.earlier(entity.resource), None) is not None


def is_sent(entity: Entity, *keys: str) -> bool:
    """The resource is new, or this update is known to change one of these top-level properties."""

    def is_changed() -> bool:
        earlier = entity.stack.earlier(entity.resource)
        return earlier is not None and any(earlier.inputs.raw(key) != entity.resource.inputs.raw(key) for key in keys)

    return is_new(entity) or or_else(is_changed, False)
