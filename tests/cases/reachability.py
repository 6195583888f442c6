from tools.program import Lookup, computed
from tools.shop import ANYWHERE, SELF_MANAGED, SHAPES

from .case import BLOCK, PASS, WARN, cases_of
from .parts import (
    ALL_OUT,
    component,
    default_via,
    endpoints,
    fargate,
    firewall,
    ipv6_cluster,
    node_group,
    private_cluster,
    tcp,
    transit,
    vpc_config,
)

PROXY = "export HTTPS_PROXY=http://proxy.internal:3128\n"


def no_public_ips(s):
    for subnet in s.public:
        subnet.set(mapPublicIpOnLaunch=False)


def unknown_user_data(s):
    return f"{s.bootstrap}# {s.cluster['endpoint']}\n"


case = cases_of("node-egress")


@case(BLOCK, shape=SHAPES)
def public_subnets_with_no_address(s, shape):
    no_public_ips(s)
    s.nodes(shape, subnets=s.public)


@case(BLOCK, shape=SHAPES)
def no_default_route(s, shape):
    s.remove(s.private_route)
    vpc_config(s, endpointPrivateAccess=True)
    s.nodes(shape)


@case(BLOCK)
def left_on_the_main_table(s):
    s.managed(subnetIds=[s.subnet("bare", "10.0.20.0/24").id])


@case(BLOCK, interfaces=[[{"associatePublicIpAddress": "false"}], [{"deviceIndex": 0}, {"deviceIndex": 1}]])
def template_withholds_the_address(s, interfaces):
    s.nodes(subnets=s.public, user_data=unknown_user_data(s), networkInterfaces=interfaces)


@case(BLOCK, first=WARN)
def good_and_bad_subnets(s):
    no_public_ips(s)
    s.managed(subnetIds=[s.public[0].id, s.private[0].id])


@case(BLOCK)
def subnets_taken_from_the_cluster(s):
    s.remove(s.private_route)
    s.managed(subnetIds=[s.cluster["vpcConfig.subnetIds.0"]])


@case(BLOCK, lacking=["ec2", "ecr.dkr", "s3", "dns", "table", "access"])
def incomplete_endpoints(s, lacking):
    made = private_cluster(s)
    s.managed()
    if lacking in made:
        s.remove(made[lacking])
    made["ec2"].set(privateDnsEnabled=lacking != "dns")
    made["s3"].set(routeTableIds=[(s.public_table if lacking == "table" else s.private_table).id])
    vpc_config(s, endpointPrivateAccess=lacking != "access")


@case(BLOCK)
def fargate_with_no_way_out(s):
    s.remove(s.private_route)
    fargate(s, s.private)


@case(WARN)
def auto_mode_with_no_way_out(s):
    s.remove(s.private_route)
    s.cluster.set(computeConfig={"enabled": True, "nodePools": ["system"]})


@case(PASS)
def fargate_needs_no_ec2_endpoint(s):
    s.remove(private_cluster(s)["ec2"])
    fargate(s, s.private)


@case(PASS)
def table_looked_up_by_its_subnet(s):
    s.private_route.set(routeTableId=computed(Lookup(s.private_table.id), s.vpc, s.private[0]))
    s.managed()


@case(PASS)
def tables_looked_up_in_an_awsx_vpc(s):
    s.vpc.under(s.add("awsx:ec2:Vpc", "network"))
    for route, table in ((s.private_route, s.private_table), (s.public_route, s.public_table)):
        route.set(routeTableId=computed(Lookup(table.id), s.vpc))
    s.managed()


@case(PASS, is_adopted=[False, True])
def gateway_endpoint_on_tables_looked_up(s, is_adopted):
    if is_adopted:
        s.add("ec2.DefaultRouteTable", "main", defaultRouteTableId=s.vpc["defaultRouteTableId"])
    private_cluster(s)["s3"].set(routeTableIds=computed([Lookup(s.private_table.id)], s.vpc))
    s.managed()


@case(BLOCK, first=PASS)
def gateway_endpoint_on_the_main_table(s):
    private_cluster(s)["s3"].set(routeTableIds=[s.vpc["mainRouteTableId"]])
    s.managed()


@case(PASS)
def routes_from_a_route_server(s):
    s.remove(s.private_route)
    s.add("vpc.RouteServerPropagation", "learnt", routeServerId="rs-01", routeTableId=s.private_table.id)
    s.managed()


@case(WARN, lifted=["template", "endpoint"])
def unconfirmed_for_a_managed_group(s, lifted):
    no_public_ips(s)
    vpc_config(s, endpointPrivateAccess=lifted == "endpoint")
    s.nodes(
        "managed",
        subnets=s.public,
        networkInterfaces=[{"associatePublicIpAddress": "true"}] if lifted == "template" else None,
    )


