"""Where a part seems to be missing: what blocks, what only warns because of a sign, and what is left undecided."""

import json

import pytest

from policies.testing.fake_aws import UNKNOWN
from policies.testing.program import Lookup, computed, encoded
from policies.testing.runner import check, preview
from policies.testing.shop import ANYWHERE, Shop

from .cases.parts import dual_stack, egress_only, endpoints, other_vpc, tcp, vpc_config
from .cases.unread import terraform_module


def findings(shop, deployed, rule="node-egress"):
    return [it for it in preview(shop.states(deployed=deployed)) if it.rule == rule]


def levels(shop, deployed, rule="node-egress"):
    return [it.level for it in findings(shop, deployed, rule)]


def assert_only_warns(shop, deployed, reason, rule="node-egress"):
    [found] = findings(shop, deployed, rule)
    assert found.level == "advisory"
    assert reason in found.message


@pytest.fixture
def cut_off():
    """Nodes in private subnets, in a VPC that has nothing for a default route to lead to."""
    shop = Shop()
    shop.remove(shop.private_route, shop.nat, shop.eip)
    shop.managed()
    return shop


def nat_gateway(s):
    return s.add("ec2.NatGateway", "late", subnetId=s.public[0].id, allocationId="eipalloc-01")


def nat_instance(s):
    return s.add("ec2.Instance", "late", subnetId=s.public[0].id, sourceDestCheck=False)


def nat_interface(s):
    return s.add("ec2.NetworkInterface", "late", subnetId=s.public[0].id, sourceDestCheck=False)


def transit_attachment(s):
    subnets = [subnet.id for subnet in s.private]
    return s.add("ec2transitgateway.VpcAttachment", "late", vpcId=s.vpc.id, subnetIds=subnets, transitGatewayId="tgw-1")


def peering(s):
    return s.add("ec2.VpcPeeringConnection", "late", vpcId=s.vpc.id, peerVpcId="vpc-0f")


def vpn_gateway(s):
    return s.add("ec2.VpnGateway", "late", vpcId=s.vpc.id)


def elastic_ip(s):
    return s.add("ec2.Eip", "late")


SIGNS = [nat_gateway, nat_instance, nat_interface, transit_attachment, peering, vpn_gateway, elastic_ip]


@pytest.mark.parametrize("deployed", [False, True])
def test_a_missing_route_blocks_where_there_is_no_sign(cut_off, deployed):
    assert levels(cut_off, deployed) == ["mandatory"]


@pytest.mark.parametrize("sign", SIGNS)
def test_an_unused_target_warns_until_it_is_deployed(cut_off, sign):
    sign(cut_off)
    assert_only_warns(cut_off, False, '"late" yet, so')
    assert levels(cut_off, True) == ["mandatory"]


def test_a_deployed_gateway_is_a_sign_for_a_new_table_alone(cut_off):
    nat_gateway(cut_off)
    assert_only_warns(cut_off, lambda it: it is not cut_off.private_table, "inside apply()")


def test_a_gateway_that_is_in_use_is_no_sign(cut_off):
    cut_off.route("other", cut_off.table("other"), natGatewayId=nat_gateway(cut_off).id)
    assert levels(cut_off, False) == ["mandatory"]


def test_an_unused_gateway_in_another_vpc_is_no_sign(cut_off):
    foreign = cut_off.subnet("foreign", "10.1.0.0/24", vpcId=other_vpc(cut_off).id)
    cut_off.add("ec2.NatGateway", "foreign", subnetId=foreign.id, connectivityType="private")
    assert levels(cut_off, False) == ["mandatory"]


def test_an_unused_gateway_is_no_sign_for_the_table_of_its_own_subnet(cut_off):
    nat_gateway(cut_off).set(subnetId=cut_off.private[0].id)
    assert levels(cut_off, False) == ["mandatory"]


def test_an_egress_only_gateway_is_no_sign_of_an_ipv4_route():
    shop = Shop()
    shop.nat.set(subnetId=shop.subnet("bare", "10.0.20.0/24").id)
    egress_only(shop)
    assert levels(shop, False, "route-nat-egress") == ["mandatory"]


