from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import dual_stack, other_vpc, transit
from .parts import added_later, attachment, nat_gateway

case = cases_of("gateway-settings")


@case(BLOCK, key=["subnetId", "allocationId"])
def zonal_without(s, key):
    s.nat.set(**{key: None})


@case(BLOCK, key=["subnetId", "allocationId"])
def regional_with(s, key):
    s.nat.set(
        availabilityMode="regional", vpcId=s.vpc.id, **{"subnetId": None, "allocationId": None, key: s.nat.inputs[key]}
    )


@case(BLOCK)
def regional_with_no_vpc(s):
    s.nat.set(availabilityMode="regional", subnetId=None, allocationId=None)


@case(BLOCK, how=["resource", "literal", "secondary"])
def shared_address(s, how):
    """https://github.com/gardener/gardener-extension-provider-aws/issues/429"""
    address = "eipalloc-01" if how == "literal" else s.eip.id
    s.nat.set(allocationId=address)
    second = nat_gateway(s, "second", s.public[1])
    second.set(secondaryAllocationIds=[address]) if how == "secondary" else second.set(allocationId=address)


@case(BLOCK)
def address_of_an_interface(s):
    """https://github.com/hashicorp/terraform-provider-aws/issues/3572"""
    s.eip.set(networkInterface=s.add("ec2.NetworkInterface", "nat", subnetId=s.public[0].id).id)


@case(BLOCK)
def second_internet_gateway(s):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/282"""
    s.add("ec2.InternetGateway", "second", vpcId=s.vpc.id)


@case(BLOCK)
def an_attachment_for_each_subnet(s):
    """https://github.com/aws-solutions-library-samples/network-orchestration-for-aws-transit-gateway/issues/1"""
    gateway = transit(s)
    for subnet in s.private:
        attachment(s, subnet.logical_name, transitGatewayId=gateway.id, subnetIds=[subnet.id])


@case(BLOCK, first=WARN)
def two_subnets_in_one_zone(s):
    """https://github.com/zoitech/terraform-aws-network/issues/46"""
    added_later(attachment(s, subnetIds=[s.private[0].id, s.public[0].id]))


@case(WARN)
def attachment_that_exists(s):
    attachment(s, subnetIds=[s.private[0].id, s.public[0].id])


@case(BLOCK)
def local_zone_subnet(s):
    added_later(attachment(s, subnetIds=[s.subnet("edge", "10.0.20.0/24", zone="-lax-1a").id]))


@case(BLOCK, first=WARN)
def ipv6_only_subnet(s):
    dual_stack(s)
    six = s.subnet("six", None, ipv6Native=True, ipv6CidrBlock="2001:db8:0:110::/64")
    added_later(attachment(s, subnetIds=[six.id, s.private[1].id]))


@case(PASS)
def private_regional_and_one_for_each_zone(s):
    nat_gateway(s, "second", s.public[1])
    s.add("ec2.NatGateway", "inner", subnetId=s.private[0].id, connectivityType="private")
    s.add("ec2.NatGateway", "regional", vpcId=s.vpc.id, availabilityMode="regional", subnetId=computed("", s.vpc))


@case(PASS)
def addresses_that_edges_do_not_tell_apart(s):
    spare = s.add("ec2.Eip", "spare")
    s.nat.set(allocationId=computed(s.eip.id, spare))
    s.add("ec2.NatGateway", "second", subnetId=s.public[1].id, allocationId=computed(spare.id, s.eip))


@case(PASS)
def subnets_from_a_component(s):
    s.subnet("edge", "10.0.20.0/24", zone="-lax-1a")
    others = [it for it in s.declared.values() if it.type.endswith(":Subnet")]
    network = s.add("acme:index:Network", "network")
    for subnet in others:
        subnet.under(network)
    attachment(s, subnetIds=computed([subnet.id for subnet in s.private], s.vpc, *others))


@case(PASS)
def two_transit_gateways_and_two_vpcs(s):
    attachment(s)
    attachment(s, "second", transitGatewayId="tgw-02")
    other = other_vpc(s)
    attachment(s, "other", vpcId=other.id, subnetIds=[s.subnet("other", "10.1.0.0/24", vpcId=other.id).id])
    s.add("ec2.InternetGateway", "other", vpcId=other.id)
