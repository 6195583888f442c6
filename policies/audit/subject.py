"""What an audit is asked to judge."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import NamedTuple

from ..graph import Doubt, Resource

OldState = Callable[[], list[Resource] | Doubt | None]
"""Gives the resources before the change, or why they cannot be read, or None where there is no change.

It is called only when the answer is needed, and may wait for an export. It gives the same list each time.
"""


def no_old_state() -> None:
    return None


class Subject(NamedTuple):
    """One stack. Its resources, old and new, all have `origin` as their own."""

    resources: list[Resource]
    origin: str = ""
    organization: str = ""
    """Empty where it is not known, as for a file."""
    old_state: OldState = no_old_state
    is_preview: bool = False
    """The change has not been made yet, so the change rules compare the resources with the old state."""
    about_to_deploy: Resource | None = None
    """For the second look during `up`: the one resource to judge. The others are what exists so far."""
    not_reached: Collection[Resource] = ()
    """Those that come from the state, and that this update may still change or delete. No block rests on them."""

    def deployed_resources(self) -> list[Resource]:
        """The old state where it can be read. Otherwise the resources themselves, which is right for an export."""
        old = self.old_state()
        return [*old, *(it for it in self.resources if it.is_stub)] if isinstance(old, list) else self.resources
