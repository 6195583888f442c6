from tools.program import computed
from tools.shop import ANYWHERE

from .case import BLOCK, PASS, WARN, cases_of
from .parts import ALL_OUT, default_via, dual_stack, egress_only, firewall, inline, other_vpc, tcp, transit

case = cases_of("route-target-type")


@case(BLOCK)
def nat_in_gateway_id(s):
    default_via(s, gatewayId=s.nat.id)
    s.managed()  # the route works, so the nodes are not reported too


@case(BLOCK)
def inline_nat_in_gateway_id(s):
    inline(s, {"cidrBlock": ANYWHERE, "gatewayId": s.nat.id, "natGatewayId": ""})


@case(BLOCK)
def internet_gateway_in_nat_field(s):
    s.public_route.set(gatewayId=None, natGatewayId=s.igw.id)


@case(BLOCK)
def beside_a_right_route(s):
    inline(
        s,
        {"cidrBlock": ANYWHERE, "gatewayId": s.nat.id},
        {"cidrBlock": "10.8.0.0/16", "transitGatewayId": transit(s).id},
    )


@case(BLOCK, first=WARN)
def sharing_the_field_with_a_gateway(s):
    vpn = s.add("ec2.VpnGateway", "vpn", vpcId=s.vpc.id)
    inline(s, {"cidrBlock": ANYWHERE, "gatewayId": s.nat.id}, {"cidrBlock": "10.8.0.0/16", "gatewayId": vpn.id})


@case(BLOCK)
def in_the_default_table(s):
    routes = [{"ipv6CidrBlock": "::/0", "gatewayId": egress_only(s).id}]
    s.add("ec2.DefaultRouteTable", "default", defaultRouteTableId=s.vpc["defaultRouteTableId"], routes=routes)


@case(BLOCK, target=[{"gatewayId": "tgw-01"}, {"transitGatewayId": "tgw-attach-01"}, {"networkInterfaceId": "i-01"}])
def literal_id(s, target):
    s.route("more", s.private_table, "10.8.0.0/16", **target)


@case(WARN)
def gateway_endpoint_as_target(s):
    s3 = s.add("ec2.VpcEndpoint", "s3", vpcId=s.vpc.id, serviceName="com.amazonaws.us-west-2.s3")
    s.route("more", s.private_table, "52.218.0.0/16", vpcEndpointId=s3.id)


@case(PASS)
def local_route(s):
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id}, {"cidrBlock": "10.0.0.0/16", "gatewayId": "local"})


@case(PASS)
def id_from_an_attachment_or_a_component(s):
    s.igw.set(vpcId=None)
    attachment = s.add("ec2.InternetGatewayAttachment", "igw", vpcId=s.vpc.id, internetGatewayId=s.igw.id)
    s.public_route.set(gatewayId=attachment["internetGatewayId"])
    s.private_route.set(natGatewayId=computed(s.nat.id, s.igw, s.vpc))


case = cases_of("route-single-target")


@case(BLOCK)
def no_target(s):
    inline(s, {"cidrBlock": ANYWHERE, "gatewayId": ""})


@case(BLOCK)
def two_targets(s):
    s.private_route.set(gatewayId=s.igw.id)


@case(BLOCK, destination=[{}, {"cidrBlock": "10.8.0.0/16", "ipv6CidrBlock": "2001:db8::/32"}])
def not_one_destination(s, destination):
    inline(s, {"transitGatewayId": transit(s).id, **destination})


@case(PASS)
def empty_strings_and_unknowns_that_are_nothing(s):
    nothing = computed("", s.vpc)
    inline(
        s,
        {
            "cidrBlock": ANYWHERE,
            "ipv6CidrBlock": nothing,
            "natGatewayId": s.nat.id,
            "gatewayId": nothing,
            "vpcEndpointId": "",
        },
    )


case = cases_of("route-address-family")


@case(BLOCK, to=["::/0", "64:ff9b::/64"])
def ipv6_to_nat(s, to):
    s.route("ipv6", s.private_table, to, natGatewayId=s.nat.id)


@case(BLOCK)
def ipv4_to_egress_only(s):
    default_via(s, egressOnlyGatewayId=egress_only(s).id)


@case(BLOCK)
def ipv6_to_carrier(s):
    s.route("ipv6", s.private_table, "::/0", carrierGatewayId="cagw-01")


