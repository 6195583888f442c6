from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import other_vpc
from .parts import ELB, INTERNAL, add_tags

case = cases_of("tags-subnet-role-tier")


@case(BLOCK, table=["nat", "main"])
def private_subnet(s, table):
    s.subnet("third", "10.0.20.0/24", s.private_table if table == "nat" else None, tags={ELB: "1"})


@case(BLOCK, also={"tags-subnet-zones": WARN})
def vpc_with_no_internet_gateway(s):
    """https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1321"""
    s.subnet("inside", "10.1.0.0/24", vpcId=other_vpc(s).id, tags={ELB: "1"})


@case(BLOCK)
def by_a_tag_resource(s):
    s.add("ec2.Tag", "role", resourceId=s.private[0].id, key=ELB, value="1")


@case(PASS, target=[{"vpcEndpointId": "vpce-01"}, {"networkInterfaceId": "eni-01"}])
def inspected(s, target):
    s.public_route.set(gatewayId=None, **target)


@case(PASS, also={"route-attachment-order": [PASS, WARN]})
def behind_a_transit_gateway(s):
    s.public_route.set(gatewayId=None, transitGatewayId="tgw-01")


@case(PASS)
def internal_role_on_public_or_unseen_routes(s):
    add_tags(s.public, {INTERNAL: "1"})
    s.subnet("theirs", "10.1.0.0/24", vpcId="vpc-0f", tags={ELB: "1"})
