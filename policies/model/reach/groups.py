"""Whether security groups let a node's HTTPS out, into the control plane, and into each VPC endpoint."""

from __future__ import annotations

from ...graph import Candidates, listed, or_else, passing
from ..cidr import Cidr
from ..network.endpoint import Endpoint
from ..network.security_group import EGRESS, INGRESS, Peer, SecurityGroup
from ..network.subnet import Subnet
from .node import Node, Proxy
from .obstacle import FixAt, Obstacle, names_of, security_groups_setting

_HTTPS = 443
_ANYONE = Peer(lambda cidr: True, any_group=True)
_INTERNET = Peer(lambda cidr: cidr.version == 6 or not cidr.is_internal)
_IPV6_HOSTS = Peer(lambda cidr: cidr.version == 6, any_group=True)


def any_allows(groups: Candidates[SecurityGroup], direction: str, port: int, peer: Peer) -> bool:
    """One of the groups on an interface has a rule for this TCP port."""
    return groups.any(lambda group: group.allows(direction, port, peer))


def reaches_internet(groups: Candidates[SecurityGroup]) -> bool:
    return any_allows(groups, EGRESS, _HTTPS, _INTERNET)


def includes(cidr: Cidr, subnet: Subnet) -> bool:
    """The block holds some of the subnet's addresses."""
    own = subnet.block(cidr.version)
    return own is not None and own.overlaps(cidr)


def likely(groups: Candidates[SecurityGroup]) -> list[SecurityGroup]:
    """The groups to name, with those that the program declares first.

    A VPC's default group is a candidate for any unknown value that was computed from the VPC, and is rarely meant.
    """
    meant = [group for group in groups if group in groups.sure or not group.is_untouched] or list(groups)
    return sorted(meant, key=lambda group: group.is_made_by_aws)


def _has(groups: Candidates[SecurityGroup]) -> str:
    return f"has {listed(likely(groups), 'or' if groups.unsure else 'and')}"


def _rules_of(groups: Candidates[SecurityGroup], direction: str) -> tuple[FixAt, ...]:
    return tuple(FixAt(group, direction) for group in likely(groups))


def _as_peer(node: Node) -> Peer:
    def is_within(cidr: Cidr) -> bool:
        return (cidr.version == 4 or node.cluster.is_ipv6) and (cidr.prefix == 0 or includes(cidr, node.subnet))

    return Peer(is_within, node.launch.security_groups)


def closed_outbound(node: Node) -> Obstacle | None:
    groups = node.launch.security_groups

    def obstacle(kind: str, lack: str, fix: str) -> Obstacle:
        places = _rules_of(groups, EGRESS), (security_groups_setting(node.launch),)
        return Obstacle(kind, f"{_has(groups)}, {lack}", fix, *places, certain=False)

    if not any_allows(groups, EGRESS, _HTTPS, _ANYONE):
        if node.proxy is Proxy.YES:
            return None
        # A proxy that unknown user data names would need an egress rule of its own.
        may_use_proxy = any(it.has_egress_rule for it in groups) and not or_else(lambda: node.launch.bootstrap, None)
        fix = "add an egress rule for TCP 443: the provider removes AWS's default one"
        return obstacle("no-outbound-https", "with no rule for outbound TCP 443", fix)._replace(
            certain=not may_use_proxy
        )
    is_private_only = not reaches_internet(groups) and node.proxy is Proxy.NO and not node.uses_endpoints_alone
    if is_private_only and node.internet_route(node.table):
        lack = "with outbound TCP 443 to private addresses only, and needs the internet to join"
        return obstacle("private-outbound-only", lack, "allow TCP 443 out to 0.0.0.0/0")
    if node.cluster.is_ipv6 and not any_allows(groups, EGRESS, _HTTPS, _IPV6_HOSTS):
        lack, fix = (
            "with outbound rules for IPv4 only, in an IPv6 cluster",
            "add ::/0 to the egress rule's ipv6CidrBlocks",
        )
        return obstacle("no-outbound-ipv6", lack, fix)._replace(effect="Pods may not reach the API server over IPv6.")
    return None


def closed_control_plane(node: Node) -> Obstacle | None:
    cluster = node.cluster
    if not cluster.has_private_endpoint or node.is_outside_cluster_vpc:
        return None
    if any_allows(cluster.security_groups, INGRESS, _HTTPS, _as_peer(node)):
        return None
    groups = node.launch.security_groups
    return Obstacle(
        "closed-control-plane",
        f"{_has(groups)}, and no security group of {cluster} admits TCP 443 from the nodes to its private endpoint",
        "add the cluster security group to the nodes, or admit TCP 443 from their group on the control plane",
        _rules_of(cluster.security_groups, INGRESS),
        (security_groups_setting(node.launch),),
        not all(group.is_untouched for group in groups),
    )


def closed_endpoint(node: Node) -> Obstacle | None:
    def is_closed(endpoint: Endpoint) -> bool:
        return bool(endpoint.subnets) and not any_allows(endpoint.security_groups, INGRESS, _HTTPS, _as_peer(node))

    closed = passing(node.interface_endpoints(), is_closed)
    if not closed or node.proxy is Proxy.YES:
        return None
    groups = Candidates.union(endpoint.security_groups for endpoint in closed)
    return Obstacle(
        "closed-vpc-endpoint",
        f"is sent by private DNS to {listed(closed)}, and TCP 443 from the nodes is not admitted by "
        f"{listed(likely(groups), 'or')}",
        "admit TCP 443 from the nodes' security group, or from the VPC's block, on the endpoints",
        _rules_of(groups, INGRESS),
        tuple(FixAt(endpoint, "securityGroupIds") for endpoint in closed),
        node.proxy is Proxy.NO and not all(group.is_untouched for group in groups),
        detail=names_of(closed),
    )
