from ..case import BLOCK, PASS, cases_of
from ..parts import (
    dual_stack,
    other_vpc,
)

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
