from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    ipv6_cluster,
    other_vpc,
)
from .parts import peer, secondary

case = cases_of("cidr-service-range")


@case(
    BLOCK, cidr=["10.0.128.0/20", "172.20.0.0/25", "10.0.0.0/11", "172.20.0.1/16", "8.8.0.0/16", "fd00::/108", "none"]
)
def refused_range(s, cidr):
    s.cluster.set(kubernetesNetworkConfig={"serviceIpv4Cidr": cidr})


@case(WARN)
def overlapping_a_peer(s):
    peer(s, other_vpc(s))
    s.cluster.set(kubernetesNetworkConfig={"serviceIpv4Cidr": "10.1.0.0/16"})


@case(WARN)
def on_an_ipv6_cluster(s):
    ipv6_cluster(s)
    s.cluster.set(kubernetesNetworkConfig={"ipFamily": "ipv6", "serviceIpv4Cidr": "172.20.0.0/16"})


@case(PASS, cidr=["172.16.0.0/12", "100.72.0.0/16"])
def free_range(s, cidr):
    s.cluster.set(kubernetesNetworkConfig={"serviceIpv4Cidr": cidr})


@case(WARN, first=BLOCK)
def overlapping_a_secondary_block(s):
    """A block that is added once the cluster exists is not refused."""
    secondary(s, "10.100.0.0/16")
    s.cluster.set(kubernetesNetworkConfig={"serviceIpv4Cidr": "10.100.0.0/20"})
