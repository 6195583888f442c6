from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import default_via, dual_stack, firewall, other_vpc
from .parts import attached, nat_gateway

case = cases_of("route-nat-egress")


@case(BLOCK)
def behind_itself(s):
    s.nat.set(subnetId=s.private[0].id)
    s.managed()  # one cause, one finding


@case(BLOCK)
def cycle_of_two(s):
    table = s.table("middle")
    second = nat_gateway(s, "second", s.private[0])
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
    nat_gateway(s, "lonely", s.subnet("foreign", "10.1.0.0/24", vpcId=other_vpc(s).id))


@case(WARN)
def serving_on_premises_alone(s):
    table = s.table("middle")
    s.nat.set(subnetId=s.subnet("middle", "10.0.20.0/24", table).id)
    s.route("office", table, "172.16.0.0/12", transitGatewayId=attached(s))


@case(WARN)
def loop_through_a_firewall(s):
    table = s.table("middle")
    s.nat.set(subnetId=s.subnet("middle", "10.0.20.0/24", table).id)
    s.route("middle", table, vpcEndpointId=firewall(s, s.private[0]))


@case(WARN)
def nat_instance_with_no_address(s):
    """https://github.com/aws-samples/dify-self-hosted-on-aws/issues/2"""
    instance = s.add(
        "ec2.Instance", "nat", subnetId=s.public[0].set(mapPublicIpOnLaunch=False).id, sourceDestCheck=False
    )
    default_via(s, networkInterfaceId=instance["primaryNetworkInterfaceId"])


@case(PASS, target=["transit", "firewall", "nat"])
def onward_path(s, target):
    """
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/694
    https://aws.amazon.com/blogs/containers/addressing-ipv4-address-exhaustion-in-amazon-eks-clusters-using-private-nat-gateways/
    """
    table = s.table("middle")
    private = s.add(
        "ec2.NatGateway", "inner", connectivityType="private", subnetId=s.subnet("middle", "10.0.20.0/24", table).id
    )
    default_via(s, natGatewayId=private.id)
    onward = {
        "transit": {"transitGatewayId": attached(s)},
        "firewall": {"vpcEndpointId": firewall(s, s.public[0])},
        "nat": {"natGatewayId": s.nat.id},
    }
    s.route("middle", table, **onward[target])
    s.managed()


@case(PASS)
def regional_or_outside(s):
    s.nat.set(subnetId=None, allocationId=None, availabilityMode="regional", vpcId=s.vpc.id)
    dual_stack(s)
    outside = s.add("ec2.NatGateway", "outside", subnetId="subnet-0f", allocationId=s.eip.id)
    s.add("ec2.Route", "outside", routeTableId="rtb-0f", destinationCidrBlock=ANYWHERE, natGatewayId=outside.id)


def nat_instance(s, subnet, **inputs):
    instance = s.add("ec2.Instance", "nat", subnetId=subnet.id, **inputs)
    default_via(s, networkInterfaceId=instance["primaryNetworkInterfaceId"])


@case(WARN)
def nat_instance_behind_itself(s):
    """https://github.com/AndrewGuenther/fck-nat/issues/76"""
    nat_instance(s, s.private[0], sourceDestCheck=False)


@case(WARN)
def nat_instance_that_checks_sources(s):
    nat_instance(s, s.public[0])


@case(PASS, inputs=[{"sourceDestCheck": False}, {"userData": "#!/bin/sh\n/opt/start-nat\n"}])
def working_nat_instance(s, inputs):
    """https://github.com/aws/aws-cdk/issues/4876"""
    nat_instance(s, s.public[0], **inputs)
    s.managed()