def test_each_end_of_a_peering_connection_needs_routes(cut_off):
    other = other_vpc(cut_off)
    link = peering(cut_off).set(peerVpcId=other.id)
    cut_off.route("back", cut_off.table("back", vpcId=other.id), "10.0.0.0/16", vpcPeeringConnectionId=link.id)
    assert_only_warns(cut_off, False, "inside apply()")


def test_an_unused_internet_gateway_is_a_sign_unless_awsx_made_it():
    shop = Shop()
    shop.remove(shop.public_route)
    assert_only_warns(shop, False, 'internet gateway "igw"', "route-nat-egress")
    assert levels(shop, True, "route-nat-egress") == ["mandatory"]
    shop.igw.under(shop.add("awsx:ec2:Vpc", "network"))
    assert levels(shop, False, "route-nat-egress") == ["mandatory"]


def test_an_unused_table_is_a_sign_of_associations():
    shop = Shop()
    shop.remove(*(shop.associations[subnet] for subnet in shop.private))
    shop.managed()
    assert_only_warns(shop, False, 'route table "private" yet, so its associations')
    assert levels(shop, True) == ["mandatory"]


def test_an_unused_nat_gateway_is_a_sign_of_whole_tables():
    shop = Shop()
    shop.remove(shop.private_route, shop.private_table, *(shop.associations[subnet] for subnet in shop.private))
    shop.managed()
    assert_only_warns(shop, False, "route tables and their associations")


def test_a_gateway_endpoint_with_no_tables_is_a_sign_of_associations(cut_off):
    vpc_config(cut_off, endpointPrivateAccess=True)
    endpoints(cut_off)["s3"].set(routeTableIds=None)
    assert_only_warns(cut_off, False, 'VpcEndpoint "s3" yet')
    assert levels(cut_off, True) == ["mandatory"]


@pytest.mark.parametrize(("port", "level"), [(443, "advisory"), (5432, "mandatory")])
def test_an_unused_https_group_is_a_sign_of_endpoints(cut_off, port, level):
    vpc_config(cut_off, endpointPrivateAccess=True)
    cut_off.add("ec2.SecurityGroup", "late", vpcId=cut_off.vpc.id, ingress=[tcp(port, cidrBlocks=["10.0.0.0/16"])])
    assert levels(cut_off, False) == [level]


def test_an_unused_acl_is_a_sign_of_associations():
    shop = Shop()
    shop.add("ec2.DefaultNetworkAcl", "closed", defaultNetworkAclId=shop.vpc["defaultNetworkAclId"])
    shop.managed()
    assert set(levels(shop, False, "node-network-acl")) == {"mandatory"}
    shop.add("ec2.NetworkAcl", "late", vpcId=shop.vpc.id)
    assert set(levels(shop, False, "node-network-acl")) == {"advisory"}


SCRIPT = "#!/bin/sh\naws ec2 replace-route --route-table-id $(find-table)\n"
POLICY = json.dumps({"Statement": [{"Effect": "Allow", "Action": ["ec2:CreateRoute"], "Resource": "*"}]})


@pytest.mark.parametrize("deployed", [False, True])
@pytest.mark.parametrize(
    ("token", "inputs"),
    [
        ("ec2.LaunchTemplate", {"userData": encoded(SCRIPT)}),
        ("ec2.LaunchConfiguration", {"userData": SCRIPT}),
        ("command:local:Command", {"create": SCRIPT}),
        ("iam.Policy", {"policy": POLICY}),
        ("iam.Role", {"inlinePolicies": [{"name": "nat", "policy": POLICY}]}),
    ],
)
def test_code_that_writes_routes_is_a_sign(cut_off, token, inputs, deployed):
    cut_off.add(token, "writer", **inputs)
    assert_only_warns(cut_off, deployed, '"writer" names CreateRoute')