@case(WARN)
def dead_end_behind_a_transit_gateway(s):
    gateway, landing = transit(s), s.subnet("landing", "10.0.20.0/24")
    attachment = s.add("ec2transitgateway.VpcAttachment", "out", transitGatewayId=gateway.id, subnetIds=[landing.id])
    s.add("ec2transitgateway.Route", "out", destinationCidrBlock=ANYWHERE, transitGatewayAttachmentId=attachment.id)
    default_via(s, transitGatewayId=gateway.id)
    s.managed()


@case(PASS, first=WARN)
def proxy_in_unknown_user_data(s):
    s.remove(s.private_route)
    s.add("ec2.Instance", "squid", subnetId=s.public[0].id)
    s.nodes(user_data=unknown_user_data(s) + PROXY)


@case(PASS, dns=["resource", "zone"])
def endpoints_put_together_from_separate_resources(s, dns):
    made = private_cluster(s)
    s.managed()
    ec2, s3 = made["ec2"].set(privateDnsEnabled=None, securityGroupIds=None), made["s3"].set(routeTableIds=None)
    s.add("ec2.VpcEndpointRouteTableAssociation", "s3", vpcEndpointId=s3.id, routeTableId=s.private_table.id)
    s.add("ec2.SecurityGroupAssociation", "ec2", vpcEndpointId=ec2.id, securityGroupId=s.endpoint_group.id)
    if dns == "zone":
        s.add("route53.Zone", "ec2", name="ec2.us-west-2.amazonaws.com")
    else:
        s.add("vpc.EndpointPrivateDns", "ec2", vpcEndpointId=ec2.id, privateDnsEnabled=True)


@case(PASS, shape=SHAPES)
def private_with_endpoints(s, shape):
    private_cluster(s)
    s.nodes(shape)


@case(
    PASS,
    way=[
        "transit",
        "firewall",
        "instance",
        "vpn",
        "peering",
        "propagation",
        "proxy",
        "ipv6",
        "main",
        "halves",
    ],
)
def other_ways_out(s, way):
    s.nodes(user_data=s.bootstrap + PROXY * (way == "proxy"))
    if way == "transit":
        default_via(s, transitGatewayId=transit(s).id)
    elif way == "firewall":
        default_via(s, vpcEndpointId=firewall(s, s.public[0]))
    elif way == "instance":
        default_via(
            s, networkInterfaceId=s.add("ec2.Instance", "nat", subnetId=s.public[0].id)["primaryNetworkInterfaceId"]
        )
    elif way == "vpn":
        default_via(s, gatewayId="vgw-01")
    elif way == "peering":
        default_via(s, destinationCidrBlock="10.8.0.0/16", vpcPeeringConnectionId="pcx-01")
    elif way == "main":
        s.remove(*(s.associations[subnet] for subnet in s.private))
        s.add("ec2.MainRouteTableAssociation", "main", vpcId=s.vpc.id, routeTableId=s.private_table.id)
    elif way == "halves":
        s.private_route.set(destinationCidrBlock="0.0.0.0/1")
        s.route("upper", s.private_table, "128.0.0.0/1", natGatewayId=s.nat.id)
    else:
        s.remove(s.private_route)
        s.private_table.set(propagatingVgws=["vgw-01"] if way == "propagation" else None)
        if way == "ipv6":
            ipv6_cluster(s)


@case(PASS, first=BLOCK)
def route_that_a_refresh_recorded(s):
    s.remove(s.private_route)
    s.private_table.recorded["routes"] = [{"cidrBlock": ANYWHERE, "natGatewayId": "nat-01"}]
    s.managed()


@case(PASS, how=["template", "configuration", "instance", "eip"])
def own_public_address(s, how):
    no_public_ips(s)
    if how == "template":
        s.nodes(subnets=s.public, networkInterfaces=[{"associatePublicIpAddress": "true"}])
    elif how == "eip":
        s.add("ec2.Eip", "node", instance=s.nodes("instance", subnets=s.public).id)
    else:
        s.nodes(how, subnets=s.public, associatePublicIpAddress=True)


@case(PASS, shape=["template", "cloudformation"])
def pulumi_eks_picks_the_private_tier(s, shape):
    no_public_ips(s)
    pool = s.nodes(shape)
    key = "vpcZoneIdentifiers" if shape == "template" else "templateBody"
    component(s, s.cluster, pool.set(**{key: computed(pool.inputs[key], *s.public)}))


