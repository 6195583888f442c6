from policies.testing.shop import SHAPES

from ..case import PASS, WARN, cases_of
from ..parts import (
    default_via,
    ipv6_cluster,
    private_cluster,
)
from ..routing.parts import attached

case = cases_of("ipv6-egress")


@case(WARN, shape=SHAPES[:-1])
def nat_alone(s, shape):
    """https://github.com/aws-ia/terraform-aws-eks-blueprints/pull/1584"""
    s.remove(ipv6_cluster(s))
    s.nodes(shape)


@case(PASS, design=["gateway", "endpoints", "transit"])
def served(s, design):
    route = ipv6_cluster(s)
    s.managed()
    if design != "gateway":
        s.remove(route)
        private_cluster(s) if design == "endpoints" else default_via(s, transitGatewayId=attached(s))
