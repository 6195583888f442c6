from policies.testing.program import computed
from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    inline,
    transit,
)
from ..unread import unread

case = cases_of("route-duplicate-destination")


@case(BLOCK)
def other_kind_of_target(s):
    s.route("again", s.private_table, transitGatewayId=transit(s).id)


@case(BLOCK)
def second_nat_gateway(s):
    second = s.add("ec2.NatGateway", "nat-b", subnetId=s.public[1].id)
    s.route("again", s.private_table, natGatewayId=second.id)


@case(BLOCK)
def other_spelling(s):
    inline(
        s,
        {"ipv6CidrBlock": "::/0", "egressOnlyGatewayId": "eigw-01"},
        {"ipv6CidrBlock": "::0/0", "transitGatewayId": "tgw-01"},
    )


@case(BLOCK, first=WARN)
def two_inline_nat_gateways(s):
    second = s.add("ec2.NatGateway", "nat-b", subnetId=s.public[1].id)
    inline(s, *({"cidrBlock": ANYWHERE, "natGatewayId": gateway.id} for gateway in (s.nat, second)))


@case(WARN)
def same_target(s):
    s.route("again", s.private_table, natGatewayId=s.nat.id)


@case(PASS)
def identical_nested_and_local(s):
    default = {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id}
    inline(
        s,
        default,
        default,
        {"cidrBlock": "10.0.0.0/8", "transitGatewayId": "tgw-01"},
        {"cidrBlock": "10.0.0.0/16", "networkInterfaceId": "eni-01"},
    )


@case(PASS)
def tables_that_edges_do_not_tell_apart(s):
    tables = [s.table("one"), s.table("two")]
    for table, gateway in zip(tables, ("tgw-01", "tgw-02"), strict=True):
        s.route(table.logical_name, table, transitGatewayId=gateway).set(routeTableId=computed(table.id, *tables))


@case(BLOCK)
def twins_beside_a_route_made_otherwise(s):
    unread(s, "native", "Route", s.private_table)
    s.route("again", s.private_table, ANYWHERE, transitGatewayId="tgw-01")
