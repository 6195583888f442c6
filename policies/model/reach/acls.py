"""The network ACL hop. ACLs are stateless, so each connection is checked out and back, at both ends."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ...graph import HIDDEN, Candidates, Undecided, or_else, passing
from ..cidr import Cidr
from ..compute.image import Family
from ..core.stack import Stack
from ..eks.launch import Launch
from ..network.acl import AclRule, NetworkAcl
from ..network.gateway import NatGateway
from ..network.security_group import EGRESS, INGRESS
from ..network.subnet import Subnet
from ..network.target import Via
from .node import Node, Proxy
from .obstacle import FixAt, Obstacle

_HTTPS = range(443, 444)
_LINUX_PORTS, _WINDOWS_PORTS, _NAT_PORTS = range(32768, 61001), range(49152, 65536), range(1024, 65536)
_MOST_INTERFACES = 32
_TOO_FEW = 2 / 3
"""Source ports are picked at random, so below this a third of all connections hang."""
_NEARLY_ALL = 0.95
"""Denying a few single ports, such as 3389, is common and does no harm."""


class _Leg(NamedTuple):
    """Traffic that crosses one subnet's edge. A peer of None is the internet."""

    subnet: Subnet
    direction: str
    ports: range
    peer: Subnet | None
    are_ports_sure: bool = True

    def obstacle(self) -> Obstacle | None:
        acl = self.subnet.acl.one()
        if acl.allows_everything:
            return None
        block: Cidr | None = self.peer.address_range() if self.peer else None
        share = acl.stack.remembered(acl.allowed_share, self.direction, self.ports, block)
        if share >= _NEARLY_ALL:
            return None
        ports = "TCP 443" if self.ports == _HTTPS else f"TCP {self.ports[0]}-{self.ports[-1]}"
        way, peer = "outbound" if self.direction == EGRESS else "inbound", self.peer or "the internet"
        traffic = f"{way} {ports} {'to' if self.direction == EGRESS else 'from'} {peer}"
        role = "" if self.ports == _HTTPS else ", which carries the replies"
        return Obstacle(
            "https-dropped" if self.ports == _HTTPS else "replies-dropped",
            f"{acl} on {self.subnet} drops {'part of ' if share else ''}{traffic}{role}",
            f"allow {traffic} in {acl}",
            (FixAt(acl, self.direction),),
            (FixAt(self.subnet),),
            not share or (self.are_ports_sure and share < _TOO_FEW),
            detail=self.direction,
        )


def acl_obstacle(node: Node) -> Obstacle | None:
    """Its `cause` stands alone."""
    if node.subnet.acl.one().allows_everything and not node.pool.stack.shared(_has_acls):
        return None
    paths: tuple[Callable[[Node], Obstacle | None], ...] = (_to_internet, _to_endpoints, _to_control_plane)
    return _surest(passing(paths, lambda path: path(node)).values())


def _has_acls(stack: Stack) -> bool:
    return bool(stack.all(NetworkAcl) or stack.all(AclRule))


def _is_windows(launch: Launch) -> bool | None:
    """None for an image that could be either."""
    if launch.family or launch.is_amazon_linux:
        return launch.family is Family.WINDOWS
    return launch.bootstrap.runs_windows_script if launch.bootstrap.joins_eks else None


def _replies(node: Node, subnet: Subnet, direction: str, peer: Subnet | None) -> _Leg:
    is_windows = or_else(lambda: _is_windows(node.launch), None)
    return _Leg(subnet, direction, _WINDOWS_PORTS if is_windows else _LINUX_PORTS, peer, is_windows is not None)


def _legs(node: Node, peer: Subnet | None, *, both_ends: bool = True) -> Iterator[_Leg]:
    if peer is node.subnet:
        return
    yield _Leg(node.subnet, EGRESS, _HTTPS, peer)
    yield _replies(node, node.subnet, INGRESS, peer)
    if peer and both_ends:
        yield from _far_end(node, peer)


def _far_end(node: Node, peer: Subnet) -> Iterator[_Leg]:
    yield _Leg(peer, INGRESS, _HTTPS, node.subnet)
    yield _replies(node, peer, EGRESS, node.subnet)


def _surest(obstacles: Iterable[Obstacle]) -> Obstacle | None:
    return max(obstacles, key=lambda obstacle: obstacle.certain, default=None)


def _worst(legs: Iterable[_Leg]) -> Obstacle | None:
    return _surest(passing(legs, _Leg.obstacle).values())


def _to_internet(node: Node) -> Obstacle | None:
    route = node.internet_route(node.table)
    if route is None:
        return None
    legs = list(_legs(node, None))
    if route.goes_to(Via.NAT) and (
        subnet := or_else(lambda: _exit_subnet(route.target.entities(NatGateway).one()), None)
    ):
        legs += [*_far_end(node, subnet), _Leg(subnet, EGRESS, _HTTPS, None), _Leg(subnet, INGRESS, _NAT_PORTS, None)]
    obstacle = _worst(legs)
    if obstacle is None or node.proxy is Proxy.YES or node.uses_endpoints_alone:
        return None
    has_other_way = (
        node.proxy is Proxy.MAYBE or bool(node.table.other_exits) or not route.goes_to(Via.NAT, Via.INTERNET)
    )
    return (
        obstacle._replace(certain=False) if has_other_way or or_else(lambda: node.cluster.is_ipv6, False) else obstacle
    )


def _exit_subnet(gateway: NatGateway) -> Subnet | None:
    return None if gateway.is_private else gateway.subnet.one_or_none()


def _to_any(node: Node, subnets: Candidates[Subnet], *, both_ends: bool = True) -> Obstacle | None:
    """A service with an interface in each of these subnets. With some of them open, it fails only at times."""
    if len(subnets.sure) + len(subnets.unsure) > _MOST_INTERFACES:
        raise Undecided(HIDDEN.doubt("which of very many subnets hold a service's interfaces"))
    blocked = subnets.where(lambda subnet: _worst(_legs(node, subnet, both_ends=both_ends)))
    if not blocked:
        return None
    if blocked.complete and all(obstacle.certain for obstacle in blocked.answers):
        return blocked.answers[0]
    return blocked.answers[0]._replace(
        certain=False, effect="Some of the nodes' connections time out, and nodes may fail to join."
    )


def _to_endpoints(node: Node) -> Obstacle | None:
    obstacle = _surest(passing(node.interface_endpoints(), lambda it: _to_any(node, it.subnets)).values())
    if obstacle is None or node.proxy is Proxy.YES:
        return None
    return obstacle if node.proxy is Proxy.NO else obstacle._replace(certain=False)


def _to_control_plane(node: Node) -> Obstacle | None:
    cluster = node.cluster
    if node.is_outside_cluster_vpc:
        return None
    is_private = cluster.has_private_endpoint
    obstacle = _to_any(node, cluster.subnets, both_ends=is_private)
    if obstacle is None or is_private:
        return obstacle
    return obstacle._replace(
        certain=False, effect="Pods reach the API server through the cluster's subnets, so their calls time out."
    )
