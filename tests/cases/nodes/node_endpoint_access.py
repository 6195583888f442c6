from policies.testing.shop import ANYWHERE, SELF_MANAGED

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    vpc_config,
)

case = cases_of("node-endpoint-access")


@case(WARN, shape=["managed", *SELF_MANAGED[:1]])
def not_listed(s, shape):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2149"""
    vpc_config(s, publicAccessCidrs=["203.0.113.0/24"])
    s.nodes(shape)


@case(BLOCK, private=[None, False])
def both_endpoints_off(s, private):
    vpc_config(s, endpointPublicAccess=False, endpointPrivateAccess=private)
    s.managed()


@case(BLOCK, private=[True, False])
def private_range(s, private):
    vpc_config(s, publicAccessCidrs=["10.0.0.0/16", f"{s.eip['publicIp']}/32"], endpointPrivateAccess=private)
    s.managed()


@case(PASS)
def private_range_with_the_public_endpoint_off(s):
    vpc_config(s, publicAccessCidrs=["10.0.0.0/16"], endpointPublicAccess=False, endpointPrivateAccess=True)
    s.managed()


@case(PASS, first=WARN)
def nat_address_in_a_listed_range(s):
    vpc_config(s, publicAccessCidrs=["198.51.100.0/24"])
    s.managed()


@case(PASS, how=["private", "open", "computed"])
def admitted_by_the_list(s, how):
    cidrs = {"private": "203.0.113.0/24", "open": ANYWHERE, "computed": f"{s.eip['publicIp']}/32"}
    vpc_config(s, publicAccessCidrs=[cidrs[how]], endpointPrivateAccess=how == "private")
    s.managed()
