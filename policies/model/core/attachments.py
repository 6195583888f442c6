"""A link read backwards: for each resource, the entities that point at it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from ...graph import Candidates, Doubt, Resource
from .entity import Entity

_MOST_UNPLACED = 20


class Attachments:
    """One link of one class, indexed by its targets: for example, every route by its table."""

    def __init__(self, sources: Iterable[Entity], link: Callable[[Any], Candidates[Entity]]) -> None:
        self._sure: dict[Resource, list[Entity]] = defaultdict(list)
        self._unsure: dict[Resource, list[Entity]] = defaultdict(list)
        self._unplaced: list[Entity] = []
        """Those that may point at anything."""
        self._doubts: dict[Entity, Doubt | None] = {}
        for source in sources:
            targets = link(source)
            self._doubts[source] = targets.doubt
            for target in targets.sure:
                self._sure[target.resource].append(source)
            if targets.is_complete:
                for target in targets.unsure:
                    self._unsure[target.resource].append(source)
            else:
                self._unplaced.append(source)

    def to(self, target: Resource) -> Candidates[Any]:
        # Offering very many unplaced sources to every target would take quadratic time.
        complete = len(self._unplaced) <= _MOST_UNPLACED
        unsure = self._unsure.get(target, []) + self._unplaced[:_MOST_UNPLACED]
        doubt = self._doubts[unsure[0]] if unsure else None
        return Candidates.perhaps(unsure, doubt, sure=self._sure.get(target, ()), complete=complete)
