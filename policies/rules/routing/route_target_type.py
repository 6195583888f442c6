"""A route has its target in the wrong field, such as a NAT gateway in `gatewayId`.

Why: EC2 accepts some of these and the route works, but it reports the target under the right field. The program and
the state then never agree, and every update shows the route as changed.

Example:
    aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[{"cidr_block": "0.0.0.0/0", "gateway_id": nat.id}])

Use instead:
    aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[{"cidr_block": "0.0.0.0/0", "nat_gateway_id": nat.id}])

Fix: Pass each target in its own field. `gatewayId` takes internet and VPN gateways only. At the level `remediate`, a
known id is moved for you.

Unconfirmed: EC2 is known to accept a NAT or egress-only gateway in `gatewayId`, and an internet gateway in
`natGatewayId`. Whether each other mix-up fails or shows as changed is not known. Either way it never settles.

References:
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/route/
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/routetable/
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateRoute.html
    https://github.com/hashicorp/terraform-provider-aws/issues/1239
"""

import re
from collections.abc import Iterator

from ...model import Endpoint, Route, Target, Via, listed
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Move, Rule

rule = Rule("route-target-type", Level.MANDATORY, __doc__)

_DRIFTS = {("gatewayId", "natGatewayId"), ("gatewayId", "egressOnlyGatewayId"), ("natGatewayId", "gatewayId")}


@rule.check(Route, local=True)
def misplaced_target(route: Route) -> Faults:
    for target in route.targets:
        if target.non_target:
            effect = "A route cannot point at that, so AWS refuses it."
            yield violation(
                route,
                f"{route} has {target} in {target.field}.",
                effect=effect,
                fix=f"pass the id of a {_taken(target)}",
                path=target.field,
                kind="not-a-target",
            )
        elif target.is_misplaced or target.is_suspect:
            # Inline routes share their edges, so a suspicion falls on the table as a whole.
            has = f"{route} has" if target.is_misplaced else f"A route in {route.owner} may have"
            cause = f"{has} {target} in {target.field}."
            at, path = (route, target.field) if target.is_misplaced else (route.owner, f"routes.{target.field}")
            yield violation(
                at, cause, effect=_effect(target), fix=_fix(route, target), certain=target.is_misplaced, path=path
            )


@rule.check(Route)
def endpoint_of_wrong_type(route: Route) -> Faults:
    for target in route.targets:
        if target.field == Via.ENDPOINT.field and not route.is_to_prefix_list:
            for endpoint in target.entities(Endpoint).sure:
                if (
                    not endpoint.resource.is_stub
                    and endpoint.is_for_aws_service
                    and endpoint.type != "GatewayLoadBalancer"
                ):
                    yield warning(
                        route,
                        f"{route} points at {endpoint}, which is of type {endpoint.type}.",
                        effect="vpcEndpointId takes only a Gateway Load Balancer or firewall endpoint.",
                        fix="remove the route. A gateway endpoint adds its own to the tables in its routeTableIds",
                        path=target.field,
                        edits=[Edit(route, target.field), Edit(endpoint, "routeTableIds")],
                    )


@rule.remediate(Route)
def move_known_id(route: Route) -> Iterator[Move]:
    # With two targets, it is not clear which one was meant.
    if len(route.targets) == 1 and (target := route.targets[0]).id is not None and target.is_misplaced:
        [field] = target.right_fields
        if route.takes(field):
            yield Move((*(route.listed_at or ()), target.field), field)


def _taken(target: Target) -> str:
    return listed(sorted(via.label for via in target.vias), "or")


def _effect(target: Target) -> str:
    if len(fields := target.right_fields) == 1 and (target.field, fields[0]) in _DRIFTS:
        thing = "table" if target.route.is_inline else "route"
        return f"AWS stores it as {fields[0]}, so every update will show this {thing} as changed."
    return f"{target.field} does not take it, so the route will fail, or show as changed on every update."


def _fix(route: Route, target: Target) -> str:
    if target.right_fields == [Via.INSTANCE.field] and not route.takes(Via.INSTANCE.field):
        return "pass the instance's primaryNetworkInterfaceId as networkInterfaceId"
    fields = (f"{field} ({re.sub('(?=[A-Z])', '_', field).lower()} in Python)" for field in target.right_fields)
    return f"pass it as {listed(fields, 'or')}"
