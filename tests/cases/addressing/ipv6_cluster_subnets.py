from policies.testing.shop import SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    dual_stack,
    ipv6_cluster,
)

case = cases_of("ipv6-cluster-subnets")


@case(BLOCK)
def ipv4_only_subnets(s):
    s.cluster.set(kubernetesNetworkConfig={"ipFamily": "ipv6"})


@case(BLOCK, first=WARN)
def an_ipv6_only_subnet(s):
    dual_stack(s)
    s.private[0].set(cidrBlock=None, ipv6Native=True)


@case(BLOCK, shape=SHAPES[:-1])
def no_assignment(s, shape):
    ipv6_cluster(s)
    s.private[0].set(assignIpv6AddressOnCreation=False)
    s.nodes(shape, subnets=s.private[:1])


@case(BLOCK)
def nodes_on_an_ipv4_subnet(s):
    ipv6_cluster(s)
    s.managed(subnetIds=[s.subnet("plain", "10.0.20.0/24", s.private_table).id])


@case(PASS)
def control_plane_needs_no_assignment(s):
    ipv6_cluster(s)
    s.private[0].set(assignIpv6AddressOnCreation=False)
    s.managed(subnetIds=[s.private[1].id])


@case(PASS)
def ipv4_cluster_on_dual_stack(s):
    dual_stack(s)
    s.managed()
