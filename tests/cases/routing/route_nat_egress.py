from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import default_via, dual_stack, firewall, other_vpc, transit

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