def test_the_right_to_create_a_table_is_no_sign(cut_off):
    cut_off.add("iam.Policy", "other", policy=POLICY.replace("CreateRoute", "CreateRouteTable"))
    assert levels(cut_off, True) == ["mandatory"]


def test_a_table_that_is_looked_up_by_its_vpc_may_be_one_that_a_component_made():
    shop = Shop()
    shop.private_table.under(shop.add("acme:index:Network", "network"))
    shop.private_route.set(routeTableId=computed(Lookup(shop.private_table.id), shop.vpc))
    shop.managed()
    assert_only_warns(shop, False, "may be looked up")
    assert levels(shop, True) == []


@pytest.mark.parametrize("deployed", [False, True])
@pytest.mark.parametrize("shape", ["route", "no children", "script", "looked up"])
def test_a_terraform_module_may_write_the_route(cut_off, shape, deployed):
    table = cut_off.private_table
    route = {"aws_route": {"route_table_id": table.id, "destination_cidr_block": ANYWHERE}}
    children = {"no children": {}, "script": {"aws_launch_template": {}}}.get(shape, route)
    terraform_module(cut_off, cut_off.vpc if shape == "looked up" else table, **children)
    assert levels(cut_off, deployed) == []
    assert any('Module "egress"' in it.reason for it in check(cut_off.states(deployed=deployed)).undecided)


@pytest.mark.parametrize("deployed", [False, True])
@pytest.mark.parametrize("shape", ["no route", "another table"])
def test_a_terraform_module_that_does_not_write_the_route(cut_off, shape, deployed):
    if shape == "no route":
        terraform_module(cut_off, cut_off.private_table, aws_s3_bucket={"bucket": "logs"})
    else:
        terraform_module(cut_off, cut_off.public_table, aws_route={"route_table_id": cut_off.public_table.id})
    assert levels(cut_off, deployed) == ["mandatory"]


@pytest.mark.parametrize("deployed", [False, True])
def test_a_terraform_module_may_make_the_endpoints(cut_off, deployed):
    vpc_config(cut_off, endpointPrivateAccess=True)
    terraform_module(cut_off, cut_off.vpc, aws_vpc_endpoint={"vpc_id": cut_off.vpc.id})
    assert levels(cut_off, deployed) == []


def test_a_missing_endpoint_warns_in_a_protected_vpc(cut_off):
    vpc_config(cut_off, endpointPrivateAccess=True)
    cut_off.remove(endpoints(cut_off)["ec2"])
    cut_off.vpc.state["protect"] = True
    assert levels(cut_off, False) == ["mandatory"]
    assert_only_warns(cut_off, True, "has protect")


def test_protect_does_not_excuse_what_an_import_cannot_explain():
    shop = Shop()
    shop.vpc.state["protect"] = True
    shop.nat.set(subnetId=shop.private[0].id)
    assert levels(shop, True, "route-nat-egress") == ["mandatory"]


def test_a_vpc_that_is_known_to_be_imported_is_undecided():
    shop = Shop()
    shop.vpc.state["importID"] = "vpc-01"
    shop.subnet("pods", "100.64.0.0/18")
    result = check(shop.states(deployed=True))
    assert result.findings == []
    assert any("made outside Pulumi" in it.reason for it in result.undecided)


@pytest.mark.parametrize("assigns_ipv6", [False, True])
def test_the_unknown_ipv6_block_of_an_awsx_subnet_leaves_nothing_undecided(assigns_ipv6):
    shop = Shop()
    if assigns_ipv6:
        dual_stack(shop)
    states = shop.states(deployed=False)
    text = json.dumps(states).replace("::aws:ec2/subnet:", "::awsx:ec2:Vpc$aws:ec2/vpc:Vpc$aws:ec2/subnet:")
    states = json.loads(text)
    for state in states:
        if state["type"].endswith(":Subnet"):
            state["inputs"] |= {"ipv6CidrBlock": UNKNOWN, "assignIpv6AddressOnCreation": assigns_ipv6}
    result = check(states)
    assert (result.findings, result.undecided) == ([], [])
