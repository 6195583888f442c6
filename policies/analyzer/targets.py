"""What an update with `--target` or `--exclude` leaves alone.

A resource that is gone from the program, and is not targeted, stays deployed. Older CLIs do not send it at all, and
newer ones send it without its inputs, so it would seem to be deleted or changed.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable

from ..graph import Resource
from ..sources.own_state import Snapshot
from ..sources.places import Places

_WILDCARDS = {"**": ".*", "*": "[^:]*"}


def with_untargeted(
    resources: list[Resource], analyzed: Container[str], old: Snapshot, places: Places
) -> list[Resource]:
    """The resources, with those that the update leaves alone taken from the old state."""
    targets = list(places.values_of("--target", "-t", "--target-replace"))
    if not (targets or any(places.values_of("--exclude"))):
        return resources
    by_urn = {resource.urn: resource for resource in resources}
    renamed = {alias for resource in resources for alias in resource.aliases}
    pattern, takes_dependents = _pattern(targets), "--target-dependents" in places.arguments
    targeted: set[str] = set()
    for resource in old.read():  # a state lists a resource after those that it depends on
        is_dependent = takes_dependents and not targeted.isdisjoint((*resource.dependencies, resource.parent))
        if not targets or is_dependent or pattern.fullmatch(resource.urn):
            targeted.add(resource.urn)
        is_kept = resource.urn in by_urn or resource.urn not in targeted
        if is_kept and not (resource.is_stub or resource.urn in analyzed or resource.urn in renamed):
            by_urn[resource.urn] = resource
    return list(by_urn.values())


def _pattern(targets: Iterable[str]) -> re.Pattern[str]:
    parts = (re.split(r"(\*\*?)", target) for target in targets)
    return re.compile("|".join("".join(_WILDCARDS.get(it) or re.escape(it) for it in target) for target in parts))