@case(PASS)
def subnets_outside_the_stack(s):
    s.cluster.set(vpcConfig={"subnetIds": ["subnet-0e", "subnet-0f"]})
    s.managed(subnetIds=["subnet-0e"])


case = cases_of("node-security-groups")


@case(BLOCK, shape=SHAPES)
def no_egress_rule(s, shape):
    s.nodes(shape, groups=[node_group(s, egress=None).id])


@case(BLOCK, shape=SHAPES)
def closed_private_endpoint(s, shape):
    vpc_config(s, endpointPrivateAccess=True)
    s.nodes(shape, groups=[node_group(s).id])


@case(BLOCK)
def closed_vpc_endpoint(s):
    endpoints(s, ["ec2"])
    s.endpoint_group.set(ingress=[tcp(443, cidrBlocks=["10.0.0.0/24"])])
    s.managed()


@case(WARN)
def endpoint_on_the_default_group(s):
    endpoints(s, ["ec2"])["ec2"].set(securityGroupIds=None)
    s.managed()


@case(WARN, shape=["managed", "template"])
def closed_to_the_cluster(s, shape):
    group = node_group(s, ingress=None)
    s.nodes(shape, vpcSecurityGroupIds=None, networkInterfaces=[{"securityGroups": [group.id]}])


@case(WARN)
def private_egress_only(s):
    s.nodes(groups=[node_group(s, egress=[tcp(443, cidrBlocks=["10.0.0.0/16"])]).id])


@case(WARN)
def ipv4_egress_in_an_ipv6_cluster(s):
    ipv6_cluster(s)
    s.nodes(groups=[node_group(s).id])


@case(PASS, spelling=["classic", "vpc", "block", "listed"])
def admitted(s, spelling):
    group, control = node_group(s, egress=None), s.add("ec2.SecurityGroup", "control", vpcId=s.vpc.id)
    vpc_config(s, endpointPrivateAccess=True, securityGroupIds=[control.id])
    s.nodes(groups=[group.id])
    if spelling == "vpc":
        s.add("vpc.SecurityGroupEgressRule", "out", securityGroupId=group.id, ipProtocol="-1", cidrIpv4=ANYWHERE)
        s.add(
            "vpc.SecurityGroupIngressRule",
            "in",
            securityGroupId=control.id,
            ipProtocol="6",
            fromPort=443,
            toPort=443,
            referencedSecurityGroupId=group.id,
        )
        return
    s.add("ec2.SecurityGroupRule", "out", securityGroupId=group.id, type="egress", **ALL_OUT)
    peer = {
        "classic": {"sourceSecurityGroupId": group.id},
        "block": {"cidrBlocks": [s.vpc["cidrBlock"]]},
        "listed": {"prefixListIds": ["pl-01"]},
    }
    s.add("ec2.SecurityGroupRule", "in", securityGroupId=control.id, type="ingress", **tcp(443, **peer[spelling]))


@case(PASS)
def group_attached_after_the_launch(s):
    instance = s.nodes("instance", groups=[node_group(s, egress=None).id])
    s.add(
        "ec2.NetworkInterfaceSecurityGroupAttachment",
        "cluster",
        networkInterfaceId=instance["primaryNetworkInterfaceId"],
        securityGroupId=s.cluster_group,
    )


@case(PASS)
def primary_interface_listed_last(s):
    interfaces = [
        {"deviceIndex": 1, "securityGroups": [node_group(s, egress=None).id]},
        {"deviceIndex": 0, "securityGroups": [s.cluster_group]},
    ]
    s.nodes(vpcSecurityGroupIds=None, networkInterfaces=interfaces)


@case(PASS)
def proxy_or_a_group_outside(s):
    s.nodes(groups=[node_group(s, egress=[tcp(3128, cidrBlocks=["10.0.0.0/16"])]).id], user_data=s.bootstrap + PROXY)
    s.nodes(name="outside", groups=["sg-0f"])


case = cases_of("node-network-acl")


def entry(number, low, high, cidr=ANYWHERE, action="allow"):
    return {"ruleNo": number, "protocol": "tcp", "fromPort": low, "toPort": high, "cidrBlock": cidr, "action": action}


HTTPS, REPLIES, EVERYTHING = entry(100, 443, 443), entry(100, 32768, 61000), entry(900, 0, 65535)


def acl(s, subnets, ingress, egress):
    return s.add(
        "ec2.NetworkAcl", "filter", vpcId=s.vpc.id, subnetIds=[it.id for it in subnets], ingress=ingress, egress=egress
    )


