from policies.testing.program import computed
from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, cases_of
from ..parts import inline
from .parts import attached

case = cases_of("route-single-target")


@case(BLOCK)
def no_target(s):
    inline(s, {"cidrBlock": ANYWHERE, "gatewayId": ""})


@case(BLOCK)
def two_targets(s):
    s.private_route.set(gatewayId=s.igw.id)


@case(BLOCK, destination=[{}, {"cidrBlock": "10.8.0.0/16", "ipv6CidrBlock": "2001:db8::/32"}])
def not_one_destination(s, destination):
    inline(s, {"transitGatewayId": attached(s), **destination})


@case(PASS)
def empty_strings_and_unknowns_that_are_nothing(s):
    nothing = computed("", s.vpc)
    inline(
        s,
        {
            "cidrBlock": ANYWHERE,
            "ipv6CidrBlock": nothing,
            "natGatewayId": s.nat.id,
            "gatewayId": nothing,
            "vpcEndpointId": "",
        },
    )
