from policies.testing.program import Lookup, computed
from policies.testing.shop import ANYWHERE, SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    component,
    default_via,
    fargate,
    firewall,
    ipv6_cluster,
    private_cluster,
    transit,
    vpc_config,
    without_nat,
)
from ..unread import CODE, MAKERS, unread
from .reachability import PROXY, UNATTACHED, database_tier, tiers_of_a_component

case = cases_of("node-egress")


def no_public_ips(s):
    for subnet in s.public:
        subnet.set(mapPublicIpOnLaunch=False)


def unknown_user_data(s):
    return f"{s.bootstrap}# {s.cluster['endpoint']}\n"


@case(BLOCK, shape=SHAPES)
def public_subnets_with_no_address(s, shape):
    """https://github.com/oomichi/try-kubernetes/issues/136"""
    no_public_ips(s)
    s.nodes(shape, subnets=s.public)


@case(BLOCK, shape=SHAPES)
def no_default_route(s, shape):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/759"""
    without_nat(s)
    vpc_config(s, endpointPrivateAccess=True)
    s.nodes(shape)


@case(BLOCK)
def left_on_the_main_table(s):
    """https://runbooks.cloud-platform.service.justice.gov.uk/incidents/2024-09-20-eks-subnet-route-table.html"""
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
    without_nat(s)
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
    without_nat(s)
    fargate(s, s.private)


@case(WARN)
def auto_mode_with_no_way_out(s):
    without_nat(s)
    s.cluster.set(
        computeConfig={"enabled": True, "nodePools": ["system"], "nodeRoleArn": "arn:aws:iam::111122223333:role/auto"},
        bootstrapSelfManagedAddons=False,
    )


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