@case(BLOCK, shape=SHAPES)
def no_replies(s, shape):
    network_acl = acl(s, [], [HTTPS], [HTTPS])
    for subnet in s.private:
        s.add("ec2.NetworkAclAssociation", subnet.logical_name, subnetId=subnet.id, networkAclId=network_acl.id)
    s.nodes(shape)


@case(BLOCK)
def lower_number_denies(s):
    network_acl = acl(s, s.private[:1], [EVERYTHING], None)
    for number, action in ((200, "allow"), (100, "deny")):
        s.add(
            "ec2.NetworkAclRule",
            action,
            networkAclId=network_acl.id,
            egress=True,
            ruleNumber=number,
            ruleAction=action,
            protocol="-1",
            cidrBlock=ANYWHERE,
        )
    s.managed(subnetIds=[s.private[0].id])


@case(BLOCK)
def adopted_default_with_no_rules(s):
    s.add("ec2.DefaultNetworkAcl", "default", defaultNetworkAclId=s.vpc["defaultNetworkAclId"])
    s.managed()


@case(BLOCK)
def on_the_nat_subnet(s):
    acl(s, s.public[:1], [HTTPS], [EVERYTHING])
    s.managed()


@case(BLOCK)
def linux_with_windows_ports(s):
    acl(s, s.private[:1], [entry(100, 49152, 65535)], [HTTPS])
    s.managed(subnetIds=[s.private[0].id])


@case(WARN)
def some_reply_ports_closed(s):
    acl(s, s.private[:1], [entry(100, 36000, 65535)], [HTTPS])
    s.managed(subnetIds=[s.private[0].id])


@case(BLOCK)
def nat_subnet_with_linux_ports(s):
    acl(s, s.public[:1], [HTTPS, entry(200, 32768, 61000)], [EVERYTHING])
    s.managed()


@case(WARN, private=[True, False])
def between_the_cluster_subnets(s, private):
    vpc_config(s, endpointPrivateAccess=private)
    rules = [entry(10, 0, 65535, "10.0.11.0/24", "deny"), EVERYTHING]
    acl(s, s.private[:1], rules, rules)
    s.managed(subnetIds=[s.private[0].id])


@case(PASS, ingress=[[REPLIES], [entry(10, 40000, 40000, action="deny"), EVERYTHING]])
def enough(s, ingress):
    acl(s, s.private[:1], ingress, [HTTPS])
    s.managed()


@case(PASS)
def windows_ports(s):
    acl(s, s.private[:1], [entry(100, 49152, 65535)], [HTTPS])
    s.managed(amiType="WINDOWS_CORE_2022_x86_64")


@case(PASS, design=["endpoints", "proxy"])
def vpc_only(s, design):
    inside = [entry(100, 0, 65535, "10.0.0.0/16")]
    acl(s, s.private[:1], inside, inside)
    if design == "endpoints":
        private_cluster(s)
    s.nodes(user_data=s.bootstrap + PROXY * (design == "proxy"))


case = cases_of("node-endpoint-access")


@case(WARN, shape=["managed", *SELF_MANAGED[:1]], cidr=["203.0.113.0/24", "10.0.0.0/16"])
def not_listed(s, shape, cidr):
    vpc_config(s, publicAccessCidrs=[cidr])
    s.nodes(shape)


@case(PASS, first=WARN)
def nat_address_in_a_listed_range(s):
    vpc_config(s, publicAccessCidrs=["198.51.100.0/24"])
    s.managed()


@case(PASS, how=["private", "open", "computed"])
def admitted_by_the_list(s, how):
    cidrs = {"private": "203.0.113.0/24", "open": ANYWHERE, "computed": f"{s.eip['publicIp']}/32"}
    vpc_config(s, publicAccessCidrs=[cidrs[how]], endpointPrivateAccess=how == "private")
    s.managed()


case = cases_of("node-dns")


@case(BLOCK, shape=SHAPES)
def support_off(s, shape):
    s.vpc.set(enableDnsSupport=False)
    s.nodes(shape)
    s.managed("second")


@case(WARN)
def hostnames_off_with_a_private_endpoint(s):
    s.vpc.set(enableDnsHostnames=None)
    vpc_config(s, endpointPrivateAccess=True)


@case(PASS)
def hostnames_off(s):
    s.vpc.set(enableDnsHostnames=None)
    s.managed()


@case(PASS)
def own_servers(s):
    s.vpc.set(enableDnsSupport=False)
    options = s.add("ec2.VpcDhcpOptions", "dns", domainNameServers=["10.0.0.53"], domainName="corp.example")
    s.add("ec2.VpcDhcpOptionsAssociation", "dns", vpcId=s.vpc.id, dhcpOptionsId=options.id)
    s.managed()