@case(BLOCK, target=[{"natGatewayId": "nat-01"}, {"vpcEndpointId": "vpce-01"}])
def ipv6_prefix_list(s, target):
    listed = s.add("ec2.ManagedPrefixList", "partners", addressFamily="IPv6")
    s.add("ec2.Route", "listed", routeTableId=s.private_table.id, destinationPrefixListId=listed.id, **target)


@case(PASS)
def nat64_firewall_and_unknown_list(s):
    s.route("nat64", s.private_table, "64:FF9B:0::/96", natGatewayId=s.nat.id)
    s.route("ipv6", s.private_table, "::/0", vpcEndpointId=firewall(s, s.public[0]))
    s.add(
        "ec2.Route", "listed", routeTableId=s.private_table.id, destinationPrefixListId="pl-01", natGatewayId=s.nat.id
    )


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


case = cases_of("route-inline-conflict")


@case(BLOCK, routes=[[], [{"cidrBlock": "10.8.0.0/16", "transitGatewayId": "tgw-01"}]])
def both_forms(s, routes):
    s.private_table.set(routes=routes)


@case(BLOCK)
def adopted_table_named_by_the_vpc(s):
    s.add("ec2.DefaultRouteTable", "default", defaultRouteTableId=s.vpc["defaultRouteTableId"], routes=[])
    s.route("main", s.private_table, natGatewayId=s.nat.id).set(routeTableId=s.vpc["mainRouteTableId"])


@case(PASS, first=WARN)
def racing_the_adoption(s):
    s.add("ec2.DefaultRouteTable", "default", defaultRouteTableId=s.vpc["defaultRouteTableId"])
    s.route("main", s.private_table, natGatewayId=s.nat.id).set(routeTableId=s.vpc["mainRouteTableId"])


@case(PASS)
def ignored_or_only_recorded(s):
    s.private_table.set(routes=[]).state["ignoreChanges"] = ["routes"]
    s.public_table.recorded["routes"] = [{"cidrBlock": ANYWHERE, "gatewayId": "igw-01"}]


case = cases_of("route-association-duplicate")


@case(BLOCK)
def second_table(s):
    s.add("ec2.RouteTableAssociation", "transit", subnetId=s.private[0].id, routeTableId=s.table("transit").id)


@case(BLOCK)
def subnet_of_an_awsx_vpc(s):
    awsx = s.add("awsx:ec2:Vpc", "network")
    for association in s.associations.values():
        association.under(awsx)
    s.add(
        "ec2.RouteTableAssociation",
        "a-mine",
        subnetId=computed(s.private[0].id, *s.private),
        routeTableId=s.table("mine").id,
    )


@case(BLOCK)
def gateway_twice(s):
    for name in ("one", "two"):
        s.add("ec2.RouteTableAssociation", name, gatewayId=s.igw.id, routeTableId=s.table(name).id)


@case(WARN)
def same_pair(s):
    s.add("ec2.RouteTableAssociation", "twin", subnetId=s.private[0].id, routeTableId=s.private_table.id)


@case(PASS)
def subnets_that_edges_do_not_tell_apart(s):
    for subnet in s.private:
        s.associations[subnet].set(subnetId=computed(subnet.id, *s.private))


case = cases_of("route-cross-vpc")


@case(BLOCK)
def foreign_subnet(s):
    s.subnet("foreign", "10.1.0.0/24", s.private_table, vpcId=other_vpc(s).id)


@case(BLOCK, kind=["InternetGateway", "VpnGateway"])
def foreign_gateway(s, kind):
    s.route("more", s.public_table, "10.8.0.0/16", gatewayId=s.add(f"ec2.{kind}", "foreign", vpcId=other_vpc(s).id).id)


@case(BLOCK)
def foreign_nat_gateway(s):
    s.route("out", s.table("foreign", vpcId=other_vpc(s).id), natGatewayId=s.nat.id)


@case(BLOCK)
def unattached_gateway(s):
    s.public_route.set(gatewayId=s.add("ec2.InternetGateway", "loose").id)


@case(BLOCK)
def foreign_main_table(s):
    s.add("ec2.MainRouteTableAssociation", "main", vpcId=other_vpc(s).id, routeTableId=s.private_table.id)


@case(BLOCK)
def peering_of_two_others(s):
    peering = s.add("ec2.VpcPeeringConnection", "link", vpcId=other_vpc(s).id, peerVpcId="vpc-0f")
    s.route("peer", s.private_table, "10.1.0.0/16", vpcPeeringConnectionId=peering.id)


