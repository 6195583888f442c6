from policies.testing.program import computed
from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    inline,
    other_vpc,
)
from ..unread import unread
from .parts import added_later, attached, nat_gateway

case = cases_of("route-duplicate-destination")


@case(BLOCK)
def other_kind_of_target(s):
    s.route("again", s.private_table, transitGatewayId=attached(s))


@case(BLOCK)
def second_nat_gateway(s):
    second = nat_gateway(s, "nat-b", s.public[1])
    s.route("again", s.private_table, natGatewayId=second.id)


@case(BLOCK)
def other_spelling(s):
    inline(
        s,
        {"ipv6CidrBlock": "::/0", "egressOnlyGatewayId": "eigw-01"},
        {"ipv6CidrBlock": "::0/0", "transitGatewayId": attached(s)},
    )


@case(BLOCK, first=WARN)
def two_inline_nat_gateways(s):
    second = nat_gateway(s, "nat-b", s.public[1])
    inline(s, *({"cidrBlock": ANYWHERE, "natGatewayId": gateway.id} for gateway in (s.nat, second)))


@case(WARN)
def same_target(s):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/488"""
    s.route("again", s.private_table, natGatewayId=s.nat.id)


@case(PASS)
def identical_nested_and_local(s):
    default = {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id}
    inline(
        s,
        default,
        default,
        {"cidrBlock": "10.0.0.0/8", "transitGatewayId": attached(s)},
        {"cidrBlock": "10.0.0.0/16", "gatewayId": "local"},
        {"cidrBlock": "10.0.0.0/24", "networkInterfaceId": "eni-01"},
    )


@case(PASS)
def tables_that_edges_do_not_tell_apart(s):
    tables = [s.table("one"), s.table("two")]
    for table, gateway in zip(tables, ("tgw-01", "tgw-02"), strict=True):
        s.route(table.logical_name, table, transitGatewayId=attached(s, gateway)).set(
            routeTableId=computed(table.id, *tables)
        )


@case(BLOCK)
def twins_beside_a_route_made_otherwise(s):
    unread(s, "native", "Route", s.private_table)
    s.route("again", s.private_table, ANYWHERE, transitGatewayId=attached(s))


@case(BLOCK)
def beside_a_deployed_route(s):
    added_later(s.route("again", s.private_table, natGatewayId=nat_gateway(s, "nat-b", s.public[1]).id))


@case(PASS, first=WARN, form=["inline", "resource"])
def retargeted_local_route(s, form):
    """https://github.com/hashicorp/terraform-provider-aws/issues/34674"""
    if form == "inline":
        s.table("inspected", routes=[{"cidrBlock": "10.0.0.0/16", "networkInterfaceId": "eni-01"}])
    else:
        s.route("inspected", s.public_table, "10.0.0.0/16", vpcEndpointId="vpce-01")


@case(BLOCK, to=["10.0.0.0/16", "10.0.128.0/20"])
def own_range_to_a_peer(s, to):
    """https://github.com/hashicorp/terraform/issues/26018"""
    peering = s.add("ec2.VpcPeeringConnection", "link", vpcId=s.vpc.id, peerVpcId=other_vpc(s).id)
    s.route("peer", s.private_table, to, vpcPeeringConnectionId=peering.id)
