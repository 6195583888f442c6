"""A table has two routes for one destination, or a route that clashes with its local route.

Why: The second route fails with `RouteAlreadyExists`. Two with the same target only warn: the provider has refused
them since March 2024, but older stacks run with them. Every table also has a local route for each block of its VPC.
No part of such a block can go to a peering connection or to an internet, VPN or transit gateway. A new route that
sends the whole block to an appliance warns, since it fails unless the local route is adopted first.

Example:
    aws.ec2.Route("app", route_table_id=table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id)
    aws.ec2.Route("db", route_table_id=table.id, destination_cidr_block="0.0.0.0/0", transit_gateway_id=tgw.id)

Use instead:
    aws.ec2.Route("app", route_table_id=app.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id)
    aws.ec2.Route("db", route_table_id=db.id, destination_cidr_block="0.0.0.0/0", transit_gateway_id=tgw.id)

Fix: Remove one of the routes, or give each tier a table of its own. To change a deployed route's target, change that
route and do not add another. Take a deployed twin out of the state with `pulumi state delete`, because deleting it
would remove the route that both stand for.

Errors:
    RouteAlreadyExists
    Route target is not supported. This route only supports interface and instance targets

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/VPC_Route_Tables.html
    https://github.com/hashicorp/terraform-provider-aws/issues/36512
    https://github.com/hashicorp/terraform-provider-aws/issues/34674
    https://github.com/hashicorp/terraform/issues/26018
"""

from functools import partial

from ...model import Route, RouteTable, Via, or_else
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("route-duplicate-destination", Level.MANDATORY, __doc__)

_NEVER_INSIDE = frozenset({Via.PEERING, Via.TRANSIT, Via.INTERNET, Via.VPN, Via.EGRESS_ONLY, Via.CORE_NETWORK})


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
            fix=_fix(route, clash.answers[0], differs=differs),
            certain=differs,
            path=route.destination_key,
            # Three inline routes to one destination give two findings on one table.
            detail="+".join(target.field for target in route.targets) if route.is_inline else "",
            edits=[Edit(it, it.destination_key) for it in (route, *clash.answers)],
        )


@rule.check(Route)
def inside_the_vpc(route: Route) -> Faults:
    """Every table has a local route for each block of its VPC."""
    if route.is_to_prefix_list or route.cidr is None or route.cidr.prefix <= 1 or route.target.vias == {Via.LOCAL}:
        return
    vpc, cidr = route.vpc.one(), route.cidr
    holder = vpc.holder_of(cidr)
    if holder is None:
        return
    block, fault = holder.block(cidr.version), partial(violation, route, path=route.destination_key)
    if route.target.vias <= _NEVER_INSIDE:
        yield fault(
            f"{route} leads to {route.target}, and that range is inside the table's own {vpc} ({block}).",
            effect="AWS refuses it. Traffic within a VPC can go only to an interface, a NAT gateway or a firewall.",
            fix="use the range of the network at the other end",
        )
    elif cidr == block and not route.exists:
        first_step = 'deploy it with gatewayId "local"' if route.is_inline else "import the local route"
        yield fault(
            f"{route} is new, and is for a block of {vpc}, for which every table has a local route.",
            effect="Unless the local route is adopted first, AWS refuses it with RouteAlreadyExists.",
            fix=f"use a subnet's block, or {first_step} first and change the target in a second update",
            certain=False,
            kind="local-route",
        )


def _fix(route: Route, twin: Route, *, differs: bool) -> str:
    if route.is_inline or not twin.exists:
        return "remove one of them, or move it to another table"
    if route.exists and not differs:
        # Both stand for one route in AWS, which deleting either would remove.
        return "remove this one from the program, and from the state with pulumi state delete, so that the route stays"
    return f"remove this one, or move it to another table. To change the target, change it on {_named(twin)}"


def _is_same_target(route: Route, twin: Route) -> bool | None:
    return or_else(lambda: route.target.is_same_as(twin.target), None)


def _named(route: Route) -> str:
    return f"inline route {route.listed_at[1] + 1}" if route.listed_at else route.title
