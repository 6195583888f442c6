"""Whether a resource is about to be created, for what AWS refuses only then."""

from __future__ import annotations

from ..core.entity import Entity


def is_known_to_be_new(entity: Entity) -> bool:
    """This update creates or replaces it. While an update runs, one that is being imported has no id either."""
    return not entity.exists and not entity.stack.is_deploying
