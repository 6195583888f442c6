"""The model of one stack, and of whatever else is in view. Everything is built on first use, once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar, TypeVarTuple

from ..graph import Candidates, Doubt, Graph, Missing, Resource, Undecided
from .entity import CLASSES, Entity
from .unread import Unread

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
E = TypeVar("E", bound=Entity)

_MOST_UNPLACED = 20


class _Attachments:
    """One link, reversed."""

    def __init__(self, sources: Iterable[Entity], link: str, unread: Unread) -> None:
        self.unread = unread
        self.sure: dict[Resource, list[Entity]] = defaultdict(list)
        self.maybe: dict[Resource, list[Entity]] = defaultdict(list)
        self.unplaced: list[Entity] = []
        self.doubts: dict[Entity, Doubt | None] = {}
        for source in sources:
            targets: Candidates[Entity] = getattr(source, link)
            self.doubts[source] = targets.doubt
            for target in targets.sure:
                self.sure[target.resource].append(source)
            if targets.open:
                self.unplaced.append(source)
            else:
                for target in targets.maybe:
                    self.maybe[target.resource].append(source)

    def to(self, target: Resource) -> Candidates[Any]:
        # Offering very many unplaced sources to every target would take quadratic time.
        too_many = len(self.unplaced) > _MOST_UNPLACED
        maybe = self.maybe.get(target, []) + self.unplaced[:_MOST_UNPLACED]
        doubt = self.doubts[maybe[0]] if maybe else None
        found = Candidates(self.sure.get(target, ()), maybe, doubt, open=too_many, optional=True)
        unread = self.unread.doubt(target)
        return found.doubting(unread) if unread else found


class Stack:
    def __init__(self, resources: Iterable[Resource], focus: str = "") -> None:
        self.graph = Graph(resources)
        self.focus = focus
        """The origin of the resources being judged. The rest are context."""
        self._views: dict[tuple[type, Resource], Any] = {}
        self._all: dict[type, Sequence[Any]] = {}
        self._by_origin: dict[type, dict[str, list[Any]]] = {}
        self._attachments: dict[tuple[type, str], _Attachments] = {}
        self._remembered: dict[tuple[object, ...], Any] = {}
        self._doubts: dict[tuple[object, ...], Doubt] = {}

    def view(self, cls: type[E], resource: Resource) -> E:
        """The one entity of this class for a resource, so that entities compare by identity."""
        entity: E | None = self._views.get((cls, resource))
        if entity is None:
            entity = self._views[cls, resource] = cls.wrap(self, resource)
        return entity

    def all(self, cls: type[E]) -> Sequence[E]:
        """Every entity of a class, in this stack or in a source."""
        found = self._all.get(cls)
        if found is None:
            found = self._all[cls] = list(dict.fromkeys(cls.find(self)))
        return found

    def own(self, cls: type[E]) -> Sequence[E]:
        grouped = self._by_origin.get(cls)
        if grouped is None:
            grouped = {}
            for entity in self.all(cls):
                grouped.setdefault(entity.resource.origin, []).append(entity)
            self._by_origin[cls] = grouped
        return grouped.get(self.focus, ())

    def attached(self, cls: type[E], link: str, target: Resource) -> Candidates[E]:
        index = self._attachments.get((cls, link))
        if index is None:
            index = self._attachments[cls, link] = _Attachments(self.all(cls), link, Unread(self, cls.TYPES[0]))
        return index.to(target)

    def senior(self, rivals: Sequence[E]) -> E:
        """Of entities that claim one thing, the one that stands: another stack's was there before this one's."""
        # Entities come sorted by origin, so if another stack has one, it has the first or the last.
        return rivals[-1] if rivals[0].is_own and not rivals[-1].is_own else rivals[0]

    def shared(self, build: Callable[[Stack], T]) -> T:
        """Something worked out once for the whole model, such as an index."""
        return self.remembered(build, self)

    def remembered(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The function's result for these arguments, worked out once, even where it is undecided."""
        key = (function, *arguments)
        if key not in self._remembered:
            if doubt := self._doubts.get(key):
                raise Undecided(doubt)
            try:
                self._remembered[key] = function(*arguments)
            except Undecided as undecided:
                self._doubts[key] = undecided.doubt
                raise
        result: T = self._remembered[key]
        return result

    def missing(self) -> list[Missing]:
        """The ids and names that this stack refers to and that nothing in view has."""
        for entity in {entity: None for cls in list(CLASSES.values()) for entity in self.own(cls)}:
            for name in entity.REFERENCES:
                with suppress(Undecided):
                    getattr(entity, name)
        return [missing for missing in self.graph.missing.values() if missing.referrer.origin == self.focus]
