"""A table has inline `routes` and is also named by a `Route` resource.

Why: Inline routes, even an empty list, make the provider delete every other route. The first update works. Once a
refresh or any change to the table reads the extra route, the next update deletes it.

Example:
    table = aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[])
    aws.ec2.Route("out", route_table_id=table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id)

Use instead:
    table = aws.ec2.RouteTable("private", vpc_id=vpc.id)
    aws.ec2.Route("out", route_table_id=table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id)

Fix: Use one form for the whole table. A deployed route cannot simply be declared again in the other form: that fails
with `RouteAlreadyExists`. On a live table, add `routes` to its `ignoreChanges`. Or leave `routes` out, which keeps
those routes in AWS, and declare each as a `Route` with the `import` option, such as `rtb-0123_10.8.0.0/16`.

References:
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/routetable/
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/defaultroutetable/
    https://github.com/hashicorp/terraform-provider-aws/issues/4110
"""

from ...model import Route, RouteTable, listed
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("route-inline-conflict", Level.MANDATORY, __doc__)

_EFFECT = "A later update of the table will delete the separate route."


def _fix(table: RouteTable, separate: list[Route]) -> str:
    """A route that exists cannot be declared anew in the other form: that fails with RouteAlreadyExists."""
    if not table.inline_routes:
        return "leave routes off the table. That changes nothing in AWS"
    if not table.exists:
        return "leave routes off the table and use Route resources for all of them, or move this one inline"
    adopt = (
        "leave routes off the table, which keeps them in AWS, and declare each as a Route with the import option "
        "<table id>_<destination>"
    )
    if any(route.exists for route in separate):
        ignore = "add routes to the table's ignoreChanges, and do not move a deployed route inline"
        return f"{ignore}. To keep managing the inline ones, {adopt}"
    return f"move this new route inline. Or {adopt}"


@rule.check(Route)
def separate_route(route: Route) -> Faults:
    if tables := route.separate_table.certainly(lambda table: table.manages_routes):
        yield violation(
            route,
            f"{route} is added to {tables}, where routes is set inline.",
            effect=_EFFECT,
            fix=_fix(tables.items[0], [route]),
            path="routeTableId",
            edits=[*(Edit(table, "routes") for table in tables.items), Edit(route, "routeTableId")],
        )
        return
    for table in route.separate_table.sure:
        if table.is_adopted and not table.exists and not route.depends_on(table):
            yield warning(
                route,
                f"{route} does not wait for {table}, which adopts the same table.",
                effect="Adopting a default table deletes its routes, so this one may be lost.",
                fix="pass the DefaultRouteTable's id as routeTableId"
                + (", and run pulumi up --refresh afterwards to bring it back" if route.exists else ""),
                path="routeTableId",
                kind="races-adoption",
            )


@rule.check(RouteTable)
def routes_from_other_stacks(table: RouteTable) -> Faults:
    if (routes := [route for route in table.separate_routes.sure if not route.is_own]) and table.manages_routes:
        yield violation(
            table,
            f"{table} sets routes inline, and is also given {listed(routes)}.",
            effect=_EFFECT,
            fix=_fix(table, routes),
            path="routes",
            edits=[Edit(table, "routes"), *(Edit(route, "routeTableId") for route in routes)],
        )
