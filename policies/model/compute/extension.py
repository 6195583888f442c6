"""A second view of a resource, for properties that only a few rules read."""

from __future__ import annotations

from typing import Self

from ..core.entity import Entity


class Extension(Entity):
    """Reached from the resource's main entity: `ManagedInputs.of(group)`."""

    @classmethod
    def of(cls, entity: Entity) -> Self:
        return entity.stack.view(cls, entity.resource)
