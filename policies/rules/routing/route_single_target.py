"""A route has no target or no destination, or has two.

Why: A route takes exactly one of each. The provider checks inline routes only during the update, after it has created
the table.

Example:
    aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[
        {"cidr_block": "0.0.0.0/0", "ipv6_cidr_block": "::/0", "gateway_id": igw.id},
    ])

Use instead:
    aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[
        {"cidr_block": "0.0.0.0/0", "gateway_id": igw.id},
        {"ipv6_cidr_block": "::/0", "gateway_id": igw.id},
    ])

Fix: Write one route for each destination, and give each one target.

References:
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/route/
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/routetable/
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateRoute.html
"""

from ...model import Route, listed
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("route-single-target", Level.MANDATORY, __doc__)

_EFFECT = "The provider refuses it, and the update fails."


@rule.check(Route, local=True)
def one_target(route: Route) -> Faults:
    if not route.targets:
        yield violation(
            route,
            f"{route} has no target.",
            effect=_EFFECT,
            fix="set one, such as gatewayId or natGatewayId",
            kind="no-target",
        )
    elif len(route.targets) > 1:
        fields = [target.field for target in route.targets if target.is_traced]
        if len(fields) < 2:
            raise next(target for target in route.targets if not target.is_traced).undecided()
        yield violation(
            route,
            f"{route} has more than one target: {listed(fields)}.",
            effect=_EFFECT,
            fix="keep one of them",
            kind="several-targets",
            edits=[Edit(route, field) for field in fields],
        )


@rule.check(Route, local=True)
def one_destination(route: Route) -> Faults:
    fields = route.destination_fields
    if not fields:
        yield violation(
            route,
            f"{route} has no destination.",
            effect=_EFFECT,
            fix=f"set {listed(route.destination_keys, 'or')}",
            kind="no-destination",
        )
    elif len(fields) > 1 and len(given := route.given_destination_fields()) > 1:
        cause = f"{route} has more than one destination: {listed(given)}."
        yield violation(
            route,
            cause,
            effect=_EFFECT,
            fix="write one route for each",
            kind="several-destinations",
            edits=[Edit(route, field) for field in given],
        )
