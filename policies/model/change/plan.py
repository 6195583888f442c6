"""Which old resources a change deletes or replaces, and in what order.

Pulumi creates and updates first, and deletes at the end. The exception is a replacement that deletes first.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...graph import Resource, or_else
from ..core import tokens
from ..core.stack import Stack
from .inputs import NAME_INPUTS, Cause, causes_of_replacement, has_fixed_name, replacing_paths


class Departure(NamedTuple):
    """An old resource that is no longer in the stack after the change."""

    old: Resource
    successor: Resource | None = None
    """What replaces it. None if the program no longer has it."""
    causes: tuple[Cause, ...] = ()
    is_certain: bool = True
    """False where it may be gone already, or the update may find that it need not be replaced after all."""
    is_deleted_first: bool = False
    goes_with: Resource | None = None
    """The old resource that it depends on, and whose replacement has it deleted first."""
    is_leftover: bool = False
    """An earlier update replaced it, and stopped before deleting it."""

    @property
    def is_retained(self) -> bool:
        """`retainOnDelete` leaves it in AWS."""
        return self.old.is_retained_on_delete

    @property
    def may_be_created_first(self) -> bool:
        """It is deleted first only for its fixed name. That changes, so `deleteBeforeReplace: false` could undo it."""
        new = self.successor
        if new is None or new.deletes_before_replace or new.creates_before_delete is not None or self.goes_with:
            return False
        return any(cause.path == self.fixed_name_input for cause in self.causes)

    @property
    def fixed_name_input(self) -> str | None:
        """The input in which the program names the replacement, if it does."""
        return NAME_INPUTS[self.successor.type] if self.successor and has_fixed_name(self.old, self.successor) else None


def id_of(resource: Resource) -> str | None:
    return or_else(lambda: resource.outputs.text("id"), None)


class Plan:
    """The two sides of a change, paired up. Get it with `Plan.of(stack)`."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self.before = stack.before or Stack([], stack.origin)
        new, old = _own(stack), _own(self.before)
        self._earlier = self._paired(new, old)
        self._successors = {earlier: resource for resource, earlier in self._earlier.items()}
        self._certainties: dict[Resource, bool] = {}
        # The engine does not show a pack what is read with get(), but others still depend on its URN.
        still_read = {urn for resource in new for urn in resource.dependencies}
        still_read.update(resource.urn for resource in stack.graph.resources if resource.is_read_only)
        self._departures = {
            resource: self._departure(resource)
            for resource in old
            if resource.type in tokens.ALL and resource.type.startswith("aws:") and self._leaves(resource, still_read)
        }
        self._spread_deleting_first()
        leftovers = [it for resource in old for it in resource.awaiting_deletion if it.exists]
        self.departures = [
            *self._departures.values(),
            *(Departure(it, is_certain=not it.is_interrupted, is_leftover=True) for it in leftovers),
        ]

    @classmethod
    def of(cls, stack: Stack) -> Plan:
        """Undecided where the old state cannot be read."""
        return stack.shared(cls)

    def earlier(self, resource: Resource) -> Resource | None:
        """The same resource before the change. None for one that the change adds or imports."""
        return self._earlier.get(resource)

    def replacement(self, resource: Resource) -> Departure | None:
        """Set if the change replaces this resource."""
        earlier = self._earlier.get(resource)
        return self._departures.get(earlier) if earlier else None

    def is_certainly_created(self, resource: Resource) -> bool:
        """It is new, or it is replaced whatever the unknown values turn out to be."""
        if resource.exists or resource.inputs.doubt:
            return False
        if resource not in self._certainties:
            self._certainties[resource] = False  # ends a circle of edges
            earlier = self._earlier.get(resource)
            self._certainties[resource] = not (earlier and earlier.exists) or self._must_replace(earlier, resource)
        return self._certainties[resource]

    def _must_replace(self, old: Resource, new: Resource) -> bool:
        # With no cause, this may be `--replace`, or `--refresh` may have found that the old one is gone.
        if not (causes := causes_of_replacement(old, new)):
            return new.is_from_preview_file
        sources = (it for cause in causes for it in self._stack.graph.edges(new, cause.path.partition(".")[0]))
        return causes[0].is_known or any(it.type in tokens.ALL and self.is_certainly_created(it) for it in sources)

    def _paired(self, new: list[Resource], old: list[Resource]) -> dict[Resource, Resource]:
        """By URN or alias. Failing that, by an id that it keeps, or by its name under a parent that has an alias."""
        pairs = {it: earlier for it in new if (earlier := self._stack.earlier(it))}
        paired = set(pairs.values())
        spare = [it for it in old if it not in paired]
        by_id = {(it.type, key): it for it in spare if (key := id_of(it))}
        by_place = {(it.parent, it.type, it.name): it for it in spare}
        # A child's URN holds its parents' types, so sorting by their number puts each parent first.
        for resource in sorted((it for it in new if spare and it not in pairs), key=lambda it: it.urn.count("$")):
            earlier = by_id.get((resource.type, id_of(resource) or ""))
            parent = self._stack.graph.beside(resource, resource.parent)
            if not earlier and parent and (old_parent := pairs.get(parent)) and resource.name.startswith(parent.name):
                old_name = old_parent.name + resource.name.removeprefix(parent.name)
                earlier = by_place.get((old_parent.urn, resource.type, old_name))
            if earlier and earlier not in paired:
                pairs[resource] = earlier
                paired.add(earlier)
        return pairs

    def _leaves(self, old: Resource, still_read: set[str]) -> bool:
        if not (old.exists or old.is_interrupted):
            return False
        if (new := self._successors.get(old)) is None:
            return old.urn not in still_read
        return not new.exists and not new.inputs.doubt  # `--target` sends no inputs for what it leaves alone

    def _departure(self, old: Resource) -> Departure:
        new = self._successors.get(old)
        if new is None or not old.exists:
            return Departure(old, new, is_certain=not old.is_interrupted)
        is_first = new.deletes_before_replace or (has_fixed_name(old, new) and not new.creates_before_delete)
        is_certain = self.is_certainly_created(new) and not old.is_interrupted
        return Departure(old, new, tuple(causes_of_replacement(old, new)), is_certain, is_first)

    def _spread_deleting_first(self) -> None:
        """Before the engine deletes a resource first, it deletes those that would have to be replaced with it."""
        dependents = defaultdict(list)
        for old in self._departures:
            for urn in _replaced_with(old):
                dependents[urn].append(old)
        todo = [departure for departure in self._departures.values() if departure.is_deleted_first]
        for first in todo:
            for old in dependents.pop(first.old.urn, ()):
                it = self._departures[old]
                if it.goes_with is None and not (it.successor and it.successor.creates_before_delete):
                    is_certain = it.is_certain or first.is_certain
                    self._departures[old] = it._replace(
                        is_deleted_first=True, goes_with=first.old, is_certain=is_certain
                    )
                    todo.append(self._departures[old])


def _own(stack: Stack) -> list[Resource]:
    return [resource for resource in stack.graph.resources if resource.origin == stack.origin and not resource.is_stub]


def _replaced_with(old: Resource) -> Iterator[str]:
    for path in replacing_paths(old.type):
        yield from old.edges_of(path.partition(".")[0])
