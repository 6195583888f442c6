from policies.testing.shop import ANYWHERE, SELF_MANAGED

from ..case import PASS, WARN, cases_of
from ..parts import (
    vpc_config,
)

case = cases_of("node-endpoint-access")


@case(WARN, shape=["managed", *SELF_MANAGED[:1]], cidr=["203.0.113.0/24", "10.0.0.0/16"])
def not_listed(s, shape, cidr):
    vpc_config(s, publicAccessCidrs=[cidr])
    s.nodes(shape)


@case(PASS, first=WARN)
def nat_address_in_a_listed_range(s):
    vpc_config(s, publicAccessCidrs=["198.51.100.0/24"])
    s.managed()


@case(PASS, how=["private", "open", "computed"])
def admitted_by_the_list(s, how):
    cidrs = {"private": "203.0.113.0/24", "open": ANYWHERE, "computed": f"{s.eip['publicIp']}/32"}
    vpc_config(s, publicAccessCidrs=[cidrs[how]], endpointPrivateAccess=how == "private")
    s.managed()
