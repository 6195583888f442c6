from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from .parts import added_later

case = cases_of("route-association-duplicate")


@case(BLOCK)
def second_table(s):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/394"""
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


@case(BLOCK)
def beside_a_deployed_association(s):
    added_later(s.add("ec2.RouteTableAssociation", "other", subnetId=s.private[0].id, routeTableId=s.public_table.id))
