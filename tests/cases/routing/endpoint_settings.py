from policies.testing.program import Lookup, computed

from ..case import BLOCK, PASS, WARN, cases_of
from ..nodes.reachability import database_tier, tiers_of_a_component
from ..parts import endpoints, other_vpc, vpc_config

case = cases_of("endpoint-settings")
INBOUND_ONLY = "privateDnsOnlyForInboundResolverEndpoint"


def gateway(s, service="s3", name=None, **inputs):
    defaults = {"vpcId": s.vpc.id, "serviceName": f"com.amazonaws.us-west-2.{service}"}
    return s.add("ec2.VpcEndpoint", name or service, **defaults | inputs)


def interface(s, service="sts", name=None, **inputs):
    defaults = {"vpcEndpointType": "Interface", "privateDnsEnabled": True, "subnetIds": [it.id for it in s.private]}
    return gateway(s, service, name, **defaults | inputs)


@case(BLOCK, service=["ec2", "ecr.dkr", "sts"], kind=[None, "Gateway"])
def gateway_for_an_interface_service(s, service, kind):
    """https://github.com/hashicorp/terraform-provider-aws/issues/2697"""
    interface(s, service, vpcEndpointType=kind)


@case(WARN)
def gateway_for_an_unlisted_service(s):
    gateway(s, "sqs")


@case(PASS, service=["s3", "dynamodb", "s3express"])
def gateway_service(s, service):
    gateway(s, service, routeTableIds=[s.private_table.id], privateDnsEnabled=False, subnetIds=[], securityGroupIds=[])


@case(BLOCK, key=["subnetIds", "securityGroupIds", "privateDnsEnabled"])
def interface_setting_on_a_gateway(s, key):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/1178"""
    values = {"subnetIds": [s.private[0].id], "securityGroupIds": ["sg-0f"], "privateDnsEnabled": True}
    gateway(s, **{key: values[key]})


@case(PASS)
def unknown_list_that_turns_out_empty(s):
    gateway(s, subnetIds=computed([], s.igw))


@case(BLOCK)
def tables_on_an_interface(s):
    interface(s, routeTableIds=[s.private_table.id])


@case(WARN)
def two_subnets_in_one_zone(s):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/583. tests/test_reach.py has the update."""
    interface(s, subnetIds=[it.id for it in s.private + s.public])


@case(PASS, kind=["awsx:ec2:Vpc", "acme:index:Network"])
def one_tier_of_a_component(s, kind):
    interface(s, subnetIds=tiers_of_a_component(s, kind, database_tier(s))(s.private))


@case(WARN)
def in_no_subnet(s):
    for service in ("sts", "logs"):
        interface(s, service, subnetIds=None)


@case(PASS)
def subnets_given_with_their_addresses(s):
    interface(s, subnetIds=None, subnetConfigurations=[{"subnetId": s.private[0].id, "ipv4": "10.0.10.9"}])


@case(BLOCK, setting=["enableDnsHostnames", "enableDnsSupport"])
def dns_off_prints_once(s, setting):
    s.vpc.set(**{setting: False})
    vpc_config(s, endpointPrivateAccess=True)
    endpoints(s)
    s.managed()


@case(WARN, first=BLOCK)
def hostnames_left_off(s):
    s.vpc.set(enableDnsHostnames=None)
    interface(s)


@case(PASS)
def hostnames_off_and_no_private_dns(s):
    s.vpc.set(enableDnsHostnames=None)
    interface(s, privateDnsEnabled=None)


@case(BLOCK, rival=["endpoint", "zone", "association"])
def host_name_taken(s, rival):
    """https://github.com/hashicorp/terraform-provider-aws/issues/37783"""
    interface(s, "ecr.api")
    if rival == "endpoint":
        interface(s, "ecr.api", "second")
        return
    vpcs = [{"vpcId": s.vpc.id if rival == "zone" else "vpc-0f"}]
    zone = s.add("route53.Zone", "registry", name="api.ecr.us-west-2.amazonaws.com.", vpcs=vpcs)
    if rival == "association":
        s.add("route53.ZoneAssociation", "registry", zoneId=zone.id, vpcId=s.vpc.id)


@case(PASS)
def host_name_not_taken(s):
    other = other_vpc(s).set(enableDnsHostnames=True)
    interface(s)
    interface(s, name="plain", privateDnsEnabled=False)
    interface(s, "sts-fips")
    interface(s, name="elsewhere", vpcId=other.id, subnetIds=[s.subnet("far", "10.1.0.0/24", vpcId=other.id).id])
    s.add("route53.Zone", "hub", name="sts.us-west-2.amazonaws.com", vpcs=[{"vpcId": "vpc-0f"}])


@case(BLOCK, by=["list", "association"])
def two_gateways_on_one_table(s, by):
    gateway(s, routeTableIds=[s.private_table.id])
    second = gateway(s, name="second", routeTableIds=[s.private_table.id] if by == "list" else None)
    if by == "association":
        s.add("ec2.VpcEndpointRouteTableAssociation", "s3", vpcEndpointId=second.id, routeTableId=s.private_table.id)


@case(BLOCK, first=WARN)
def two_gateways_on_the_same_tables(s):
    for name in ("first", "second"):
        gateway(s, name=name, routeTableIds=[s.private_table.id, s.public_table.id])


@case(PASS, looked_up=[False, True])
def a_gateway_for_each_table(s, looked_up):
    for table in (s.private_table, s.public_table):
        ids = computed([Lookup(table.id)], s.vpc) if looked_up else [table.id]
        gateway(s, name=table.logical_name, routeTableIds=ids)
    gateway(s, "dynamodb", routeTableIds=[s.private_table.id])


@case(PASS, first=BLOCK, options=[None, {INBOUND_ONLY: True}])
def s3_private_dns_with_no_gateway(s, options):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/982"""
    interface(s, "s3", dnsOptions=options)


@case(PASS, first=WARN)
def s3_private_dns_that_races_its_gateway(s):
    gateway(s, name="gateway")
    interface(s, "s3")


@case(PASS, options=[None, {INBOUND_ONLY: False}, {"dnsRecordIpType": "ipv4"}])
def s3_private_dns(s, options):
    interface(s, "s3", dnsOptions=options).after(*([] if options else [gateway(s, name="gateway")]))


@case(PASS, first=WARN)
def service_of_another_region(s):
    gateway(s, serviceName="com.amazonaws.us-east-1.s3")


@case(PASS)
def other_regions_and_owners(s):
    interface(s, serviceName="com.amazonaws.us-east-1.ecr.api", serviceRegion="us-east-1")
    interface(s, name="partner", serviceName="com.amazonaws.vpce.us-west-2.vpce-svc-0123")
    gateway(s, name="lattice", serviceName=None, vpcEndpointType="ServiceNetwork", subnetIds=[s.private[0].id])
