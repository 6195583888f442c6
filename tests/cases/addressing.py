from tools.program import computed
from tools.shop import ANYWHERE, SHAPES

from .case import BLOCK, PASS, WARN, cases_of
from .parts import (
    component,
    default_via,
    dual_stack,
    egress_only,
    fargate,
    inline,
    ipv6_cluster,
    other_vpc,
    private_cluster,
    tcp,
    vpc_config,
)


def secondary(s, cidr, name="more", vpc=None):
    return s.add("ec2.VpcIpv4CidrBlockAssociation", name, vpcId=(vpc or s.vpc).id, cidrBlock=cidr)


case = cases_of("cidr-valid")


@case(
    BLOCK,
    cidr=["10.0.20.5/24", "10.0.20.0/29", "10.0.20.0", "10.0.20.0/255.255.255.0", "2001:db8::/64", "10.0.256.0/24"],
)
def subnet_block(s, cidr):
    s.subnet("odd", cidr)


@case(BLOCK)
def vpc_too_large(s):
    other_vpc(s, "10.0.0.0/8")


@case(BLOCK, cidr=["2001:db8:0:1ff::/80", "fe80::%eth0/64", "10.0.0.0/24"])
def subnet_ipv6_block(s, cidr):
    dual_stack(s)
    s.private[0].set(ipv6CidrBlock=cidr)


@case(BLOCK)
def ipv6_in_an_ipv4_destination(s):
    inline(s, {"cidrBlock": "::/0", "transitGatewayId": "tgw-01"})


@case(BLOCK)
def beside_an_unknown_in_a_rule(s):
    s.add(
        "ec2.SecurityGroup", "web", vpcId=s.vpc.id, ingress=[tcp(443, cidrBlocks=[computed(ANYWHERE, s.vpc), "::/0"])]
    )


@case(BLOCK)
def public_access(s):
    vpc_config(s, publicAccessCidrs=["203.0.113.7"])


@case(BLOCK)
def ipam_step(s):
    s.subnet("pooled", "10.0.20.0/24", vpcId="vpc-0f", ipv6CidrBlock="2001:db8::/62", ipv6IpamPoolId="ipam-pool-01")


@case(WARN, holder=["acl", "list"])
def unconfirmed_check(s, holder):
    if holder == "acl":
        s.add("ec2.NetworkAcl", "acl", vpcId=s.vpc.id, ingress=[{"cidrBlock": "10.0.0.1/16"}])
    else:
        s.add("ec2.ManagedPrefixList", "list", addressFamily="IPv4", entries=[{"cidr": "2001:db8::/32"}])


@case(PASS)
def wide_ipv6_pools_and_ipv6_only(s):
    dual_stack(s)
    s.subnet("wide", None, ipv6CidrBlock="2001:0DB8:0000:0110::/60", ipv6Native=True)
    s.add("ec2.Vpc", "pooled", ipv4IpamPoolId="ipam-pool-01", ipv4NetmaskLength=20)


case = cases_of("cidr-subnet-in-vpc")


@case(BLOCK)
def outside(s):
    s.subnet("pods", "100.64.0.0/18")


@case(BLOCK)
def across_two_blocks(s):
    blocks = [secondary(s, "100.64.0.0/17"), secondary(s, "100.64.128.0/17", "second")]
    s.subnet("pods", "100.64.0.0/16").after(*blocks)


@case(BLOCK)
def vpc_with_no_ipv6(s):
    s.private[0].set(ipv6CidrBlock="2001:db8::/64")


@case(BLOCK, first=PASS)
def outside_a_generated_block(s):
    dual_stack(s)
    s.private[0].set(ipv6CidrBlock="2001:db8:9::/64")


@case(PASS)
def whole_block_or_unseen_vpc(s):
    s.subnet("pods", "100.64.0.0/16", vpcId=secondary(s, "100.64.0.0/16")["vpcId"])
    s.subnet("elsewhere", "192.168.0.0/24", vpcId="vpc-0f")


@case(PASS)
def imported_vpc(s):
    s.vpc.set(cidrBlock=computed("10.0.0.0/16", s.eip)).state["protect"] = True
    s.subnet("pods", "100.64.0.0/18")


case = cases_of("cidr-subnet-overlap")


@case(BLOCK, cidr=["10.0.10.0/24", "10.0.10.128/25"])
def ipv4(s, cidr):
    s.subnet("twin", cidr, zone="c")


