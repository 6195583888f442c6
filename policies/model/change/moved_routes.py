"""Routes that a change moves between a live table's inline `routes` and `Route` resources."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ...graph import Resource, known
from ..core import tokens
from ..core.stack import Stack
from ..network.route import Route
from ..network.table import RouteTable
from .changed import Changed
from .claims import Holders, destination_of
from .inputs import value_at
from .plan import Departure, Plan, id_of


class LeftInTable(NamedTuple):
    """A route that stays in AWS, because leaving `routes` off a table does not delete its routes."""

    table: RouteTable
    destination: object
    was_inline: bool
    """False where only a refresh, or an earlier update, recorded it."""

    @property
    def import_id(self) -> str:
        return f"{id_of(self.table.resource)}_{self.destination}"


class MovedInline(NamedTuple):
    """An inline route for the destination of a `Route` resource that the change removes."""

    route: Route
    holder: Departure


class NewRoute(Changed):
    """A `Route` resource that this change creates."""

    TYPES = (tokens.ROUTE,)

    def is_concerned(self) -> bool:
        return not self.exists

    @property
    def already_in_table(self) -> LeftInTable | None:
        route = self.stack.view(Route, self.resource)
        for table in route.separate_table.sure:
            if table.is_own and table.exists and not table.is_untouched and not table.props.declares("routes"):
                left = self.stack.remembered(_left_in, table)
                if left and (destination := destination_of(route)) in left:
                    return LeftInTable(table, destination, left[destination])
        return None


class LiveTable(Changed):
    """A deployed route table that sets `routes` inline."""

    TYPES = RouteTable.TYPES

    def is_concerned(self) -> bool:
        return self.exists and self.props.may_be_set("routes") and not self.resource.ignores("routes")

    def routes_moved_inline(self) -> Iterator[MovedInline]:
        plan, holders = Plan.of(self.stack), self.stack.shared(Holders)
        if tokens.ROUTE not in holders.types or (old := plan.earlier(self.resource)) is None:
            return
        inline, recorded = _old_routes(plan.before, old)
        for route, destination in known(self.stack.view(RouteTable, self.resource).inline_routes, destination_of):
            for holder in holders.of_route(id_of(self.resource) or "", destination)[:1]:
                # A retained route that the table's state already lists is simply handed over.
                if not (holder.is_retained and destination in inline | recorded):
                    yield MovedInline(route, holder)


def _old_routes(before: Stack, old: Resource) -> tuple[set[Hashable], set[Hashable]]:
    """The destinations in an old table's inputs, and those in its outputs."""
    table = before.view(RouteTable, old)
    inline, recorded = (table.inline(Route, side, "routes") for side in (old.inputs, old.outputs))
    return {to for _, to in known(inline, destination_of)}, {to for _, to in known(recorded, destination_of)}


def _left_in(table: RouteTable) -> dict[Hashable, bool]:
    plan = Plan.of(table.stack)
    if (old := plan.earlier(table.resource)) is None:
        return {}
    inline, recorded = _old_routes(plan.before, old)
    if old.outputs.declares("routes") and not old.is_interrupted:
        inline &= recorded  # a refresh found that the others are gone
    declared = plan.before.shared(_separate_routes)
    return {to: to in inline for to in inline | recorded if (id_of(old), to) not in declared}


def _separate_routes(stack: Stack) -> set[tuple[Hashable, Hashable]]:
    routes = (stack.view(Route, resource) for resource in stack.graph.of_type(tokens.ROUTE))
    return {key for _, key in known(routes, lambda it: (value_at(it.props, "routeTableId"), destination_of(it)))}
