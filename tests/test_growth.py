"""Work grows in line with size. It is counted in function calls, which unlike seconds are the same on every run."""

import cProfile
import pstats

import pytest

from policies.testing.engine import play, requests_for
from policies.testing.program import computed
from policies.testing.runner import connect
from policies.testing.shop import Shop, trusting

from .cases.capacity.parts import reserve, targeting
from .cases.parts import endpoints, inline, node_group, other_vpc, tcp, vpc_config


def block(number):
    return f"10.0.{16 + number // 16}.{number % 16 * 16}/28"


def subnets_of_one_group(s, numbers):
    ids = [s.subnet(f"s{n}", block(n), s.private_table, "ab"[n % 2]).id for n in numbers]
    s.managed(subnetIds=ids)
    vpc_config(s, subnetIds=ids)


def inline_routes_to_nat_gateways(s, numbers):
    gateways = {n: s.add("ec2.NatGateway", f"nat{n}", subnetId=s.public[0].id) for n in numbers}
    inline(s, *({"cidrBlock": f"172.16.{n}.0/24", "natGatewayId": gateways[n].id} for n in numbers))


def inline_routes_to_peers(s, numbers):
    peer = other_vpc(s)
    peerings = {n: s.add("ec2.VpcPeeringConnection", f"p{n}", vpcId=s.vpc.id, peerVpcId=peer.id) for n in numbers}
    inline(s, *({"cidrBlock": f"10.1.{n}.0/24", "vpcPeeringConnectionId": peerings[n].id} for n in numbers))


def associations_of_one_subnet(s, numbers):
    for n in numbers:
        s.add("ec2.RouteTableAssociation", f"a{n}", subnetId=s.private[0].id, routeTableId=s.private_table.id)


def pools_with_own_security_groups(s, numbers):
    control = s.add("ec2.SecurityGroup", "control", vpcId=s.vpc.id)
    vpc_config(s, endpointPrivateAccess=True, securityGroupIds=[control.id])
    for n in numbers:
        group = node_group(s, f"g{n}")
        s.nodes(name=f"p{n}", groups=[group.id])
        rule = tcp(443, sourceSecurityGroupId=group.id)
        s.add("ec2.SecurityGroupRule", f"r{n}", securityGroupId=control.id, type="ingress", **rule)


def pools_that_share_a_security_group(s, numbers):
    """Each pool also adds rules to it, as pulumi-eks's node groups do."""
    shared = node_group(s, ingress=None, egress=None)
    vpc_config(s, endpointPrivateAccess=True, securityGroupIds=[shared.id])
    for n in numbers:
        own = node_group(s, f"g{n}", egress=None)
        s.nodes(name=f"p{n}", groups=[shared.id, own.id])
        inbound = tcp(443, sourceSecurityGroupId=computed(own.id, s.cluster))
        s.add("ec2.SecurityGroupRule", f"in{n}", securityGroupId=shared.id, type="ingress", **inbound)
        outbound = tcp(443, cidrBlocks=[f"52.0.{n}.0/24"])
        s.add("ec2.SecurityGroupRule", f"out{n}", securityGroupId=shared.id, type="egress", **outbound)


def pools_behind_one_closed_security_group(s, numbers):
    shared = node_group(s, ingress=None)
    for n in numbers:
        s.nodes(name=f"p{n}", groups=[shared.id])


def pools_that_allow_dns_from_each_other(s, numbers):
    for n in numbers:
        ingress = [{"protocol": "-1", "fromPort": 0, "toPort": 0, "cidrBlocks": ["10.0.0.0/16"]}]
        s.nodes(name=f"p{n}", groups=[node_group(s, f"g{n}", ingress=ingress).id])


def endpoints_with_a_group_of_another_vpc(s, numbers):
    s.vpc.set(enableDnsHostnames=False)
    endpoints(s, [f"service{n}" for n in numbers])
    s.endpoint_group.set(vpcId=other_vpc(s).id)


def equal_rules_of_one_group(s, numbers):
    for n in numbers:
        s.add(
            "ec2.SecurityGroupRule",
            f"r{n}",
            securityGroupId="sg-0f",
            type="ingress",
            **tcp(443, cidrBlocks=["10.0.0.0/8"]),
        )


def pools_with_own_roles(s, numbers):
    for n in numbers:
        role = s.add("iam.Role", f"r{n}", assumeRolePolicy=trusting("ec2.amazonaws.com"))
        profile = s.add("iam.InstanceProfile", f"p{n}", role=role["name"])
        s.add("eks.AccessEntry", f"e{n}", clusterName=s.cluster["name"], principalArn=role["arn"], type="EC2_LINUX")
        s.nodes(name=f"p{n}", iamInstanceProfile={"arn": profile["arn"]})


def pools_with_own_reservations(s, numbers):
    for n in numbers:
        s.nodes("managed", f"p{n}", **targeting(reserve(s, name=f"named{n}").id))
        reserve(s, name=f"open{n}")


def clusters_in_one_vpc(s, numbers):
    for n in numbers:
        s.add("eks.Cluster", f"c{n}", **s.cluster.inputs)
        s.subnet(f"s{n}", block(n), s.private_table)


SHAPES = [
    subnets_of_one_group,
    inline_routes_to_nat_gateways,
    inline_routes_to_peers,
    associations_of_one_subnet,
    pools_with_own_security_groups,
    pools_that_share_a_security_group,
    pools_behind_one_closed_security_group,
    pools_that_allow_dns_from_each_other,
    endpoints_with_a_group_of_another_vpc,
    equal_rules_of_one_group,
    pools_with_own_roles,
    pools_with_own_reservations,
    clusters_in_one_vpc,
]


def calls(shape, size, deployed):
    shop = Shop()
    shape(shop, range(size))
    profile = cProfile.Profile()
    profile.runcall(play, connect(), requests_for(shop.states(deployed=deployed)))
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("deployed", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_further_resource_costs_the_same(shape, deployed):
    calls(shape, 120, deployed)  # fills the caches that outlive a preview
    small, middle, large = (calls(shape, size, deployed) for size in (10, 65, 120))
    assert large - middle < 1.05 * (middle - small)
