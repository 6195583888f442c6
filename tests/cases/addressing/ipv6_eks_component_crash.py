from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    component,
    dual_stack,
    egress_only,
    fargate,
    vpc_config,
)
from .parts import expose

case = cases_of("ipv6-eks-component-crash")


def prefix_route_to_vpn(s):
    vpn = s.add("ec2.VpnGateway", "vpn", vpcId=s.vpc.id)
    s.add("ec2.Route", "office", routeTableId=s.private_table.id, destinationPrefixListId="pl-01", gatewayId=vpn.id)


@case(BLOCK, also={"ipv6-private-subnet-gateway": BLOCK, "fargate-subnets": WARN})
def fargate_on_exposed_subnets(s):
    expose(s)
    component(s, s.cluster, fargate(s, s.private))


@case(BLOCK)
def fargate_given_both_tiers(s):
    prefix_route_to_vpn(s)
    profile = fargate(s, s.private)
    component(s, s.cluster, profile.set(subnetIds=computed(profile.inputs["subnetIds"], *s.public)))


@case(WARN)
def node_group_that_may_look_up(s):
    prefix_route_to_vpn(s)
    component(s, s.nodes(), kind="NodeGroupV2")


@case(BLOCK)
def default_group_with_no_subnet_lists(s):
    prefix_route_to_vpn(s)
    component(s, s.cluster, s.nodes()).set(subnetIds=[subnet.id for subnet in s.private])


@case(PASS)
def no_lookup(s):
    prefix_route_to_vpn(s)
    fargate(s, s.private)
    component(s, s.managed("managed"), kind="ManagedNodeGroup")
    component(s, s.cluster, s.nodes()).set(privateSubnetIds=[subnet.id for subnet in s.private])


@case(PASS)
def safe_routes(s):
    dual_stack(s)
    s.route("public-ipv6", s.public_table, "::/0", gatewayId=s.igw.id)
    s.route("private-ipv6", s.private_table, "::/0", egressOnlyGatewayId=egress_only(s).id)
    vpc_config(s, subnetIds=[subnet.id for subnet in s.public + s.private])
    component(s, s.cluster, fargate(s, s.private))
