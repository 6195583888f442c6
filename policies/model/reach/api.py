"""The public endpoint of a cluster's Kubernetes API, and who may call it."""

from __future__ import annotations

from ...graph import Candidates, or_else
from ..cidr import Cidr
from ..eks.cluster import Cluster
from ..network.gateway import NatGateway
from ..network.subnet import Subnet
from ..network.target import Via


def has_public_endpoint(cluster: Cluster) -> bool:
    return cluster.props.block("vpcConfig").flag("endpointPublicAccess") is not False


def private_ranges_listed(cluster: Cluster) -> list[Cidr]:
    """The known entries of `publicAccessCidrs` that are private. EKS ignores the list with the endpoint off."""
    written = cluster.public_access.props.elements(cluster.public_access.key)
    blocks = (Cidr.parse(text) for text in written if isinstance(text, str))
    private = [cidr for cidr in blocks if cidr and cidr.is_private]
    return private if private and has_public_endpoint(cluster) else []


def allow_list_for_nodes(cluster: Cluster) -> list[Cidr]:
    """The blocks from which nodes must call the API. Empty where they can call it from anywhere."""
    allowed = [] if cluster.has_private_endpoint or not has_public_endpoint(cluster) else cluster.public_access.values()
    return [] if any(cidr.prefix == 0 and cidr.version == 4 for cidr in allowed) else allowed


def leave_from(subnets: Candidates[Subnet], allowed: list[Cidr]) -> bool:
    """Each subnet is known to reach the internet through a NAT gateway whose address is in one of the blocks."""

    def is_allowed(subnet: Subnet) -> bool:
        route = subnet.route_table.one().default_route(4)
        if route is None or not route.goes_to(Via.NAT):
            return False
        address = Cidr.parse((route.target.entities(NatGateway).one().address or "") + "/32")
        return address is not None and any(cidr.contains(address) for cidr in allowed)

    return or_else(lambda: all(map(is_allowed, subnets.at_most())), False)
