"""The security group hop: out of the node, into the control plane, and into each endpoint."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...graph import Candidates, Undecided, listed, or_else, passing
from ..cidr import Cidr
from ..eks.launch import Launch
from ..network.endpoint import Endpoint
from ..network.security_group import EGRESS, INGRESS, Peer, SecurityGroup
from ..network.subnet import Subnet
from .node import Node, Proxy
from .obstacle import FixAt, Obstacle, names_of, security_groups_setting

HTTPS, KUBELET, DNS = 443, 10250, 53
_ANYONE = Peer(lambda cidr: True, any_group=True)
_INTERNET = Peer(lambda cidr: cidr.version == 6 or not cidr.is_internal)
_IPV6_HOSTS = Peer(lambda cidr: cidr.version == 6, any_group=True)


def _allow(groups: Candidates[SecurityGroup], direction: str, port: int, peer: Peer, protocol: str = "tcp") -> bool:
    return groups.any(lambda group: group.allows(direction, port, peer, protocol))


def _includes(cidr: Cidr, subnet: Subnet) -> bool:
    own = subnet.block(cidr.version)
    return own is not None and own.overlaps(cidr)


def _peer(groups: Candidates[SecurityGroup], subnets: Candidates[Subnet]) -> Peer:
    return Peer(lambda cidr: cidr.prefix == 0 or subnets.any(lambda subnet: _includes(cidr, subnet)), groups)


def _as_peer(node: Node) -> Peer:
    def is_within(cidr: Cidr) -> bool:
        return (cidr.version == 4 or node.cluster.is_ipv6) and (cidr.prefix == 0 or _includes(cidr, node.subnet))

    return Peer(is_within, node.launch.security_groups)


def _named(groups: Candidates[SecurityGroup]) -> str:
    return listed(groups.sure + tuple(group for group in groups.unsure if not group.is_untouched) or groups)


def _rules_of(groups: Candidates[SecurityGroup], direction: str) -> tuple[FixAt, ...]:
    """Where a rule could be added. The groups that the program declares come first."""
    meant = [group for group in groups if group in groups.sure or not group.is_untouched] or list(groups)
    return tuple(FixAt(group, direction) for group in sorted(meant, key=lambda group: group.is_made_by_aws))


def _outbound(kind: str, node: Node, cause: str, fix: str, *, certain: bool) -> Obstacle:
    culprits = _rules_of(node.launch.security_groups, EGRESS)
    return Obstacle(kind, cause, fix, culprits, (security_groups_setting(node.launch),), certain)


def _no_way_out(node: Node) -> Obstacle | None:
    groups = node.launch.security_groups
    fix = "add an egress rule for TCP 443: the provider removes AWS's default one"
    if not _allow(groups, EGRESS, HTTPS, _ANYONE):
        if node.proxy is Proxy.YES:
            return None
        # A proxy that unread user data names would need an egress rule of its own.
        has_egress = any(rule.direction == EGRESS for group in groups for rule in group.rules)
        is_unread = or_else(lambda: node.launch.bootstrap, None) is None
        return _outbound(
            "no-outbound-https",
            node,
            f"has {_named(groups)}, with no rule for outbound TCP 443",
            fix,
            certain=not (has_egress and is_unread),
        )
    if not _allow(groups, EGRESS, HTTPS, _INTERNET) and node.proxy is Proxy.NO and not node.uses_endpoints_alone:
        if node.internet_route(node.table) is None:
            return None
        cause = f"has {_named(groups)}, with outbound TCP 443 to private addresses only, and needs the internet to join"
        return _outbound("private-outbound-only", node, cause, "allow TCP 443 out to 0.0.0.0/0", certain=False)
    return None


def _closed_control_plane(node: Node) -> Obstacle | None:
    cluster = node.cluster
    if not cluster.has_private_endpoint or node.is_outside_cluster_vpc:
        return None
    if _allow(cluster.security_groups, INGRESS, HTTPS, _as_peer(node)):
        return None
    groups = node.launch.security_groups
    return Obstacle(
        "closed-control-plane",
        f"has {_named(groups)}, and no security group of {cluster} admits TCP 443 from the nodes to its "
        "private endpoint",
        "add the cluster security group to the nodes, or admit TCP 443 from their group on the control plane",
        _rules_of(cluster.security_groups, INGRESS),
        (security_groups_setting(node.launch),),
        not all(group.is_untouched for group in groups),
    )


def _closed_endpoint(node: Node) -> Obstacle | None:
    def is_closed(endpoint: Endpoint) -> bool:
        return not _allow(endpoint.security_groups, INGRESS, HTTPS, _as_peer(node))

    closed = passing(node.interface_endpoints(), is_closed)
    if not closed or node.proxy is Proxy.YES:
        return None
    groups = Candidates.union(endpoint.security_groups for endpoint in closed)
    return Obstacle(
        "closed-vpc-endpoint",
        f"is sent by private DNS to {listed(closed)}, and TCP 443 from the nodes is not admitted by {_named(groups)}",
        "admit TCP 443 from the nodes' security group, or from the VPC's block, on the endpoints",
        _rules_of(groups, INGRESS),
        tuple(FixAt(endpoint, "securityGroupIds") for endpoint in closed),
        node.proxy is Proxy.NO and not all(group.is_untouched for group in groups),
        detail=names_of(closed),
    )


def _closed_to_cluster(launch: Launch) -> Obstacle | None:
    groups, cluster = launch.security_groups, launch.fleet.cluster.one()
    closed = {}
    if not _allow(groups, INGRESS, KUBELET, _peer(cluster.security_groups, cluster.subnets)):
        closed["TCP 10250 from the control plane"] = "kubectl logs and exec fail"
    if not _allow(groups, INGRESS, DNS, _peer(groups, launch.fleet.subnets), "udp"):
        closed["port 53 from the other nodes"] = "pods cannot reach CoreDNS on another node"
    if not closed:
        return None
    return Obstacle(
        "closed-ports",
        f"has {_named(groups)}, with no rule that admits {listed(closed, 'or')}",
        "add the cluster security group to the nodes, or admit that traffic",
        _rules_of(groups, INGRESS),
        (security_groups_setting(launch),),
        False,
        f"The nodes join, but {listed(closed.values())}.",
    )


def _no_ipv6_way_out(node: Node) -> Obstacle | None:
    groups = node.launch.security_groups
    if not node.cluster.is_ipv6 or _allow(groups, EGRESS, HTTPS, _IPV6_HOSTS):
        return None
    cause = f"is in an IPv6 cluster and has {_named(groups)}, with outbound rules for IPv4 only"
    obstacle = _outbound("no-outbound-ipv6", node, cause, "add ::/0 to the egress rule's ipv6CidrBlocks", certain=False)
    return obstacle._replace(effect="Pods may not reach the API server over IPv6.")


def _inbound(node: Node) -> Obstacle | None:
    """Nodes that lack the cluster's group miss both directions for one cause, so only the worse is told."""
    lesser = partial(node.pool.stack.remembered, _closed_to_cluster, node.launch)
    try:
        closed = _closed_control_plane(node)
    except Undecided:
        if obstacle := lesser():
            return obstacle
        raise
    return closed or lesser()


group_obstacles: tuple[Callable[[Node], Obstacle | None], ...] = (
    lambda node: _no_way_out(node) or _no_ipv6_way_out(node),
    _inbound,
    _closed_endpoint,
)
"""Independent faults. Each `cause` follows the pool's name."""