@case(WARN, also=UNATTACHED)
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
    """https://blog.pipetail.io/posts/2020-02-12-eks-private-cluster/"""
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
    """https://github.com/aws/aws-cdk/issues/4876 and https://github.com/aws/aws-cdk/issues/21697"""
    s.nodes(user_data=s.bootstrap + PROXY * (way == "proxy"))
    if way == "transit":
        ids = [subnet.id for subnet in s.private]
        hub = s.add(
            "ec2transitgateway.VpcAttachment", "hub", transitGatewayId=transit(s).id, vpcId=s.vpc.id, subnetIds=ids
        )
        default_via(s, transitGatewayId=hub["transitGatewayId"])
    elif way == "firewall":
        default_via(s, vpcEndpointId=firewall(s, s.public[0]))
    elif way == "instance":
        default_via(
            s,
            networkInterfaceId=s.add("ec2.Instance", "nat", subnetId=s.public[0].id, sourceDestCheck=False)[
                "primaryNetworkInterfaceId"
            ],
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
    without_nat(s)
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


@case(PASS, maker=MAKERS + CODE)
def route_made_otherwise(s, maker):
    s.remove(s.private_route)
    unread(s, maker, "Route", s.private_table)
    s.managed()


@case(BLOCK, maker=["native", "cloudcontrol", "template"])
def something_else_made_otherwise(s, maker):
    without_nat(s)
    unread(s, maker, "RouteTable", s.private_table)
    s.managed()


@case(BLOCK, maker=["template", "url", *CODE])
def route_made_otherwise_in_another_table(s, maker):
    without_nat(s)
    unread(s, maker, "Route", s.public_table)
    s.managed()


@case(BLOCK, maker=CODE)
def code_that_is_only_handed_the_vpc(s, maker):
    without_nat(s)
    s.remove(s.private_table, *(s.associations[subnet] for subnet in s.private))
    unread(s, maker, "Route", s.vpc)
    s.managed()


@case(PASS, maker=MAKERS)
def association_made_otherwise(s, maker):
    s.remove(s.associations[s.private[0]])
    unread(s, maker, "SubnetRouteTableAssociation", s.private[0])
    s.managed()


@case(PASS, maker=MAKERS)
def endpoint_made_otherwise(s, maker):
    s.remove(private_cluster(s)["ec2"])
    unread(s, maker, "VPCEndpoint", s.vpc)
    s.managed()


COMPONENTS = ["awsx:ec2:Vpc", "acme:index:Network"]
FIPS_IMAGE = "BOTTLEROCKET_x86_64_FIPS"


@case(BLOCK, shape=SHAPES)
def vpc_with_no_nat_gateway(s, shape):
    without_nat(s)
    s.nodes(shape)


@case(BLOCK * 2, first=BLOCK)
def cut_off_in_two_ways(s):
    no_public_ips(s)
    without_nat(s)
    s.managed(subnetIds=[s.public[0].id, s.private[0].id])


@case(PASS, also={"route-nat-egress": BLOCK})
def nat_gateway_in_a_private_subnet(s):
    s.nat.set(subnetId=s.private[0].id)
    s.managed()


@case(PASS, kind=COMPONENTS, shape=["managed", "template"])
def private_nodes_beside_a_database_tier(s, kind, shape):
    ids = tiers_of_a_component(s, kind, database_tier(s))(s.private)
    s.nodes(shape).set(**{"subnetIds" if shape == "managed" else "vpcZoneIdentifiers": ids})


@case(PASS)
def fargate_beside_a_database_tier(s):
    ids = tiers_of_a_component(s, "awsx:ec2:Vpc", database_tier(s))(s.private)
    component(s, s.cluster, fargate(s, []).set(subnetIds=ids))


@case(PASS)
def private_nodes_filtered_from_three_tiers(s):
    s.managed(subnetIds=computed([it.id for it in s.private], *s.public, *database_tier(s)))


@case(PASS, kind=COMPONENTS)
def private_nodes_beside_public_subnets_with_no_address(s, kind):
    no_public_ips(s)
    s.managed(subnetIds=tiers_of_a_component(s, kind)(s.private))


@case(BLOCK, first=WARN, kind=COMPONENTS)
def every_private_subnet_of_a_component_cut_off(s, kind):
    without_nat(s)
    s.managed(subnetIds=tiers_of_a_component(s, kind)(s.private))


@case(BLOCK, first=WARN)
def database_subnet_listed_by_hand(s):
    s.managed(subnetIds=[s.private[0].id, database_tier(s)[1].id])


@case(BLOCK, lacking=["ec2", "s3", "dns", "table", "access"])
def private_cluster_that_lacks_a_part(s, lacking):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1546"""
    made = private_cluster(s)
    s.managed()
    made["ec2"].set(privateDnsEnabled=lacking != "dns")
    made["s3"].set(routeTableIds=[(s.public_table if lacking == "table" else s.private_table).id])
    vpc_config(s, endpointPrivateAccess=lacking != "access")
    s.remove(*([made[lacking]] if lacking in made else []))


@case(BLOCK, first=PASS, also={"endpoint-settings": WARN})
def endpoint_in_no_subnet(s):
    private_cluster(s)["ec2"].set(subnetIds=None)
    s.managed()


@case(PASS)
def endpoint_given_its_subnet_separately(s):
    ec2 = private_cluster(s)["ec2"].set(subnetIds=None)
    s.add("ec2.VpcEndpointSubnetAssociation", "ec2", vpcEndpointId=ec2.id, subnetId=s.private[0].id)
    s.managed()


@case(PASS, also={"endpoint-settings": BLOCK})
def endpoint_of_the_wrong_type(s):
    private_cluster(s)["ec2"].set(vpcEndpointType=None)
    s.managed()


def shared_dns(s, how):
    if how == "profile":
        s.add("route53.ProfilesAssociation", "shared", profileId="rp-01", resourceId=s.vpc.id)
    elif how == "resolver":
        s.add("route53.ResolverRuleAssociation", "shared", resolverRuleId="rslvr-rr-01", vpcId=s.vpc.id)
    elif how == "servers":
        options = s.add("ec2.VpcDhcpOptions", "dns", domainNameServers=["10.0.0.53"])
        s.add("ec2.VpcDhcpOptionsAssociation", "dns", vpcId=s.vpc.id, dhcpOptionsId=options.id)
    else:
        zone = s.add("route53.Zone", "ec2", name="ec2.us-west-2.amazonaws.com", vpcs=[{"vpcId": "vpc-0f"}])
        s.add("route53.ZoneAssociation", "ec2", zoneId=zone.id if how == "zone" else "Z0123", vpcId=s.vpc.id)


@case(PASS, how=["zone", "outside", "profile", "resolver", "servers"])
def endpoint_named_by_shared_dns(s, how):
    private_cluster(s)["ec2"].set(privateDnsEnabled=False)
    shared_dns(s, how)
    s.managed()


@case(
    PASS,
    partition=[
        ("cn.com.amazonaws", "cn-north-1", "amazonaws.com.cn"),
        ("gov.ic.c2s", "us-iso-east-1", "c2s.ic.gov"),
        ("eu.amazonaws", "eusc-de-east-1", "amazonaws.eu"),
    ],
)
def endpoint_named_by_a_zone_of_another_partition(s, partition):
    prefix, region, domain = partition
    s.provider.set(region=region)
    for service, endpoint in private_cluster(s).items():
        endpoint.set(serviceName=f"{prefix}.{region}.{service}", privateDnsEnabled=None)
        host = ".".join(reversed(service.split(".")))
        s.add("route53.Zone", service, name=f"{host}.{region}.{domain}", vpcs=[{"vpcId": s.vpc.id}])
    s.managed()


@case(BLOCK, zone=["sts.us-west-2.amazonaws.com", "corp.example"])
def zone_for_another_name(s, zone):
    private_cluster(s)["ec2"].set(privateDnsEnabled=False)
    s.add("route53.Zone", "other", name=zone, vpcs=[{"vpcId": s.vpc.id}])
    s.managed()


@case(WARN)
def zone_of_another_vpc(s):
    private_cluster(s)["ec2"].set(privateDnsEnabled=False)
    s.add("route53.Zone", "ec2", name="ec2.us-west-2.amazonaws.com", vpcs=[{"vpcId": "vpc-0f"}])
    s.managed()


@case(BLOCK)
def zone_with_no_endpoint(s):
    s.remove(private_cluster(s)["ec2"])
    shared_dns(s, "zone")
    s.managed()


@case(WARN, how=["profile", "resolver"])
def shared_dns_with_no_endpoint(s, how):
    s.remove(private_cluster(s)["ec2"])
    shared_dns(s, how)
    s.managed()


def fips_registry(s):
    made = private_cluster(s)
    for part in ("api", "dkr"):
        made[f"ecr.{part}"].set(serviceName=f"com.amazonaws.us-west-2.ecr-fips.{part}")


@case(PASS, image=["fips", "custom"])
def fips_endpoints(s, image):
    fips_registry(s)
    s.managed(amiType=FIPS_IMAGE) if image == "fips" else s.nodes()


@case(WARN)
def fips_endpoints_for_a_standard_image(s):
    fips_registry(s)
    s.managed()


@case(WARN)
def fips_image_with_the_usual_endpoints(s):
    """https://github.com/bottlerocket-os/bottlerocket/issues/4372"""
    private_cluster(s)
    s.managed(amiType=FIPS_IMAGE)


def through_transit(s, subnets, to=ANYWHERE):
    gateway = transit(s)
    ids = [subnet.id for subnet in subnets]
    attachment = s.add(
        "ec2transitgateway.VpcAttachment", "hub", transitGatewayId=gateway.id, vpcId=s.vpc.id, subnetIds=ids
    )
    s.remove(s.nat, s.eip)
    default_via(s, destinationCidrBlock=to, transitGatewayId=gateway.id)
    s.private_route.after(attachment)


@case(BLOCK, to=[ANYWHERE, "10.8.0.0/16"])
def zone_with_no_transit_attachment(s, to):
    through_transit(s, s.private[:1], to)
    s.managed(subnetIds=[s.private[1].id])


@case(BLOCK, first=WARN)
def one_of_two_zones_with_no_transit_attachment(s):
    through_transit(s, s.private[:1])
    s.managed()


@case(PASS, to=[ANYWHERE, "10.8.0.0/16"])
def transit_attachment_in_every_zone(s, to):
    """https://awsgrub.com/blog/centralized-vpc-endpoints-transit-gateway"""
    through_transit(s, s.public, to)
    s.managed()


@case(PASS)
def local_zone_behind_a_transit_gateway(s):
    through_transit(s, s.private)
    s.nodes(subnets=[s.subnet("edge", "10.0.20.0/24", s.private_table, "-lax-1a")])