@case(BLOCK)
def ipv6(s):
    dual_stack(s)
    s.subnet("twin", "10.0.20.0/24", ipv6CidrBlock="2001:db8:0:0100::/64")


@case(BLOCK)
def in_a_vpc_known_by_id(s):
    for name in ("one", "two"):
        s.subnet(name, "172.31.0.0/24", vpcId="vpc-0f")


@case(PASS)
def adjacent_or_in_another_vpc(s):
    s.subnet("next", "10.0.12.0/24")
    s.subnet("twin", "10.0.10.0/24", vpcId=other_vpc(s, "10.0.0.0/16").id)


case = cases_of("cidr-secondary-block")


@case(BLOCK, cidr=["192.168.0.0/16", "172.16.0.0/16", "198.19.0.0/16", "169.254.0.0/16", "10.0.128.0/17"])
def refused(s, cidr):
    secondary(s, cidr)


@case(BLOCK)
def private_beside_shared_space(s):
    secondary(s, "10.5.0.0/16", vpc=other_vpc(s, "100.64.0.0/16"))


@case(BLOCK)
def two_that_overlap(s):
    secondary(s, "100.64.0.0/16")
    secondary(s, "100.64.0.0/18", "second")


@case(WARN, pair=[("172.16.0.0/16", "172.31.0.0/16"), ("10.1.0.0/16", "10.0.0.0/16")])
def only_documented(s, pair):
    secondary(s, pair[1], vpc=other_vpc(s, pair[0]))


@case(PASS, cidr=["10.1.0.0/16", "100.64.0.0/16", "198.18.0.0/16", "172.32.0.0/16"])
def allowed(s, cidr):
    secondary(s, cidr)


case = cases_of("cidr-association-order")


@case(WARN)
def racing(s):
    secondary(s, "10.41.0.0/16")
    s.subnet("pods", "10.41.64.0/18")


@case(PASS, how=["vpcId", "dependsOn", "indirect"])
def ordered(s, how):
    association = secondary(s, "100.64.0.0/16")
    subnet = s.subnet("pods", "100.64.0.0/18", vpcId=association["vpcId"] if how == "vpcId" else s.vpc.id)
    subnet.after(*{"vpcId": [], "dependsOn": [association], "indirect": [s.table("pods").after(association)]}[how])


case = cases_of("cidr-peering-overlap")


def peer(s, vpc, name="link"):
    return s.add("ec2.VpcPeeringConnection", name, vpcId=s.vpc.id, peerVpcId=vpc.id)


@case(BLOCK)
def primary_blocks(s):
    peer(s, other_vpc(s, "10.0.128.0/17"))


@case(BLOCK)
def shared_pod_range(s):
    other = other_vpc(s)
    secondary(s, "100.64.0.0/16")
    secondary(s, "100.64.0.0/16", "theirs", other)
    peer(s, other)


@case(PASS)
def peer_looked_up_by_the_requester(s):
    s.add("ec2.VpcPeeringConnection", "link", vpcId=s.vpc.id, peerVpcId=computed("vpc-0f", s.vpc))


@case(PASS)
def spokes_that_overlap_each_other(s):
    for name in ("east", "west"):
        peer(s, s.add("ec2.Vpc", name, cidrBlock="10.1.0.0/16"), name)


case = cases_of("cidr-service-range")


@case(
    BLOCK, cidr=["10.0.128.0/20", "172.20.0.0/25", "10.0.0.0/11", "172.20.0.1/16", "8.8.0.0/16", "fd00::/108", "none"]
)
def refused_range(s, cidr):
    s.cluster.set(kubernetesNetworkConfig={"serviceIpv4Cidr": cidr})


@case(WARN)
def overlapping_a_peer(s):
    peer(s, other_vpc(s))
    s.cluster.set(kubernetesNetworkConfig={"serviceIpv4Cidr": "10.1.0.0/16"})


@case(WARN)
def on_an_ipv6_cluster(s):
    ipv6_cluster(s)
    s.cluster.set(kubernetesNetworkConfig={"ipFamily": "ipv6", "serviceIpv4Cidr": "172.20.0.0/16"})


@case(PASS, cidr=["172.16.0.0/12", "100.72.0.0/16"])
def free_range(s, cidr):
    s.cluster.set(kubernetesNetworkConfig={"serviceIpv4Cidr": cidr})


case = cases_of("ipv6-private-subnet-gateway")


def expose(s):
    dual_stack(s)
    return s.route("ipv6", s.private_table, "::/0", gatewayId=s.igw.id)


