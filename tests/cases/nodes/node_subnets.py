from policies.testing.shop import SELF_MANAGED, SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import other_vpc
from .reachability import UNATTACHED

case = cases_of("node-subnets")


@case(BLOCK, shape=SHAPES[:4])
def empty_list(s, shape):
    s.nodes(shape).set(**{"subnetIds" if shape == "managed" else "vpcZoneIdentifiers": []})


def foreign_subnet(s):
    vpc = other_vpc(s)
    table = s.table("foreign", vpcId=vpc.id, routes=[{"cidrBlock": "0.0.0.0/0", "transitGatewayId": "tgw-01"}])
    return s.subnet("foreign", "10.1.0.0/24", table, vpcId=vpc.id)


@case(BLOCK, also=UNATTACHED)
def managed_in_another_vpc(s):
    s.managed(subnetIds=[foreign_subnet(s).id])


@case(WARN, also=UNATTACHED, shape=SELF_MANAGED)
def self_managed_in_another_vpc(s, shape):
    s.nodes(shape, subnets=[foreign_subnet(s)])


@case(BLOCK, place=[{"outpostArn": "arn:aws:outposts:a"}, {"availabilityZone": "us-west-2-wl1-las-wlz-1"}])
def managed_outside_the_region(s, place):
    s.managed(subnetIds=[s.subnet("edge", "10.0.20.0/24", s.private_table, **place).id])


@case(PASS)
def unlisted_local_zone(s):
    s.managed(subnetIds=[s.subnet("local", "10.0.20.0/24", s.private_table, availabilityZone="us-west-2-lax-1a").id])
