"""A table has two routes for one destination.

Why: The second fails with `RouteAlreadyExists`. Twins with the same target only warn: the provider has
refused them since March 2024, but older stacks run with them.

Example:
    aws.ec2.Route("app", route_table_id=table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id)
    aws.ec2.Route("db", route_table_id=table.id, destination_cidr_block="0.0.0.0/0", transit_gateway_id=tgw.id)

Fix: Remove one of the routes, or give each tier a table of its own.
"""

from ...model import Route, RouteTable, or_else
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("route-duplicate-destination", Level.MANDATORY, __doc__)


@rule.check(Route)
def second_route(route: Route) -> Faults:
    destination = route.destination

    def earlier_twin(table: RouteTable) -> Route | None:
        first = route.stack.first_claimant(table.by_destination.get(destination, [route]))
        # A set merges inline entries that are identical.
        is_merged = first.is_inline and route.is_inline and _is_same_target(route, first)
        return None if first is route or is_merged else first

    if clash := route.table.certainly(earlier_twin):
        differs = all(_is_same_target(route, twin) is False for twin in clash.answers)
        yield violation(
            route,
            f"{clash} has two routes to {destination}: {_named(clash.answers[0])} and {_named(route)}.",
            effect="AWS refuses the second with RouteAlreadyExists."
            if differs
            else "Today's provider refuses the second, even with the same target.",
            fix="remove one of them, or move it to another table",
            certain=differs,
            path=route.destination_key,
            # Three inline routes to one destination give two findings on one table.
            detail="+".join(target.field for target in route.targets) if route.is_inline else "",
            edits=[Edit(it, it.destination_key) for it in (route, *clash.answers)],
        )


def _is_same_target(route: Route, twin: Route) -> bool | None:
    return or_else(lambda: route.target.is_same_as(twin.target), None)


def _named(route: Route) -> str:
    return f"inline route {route.listed_at[1] + 1}" if route.listed_at else route.title