def tag_private(s, tags):
    for subnet in s.private:
        subnet.set(tags=tags)


@case(BLOCK, tags=[{"kubernetes.io/role/internal-elb": "1"}, {"SubnetType": "Private"}])
def declared_private(s, tags):
    expose(s)
    tag_private(s, tags)


@case(BLOCK)
def inline_routes(s):
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id}, {"ipv6CidrBlock": "::/0", "gatewayId": s.igw.id})


@case(WARN)
def undeclared(s):
    expose(s)
    tag_private(s, {})


@case(PASS)
def public_and_egress_only(s):
    dual_stack(s)
    s.route("public-ipv6", s.public_table, "::/0", gatewayId=s.igw.id)
    s.route("private-ipv6", s.private_table, "::/0", egressOnlyGatewayId=egress_only(s).id)


@case(PASS)
def ipv6_only_public_subnet(s):
    dual_stack(s)
    table = s.table("six")
    s.subnet("six", None, table, ipv6Native=True, ipv6CidrBlock="2001:db8:0:110::/64")
    s.route("six", table, "::/0", gatewayId=s.igw.id)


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


case = cases_of("ipv6-subnet-flags")


@case(BLOCK, flag=["assignIpv6AddressOnCreation", "enableDns64", "ipv6Native"])
def no_block(s, flag):
    s.subnet("odd", None if flag == "ipv6Native" else "10.0.20.0/24", **{flag: True})


@case(BLOCK, extra=[{"cidrBlock": "10.0.20.0/24"}, {"privateDnsHostnameTypeOnLaunch": "ip-name"}])
def ipv6_only_with_ipv4(s, extra):
    dual_stack(s)
    s.subnet("odd", None, ipv6Native=True, ipv6CidrBlock="2001:db8:0:110::/64", **extra)


@case(WARN)
def aaaa_records(s):
    s.private[0].set(enableResourceNameDnsAaaaRecordOnLaunch=True)


@case(PASS)
def block_to_come(s):
    dual_stack(s)
    s.private[0].set(ipv6CidrBlock=computed("2001:db8:0:110::/64", s.vpc))
    s.private[1].set(ipv6CidrBlock=None, ipv6IpamPoolId="ipam-pool-01")


case = cases_of("ipv6-nat64-route")


@case(WARN)
def to_the_internet_gateway(s):
    dual_stack(s)
    s.public[0].set(enableDns64=True)
    s.route("ipv6", s.public_table, "::/0", gatewayId=s.igw.id)


@case(PASS, route=[("64:ff9b::/96", "natGatewayId", "nat-01"), ("::/0", "transitGatewayId", "tgw-01")])
def translated(s, route):
    dual_stack(s)
    s.private[0].set(enableDns64=True)
    s.route("nat64", s.private_table, route[0], **{route[1]: route[2]})


case = cases_of("ipv6-cluster-subnets")


@case(BLOCK)
def ipv4_only_subnets(s):
    s.cluster.set(kubernetesNetworkConfig={"ipFamily": "ipv6"})


@case(BLOCK, first=WARN)
def an_ipv6_only_subnet(s):
    dual_stack(s)
    s.private[0].set(cidrBlock=None, ipv6Native=True)


@case(BLOCK, shape=SHAPES[:-1])
def no_assignment(s, shape):
    ipv6_cluster(s)
    s.private[0].set(assignIpv6AddressOnCreation=False)
    s.nodes(shape, subnets=s.private[:1])


@case(BLOCK)
def nodes_on_an_ipv4_subnet(s):
    ipv6_cluster(s)
    s.managed(subnetIds=[s.subnet("plain", "10.0.20.0/24", s.private_table).id])


@case(PASS)
def control_plane_needs_no_assignment(s):
    ipv6_cluster(s)
    s.private[0].set(assignIpv6AddressOnCreation=False)
    s.managed(subnetIds=[s.private[1].id])


@case(PASS)
def ipv4_cluster_on_dual_stack(s):
    dual_stack(s)
    s.managed()


case = cases_of("ipv6-egress")


@case(WARN, shape=SHAPES[:-1])
def nat_alone(s, shape):
    s.remove(ipv6_cluster(s))
    s.nodes(shape)


@case(PASS, design=["gateway", "endpoints", "transit"])
def served(s, design):
    route = ipv6_cluster(s)
    s.managed()
    if design != "gateway":
        s.remove(route)
        private_cluster(s) if design == "endpoints" else default_via(s, transitGatewayId="tgw-01")
