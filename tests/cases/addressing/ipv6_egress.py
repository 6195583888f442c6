from policies.testing.shop import SHAPES

from ..case import PASS, WARN, cases_of
from ..parts import (
    default_via,
    ipv6_cluster,
    private_cluster,
)

case = cases_of("ipv6-egress")


@case(WARN, shape=SHAPES[:-1])
def nat_alone(s, shape):
    s.remove(ipv6_cluster(s))
    s.nodes(shape)


@case(PASS, design=["gateway", "endpoints", "transit"])
def served(s, design):
    route = ipv6_cluster(s)
    s.managed()
    if design != "gateway":
        s.remove(route)
        private_cluster(s) if design == "endpoints" else default_via(s, transitGatewayId="tgw-01")
