"""A private subnet's IPv6 default route goes to an internet gateway.

Why: IPv6 is not translated, so this route lets outside hosts connect to the subnet. Tools then count the subnet as
public, and a pulumi-eks cluster in any stack can crash on it with "Invalid net address". The rule blocks where a
subnet is tagged as private, and warns otherwise.

Example:
    aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[
        {"cidr_block": "0.0.0.0/0", "nat_gateway_id": nat.id},
        {"ipv6_cidr_block": "::/0", "gateway_id": igw.id},
    ])

Use instead:
    aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[
        {"cidr_block": "0.0.0.0/0", "nat_gateway_id": nat.id},
        {"ipv6_cidr_block": "::/0", "egress_only_gateway_id": egress_only.id},
    ])

Fix: Send `::/0` to an `EgressOnlyInternetGateway`, as `egressOnlyGatewayId`.

Errors:
    Invalid net address

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/nat-gateway-nat64-dns64.html
    https://github.com/pulumi/pulumi-eks/issues/1520
"""

from ...model import Entity, Match, Route, RouteTable, Subnet, Via, or_else
from ...model.core.tags import PUBLIC_ROLE
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("ipv6-private-subnet-gateway", Level.MANDATORY, __doc__)


def _exposure(at: Entity, route: Route, whom: str, *, certain: bool) -> Fault:
    return violation(
        at,
        f"{route} goes to {route.target}, and serves {whom}.",
        effect='Outside hosts can connect over IPv6, and pulumi-eks can crash on the table with "Invalid net address".',
        fix="send it to an egress-only internet gateway, as egressOnlyGatewayId",
        certain=certain,
        path=route.target.field if at is route else "",
        kind="exposed",
        edits=[Edit(route, route.target.field)],
    )


def _is_private_for_ipv4(table: RouteTable) -> bool:
    default = table.default_route(4)
    return default is None or not default.goes_to(Via.INTERNET)


def _is_meant_to_be_public(subnet: Subnet) -> bool:
    return subnet.is_ipv6_native or subnet.tags.has(PUBLIC_ROLE) or subnet.tags.value("SubnetType") == "Public"


def _declared_private(table: RouteTable) -> Match[Subnet, bool] | None:
    return table.subnets.where(Subnet.is_declared_private) if _is_private_for_ipv4(table) else None


@rule.check(Route)
def outbound_only(route: Route) -> Faults:
    if not route.is_default(6) or not route.goes_to(Via.INTERNET):
        return
    tables = route.table.certainly(_is_private_for_ipv4)
    if not tables:
        return
    if exposed := or_else(lambda: route.table.where(_declared_private), None):
        certain = exposed.certain and all(subnets.certain for subnets in exposed.answers)
        yield _exposure(route, route, f"private {exposed.answers[0]}", certain=certain)
    elif tables.items[0].default_route(4):
        yield _exposure(route, route, "subnets that are private over IPv4", certain=False)
    elif closed := tables.items[0].subnets.where(lambda subnet: not _is_meant_to_be_public(subnet)):
        yield _exposure(route, route, f"{closed}, with no internet access over IPv4", certain=False)


@rule.check(Subnet)
def table_of_another_stack(subnet: Subnet) -> Faults:
    for table in subnet.route_table.sure:
        route = None if table.is_own else table.default_route(6)
        if (
            route
            and not route.is_own
            and route.goes_to(Via.INTERNET)
            and _is_private_for_ipv4(table)
            and subnet.is_declared_private()
        ):
            yield _exposure(subnet, route, f"private {subnet}", certain=True)
