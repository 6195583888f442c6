"""The model of one stack, and of whatever else is in view. Everything is built on first use, once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, NamedTuple, TypeVar, TypeVarTuple

from ...graph import Candidates, Doubt, Graph, Missing, Props, Resource, Undecided
from .attachments import Attachments
from .entity import ENTITY_CLASSES, Entity
from .unread import Unread

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")
E = TypeVar("E", bound=Entity)

STILL_DEPLOYING = Doubt(
    "the update is still running, and may yet add what is missing", "preview again once it has finished", pending=True
)


class ComponentKnowledge(NamedTuple):
    """What `model.components` tells every model about the children of components."""

    edges: Callable[[Stack, Resource, str, list[Resource]], list[Resource]]
    inputs: Callable[[Stack, Resource], Props]
    maker: Callable[[Stack, Resource], Resource | None]


class Stack:
    """One stack's resources as entities, among those of the other stacks in view.

    Nothing in it changes once it is built, and models share no state. So several can stand side by side: the stack
    before and after a change, or the same resources as another stack sees them.
    """

    components: ClassVar[ComponentKnowledge]

    def __init__(
        self,
        resources: Iterable[Resource],
        origin: str = "",
        *,
        before: Stack | Doubt | None = None,
        is_deploying: bool = False,
        is_cautious: bool = False,
    ) -> None:
        self.graph = Graph(resources, self.caveat, partial(self.components.edges, self))
        self._origin, self._before, self._is_cautious = origin, before, is_cautious
        self.is_deploying = is_deploying
        """An update is under way, so these are only the resources that it has reached so far."""
        self.caveats: dict[str, None] = {}
        """The reason of each `caveat` that it has met."""
        self._views: dict[tuple[type, Resource], Any] = {}
        self._all: dict[type, Sequence[Any]] = {}
        self._own: dict[type, Sequence[Any]] = {}
        self._attachments: dict[tuple[type, object], tuple[Attachments, Unread]] = {}
        self._remembered: dict[tuple[object, ...], Any] = {}
        self._doubts: dict[tuple[object, ...], Doubt] = {}

    @property
    def origin(self) -> str:
        """The `Resource.origin` of the stack being judged. Resources of any other origin are its surroundings."""
        return self._origin

    @property
    def before(self) -> Stack | None:
        """The stack before this change. None where no change is judged, and undecided where it cannot be read."""
        if isinstance(self._before, Doubt):
            raise Undecided(self._before)
        return self._before

    def earlier(self, resource: Resource) -> Resource | None:
        """The same resource before this change, by its URN or an alias. None for one that the change adds."""
        if (before := self.before) is None:
            return None
        found = (before.graph.beside(resource, urn) for urn in (resource.urn, *resource.aliases))
        return next(filter(None, found), None)

    def caveat(self, doubt: Doubt) -> Doubt | None:
        """For a sign that something is out of view, where a fault is still likely enough to merit a warning.

        A plain model ignores the sign and returns None. If a rule then blocks, the audit asks it again on a cautious
        model, where this returns the doubt. What no longer holds there becomes a warning that gives the doubt's reason.
        """
        self.caveats[doubt.reason] = None
        return doubt if self._is_cautious else None

    def cautious(self, resources: Iterable[Resource] | None = None) -> Stack:
        """The same model with every caveat in force, or such a model of fewer resources."""
        resources = self.graph.resources if resources is None else resources
        return Stack(resources, self._origin, before=self._before, is_deploying=self.is_deploying, is_cautious=True)

    def inputs(self, resource: Resource) -> Props:
        """A resource's inputs, with what is known of them from the component that made it."""
        return self.components.inputs(self, resource)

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
        """Every entity of a class in the stack being judged."""
        found = self._own.get(cls)
        if found is None:
            found = self._own[cls] = [entity for entity in self.all(cls) if entity.is_own]
        return found

    def attached(self, cls: type[E], link: Callable[[E], Candidates[Entity]], target: Resource) -> Candidates[E]:
        """The entities of a class whose link points at the target."""
        if (cls, link) not in self._attachments:
            self._attachments[cls, link] = Attachments(self.all(cls), link), Unread(self, cls.TYPES[0])
        attachments, unread = self._attachments[cls, link]
        found: Candidates[E] = attachments.to(target)
        doubt = unread.doubt(target) or (self.caveat(STILL_DEPLOYING) if self.is_deploying else None)
        return found.doubting(doubt) if doubt else found

    def first_claimant(self, rivals: Sequence[E]) -> E:
        """Of several entities that want one thing, such as two routes for one destination, the one to leave alone.

        The finding goes on the others. Another stack's entity is already deployed, so it comes first. Next comes
        a component's child, since the program cannot remove that.
        """
        # Entities come sorted by origin, so if another stack has one, it has the first or the last.
        return min(rivals[0], rivals[-1], key=lambda it: (it.is_own, not self.components.maker(self, it.resource)))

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
        for entity in {entity: None for cls in ENTITY_CLASSES for entity in self.own(cls)}:
            for name in entity.REFERENCES:
                with suppress(Undecided):
                    getattr(entity, name)
        return [missing for missing in self.graph.missing.values() if missing.referrer.origin == self._origin]