@case(PASS)
def secondary_block_and_peering(s):
    pods = s.add("ec2.VpcIpv4CidrBlockAssociation", "pods", vpcId=s.vpc.id, cidrBlock="100.64.0.0/16")
    s.subnet("pods", "100.64.0.0/18", s.private_table, vpcId=pods["vpcId"])
    peering = s.add("ec2.VpcPeeringConnection", "link", vpcId=other_vpc(s).id, peerVpcId=s.vpc.id)
    s.route("peer", s.private_table, "10.1.0.0/16", vpcPeeringConnectionId=peering.id)


case = cases_of("route-nat-egress")


@case(BLOCK)
def behind_itself(s):
    s.nat.set(subnetId=s.private[0].id)
    s.managed()  # one cause, one finding


@case(BLOCK)
def cycle_of_two(s):
    table = s.table("middle")
    second = s.add("ec2.NatGateway", "second", subnetId=s.private[0].id)
    s.nat.set(subnetId=s.subnet("middle", "10.0.20.0/24", table).id)
    s.route("middle", table, natGatewayId=second.id)


@case(BLOCK)
def private_gateway_to_the_internet(s):
    s.nat.set(connectivityType="private", allocationId=None)


@case(BLOCK)
def on_the_bare_main_table(s):
    s.nat.set(subnetId=s.subnet("bare", "10.0.20.0/24").id)


@case(BLOCK)
def no_internet_gateway(s):
    s.add("ec2.NatGateway", "lonely", subnetId=s.subnet("foreign", "10.1.0.0/24", vpcId=other_vpc(s).id).id)


@case(WARN)
def serving_on_premises_alone(s):
    table = s.table("middle")
    s.nat.set(subnetId=s.subnet("middle", "10.0.20.0/24", table).id)
    s.route("office", table, "172.16.0.0/12", transitGatewayId=transit(s).id)


@case(WARN)
def loop_through_a_firewall(s):
    table = s.table("middle")
    s.nat.set(subnetId=s.subnet("middle", "10.0.20.0/24", table).id)
    s.route("middle", table, vpcEndpointId=firewall(s, s.private[0]))


@case(WARN)
def nat_instance_with_no_address(s):
    instance = s.add("ec2.Instance", "nat", subnetId=s.public[0].set(mapPublicIpOnLaunch=False).id)
    default_via(s, networkInterfaceId=instance["primaryNetworkInterfaceId"])


@case(PASS, target=["transit", "firewall", "nat"])
def onward_path(s, target):
    table = s.table("middle")
    private = s.add(
        "ec2.NatGateway", "inner", connectivityType="private", subnetId=s.subnet("middle", "10.0.20.0/24", table).id
    )
    default_via(s, natGatewayId=private.id)
    onward = {
        "transit": {"transitGatewayId": "tgw-01"},
        "firewall": {"vpcEndpointId": firewall(s, s.public[0])},
        "nat": {"natGatewayId": s.nat.id},
    }
    s.route("middle", table, **onward[target])
    s.managed()


@case(PASS)
def regional_or_outside(s):
    s.nat.set(subnetId=None, availabilityMode="regional", vpcId=s.vpc.id)
    dual_stack(s)
    outside = s.add("ec2.NatGateway", "outside", subnetId="subnet-0f")
    s.add("ec2.Route", "outside", routeTableId="rtb-0f", destinationCidrBlock=ANYWHERE, natGatewayId=outside.id)


case = cases_of("security-group-inline-conflict")


def _group_with_rule(s, separate, **inline_rules):
    group = s.add("ec2.SecurityGroup", "web", vpcId=s.vpc.id, **inline_rules)
    if separate == "classic":
        s.add(
            "ec2.SecurityGroupRule",
            "https",
            securityGroupId=group.id,
            type="ingress",
            **tcp(443, cidrBlocks=[ANYWHERE]),
        )
    else:
        s.add("vpc.SecurityGroupIngressRule", "https", securityGroupId=group.id, ipProtocol="-1", cidrIpv4=ANYWHERE)
    return group


@case(WARN, separate=["classic", "vpc"])
def same_direction(s, separate):
    _group_with_rule(s, separate, ingress=[])


@case(PASS, separate=["classic", "vpc"])
def other_direction(s, separate):
    _group_with_rule(s, separate, egress=[ALL_OUT])


@case(PASS)
def ignored(s):
    _group_with_rule(s, "vpc", ingress=[]).state["ignoreChanges"] = ["ingress"]
