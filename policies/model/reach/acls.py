"""Whether network ACLs pass a node's HTTPS. They are stateless, so requests and replies are checked at both ends."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ...graph import HIDDEN, Candidates, Undecided, or_else, passing
from ..cidr import ANYWHERE, Cidr
from ..core.stack import Stack
from ..network.acl import AclRule, NetworkAcl
from ..network.gateway import NatGateway
from ..network.security_group import EGRESS, INGRESS
from ..network.subnet import Subnet
from ..network.target import Via
from .node import Client, Proxy
from .obstacle import FixAt, Obstacle
from .tiers import is_only_private_tier, may_be_any_tier

_HTTPS = range(443, 444)
_LINUX_PORTS, _WINDOWS_PORTS, _NAT_PORTS = range(32768, 61001), range(49152, 65536), range(1024, 65536)
_MOST_INTERFACES = 32
_TOO_FEW = 2 / 3
"""Source ports are picked at random, so with a smaller share of them open, a third of all connections hang."""
_NEARLY_ALL = 0.95
"""Denying a few single ports, such as 3389, is common and does no harm."""


class _Leg(NamedTuple):
    """Traffic that enters or leaves one subnet. A peer of None is the internet."""

    subnet: Subnet
    direction: str
    ports: range
    peer: Subnet | None
    are_ports_sure: bool = True

    def obstacle(self) -> Obstacle | None:
        """At a first preview, an ACL that lists several subnets is only a candidate for each of them."""
        acls = self.subnet.acl
        found = acls.where(self._dropped_by)
        if not found:
            return None
        if found.complete:
            return min(found.answers, key=lambda obstacle: obstacle.certain)
        if not _is_likely_on(found.items[0], self.subnet):
            raise acls.undecided()
        return found.answers[0]._replace(certain=False)

    def _dropped_by(self, acl: NetworkAcl) -> Obstacle | None:
        if acl.allows_everything:
            return None
        block: Cidr | None = self.peer.address_range() if self.peer else None
        share = acl.stack.remembered(acl.allowed_share, self.direction, self.ports, block)
        if share >= _NEARLY_ALL:
            return None
        is_request = self.ports == _HTTPS
        ports = "TCP 443" if is_request else f"TCP {self.ports[0]}-{self.ports[-1]}"
        way, peer = "outbound" if self.direction == EGRESS else "inbound", self.peer or "the internet"
        traffic = f"{way} {ports} {'to' if self.direction == EGRESS else 'from'} {peer}"
        where = f" on {self.subnet}" if acl in self.subnet.acl.sure else f", which may be on {self.subnet},"
        role = "" if is_request else ", which carries the replies"
        return Obstacle(
            "https-dropped" if is_request else "replies-dropped",
            f"{acl}{where} drops {'part of ' if share else ''}{traffic}{role}",
            f"allow {traffic} in {acl}",
            (FixAt(acl, self.direction),),
            (FixAt(self.subnet),),
            not share or (self.are_ports_sure and share < _TOO_FEW),
            detail=self.direction,
        )


def _is_likely_on(acl: NetworkAcl, subnet: Subnet) -> bool:
    """A strict ACL on one of a component's tiers is most likely for the databases, if the VPC has a tier for them."""
    if subnet not in acl.stack.remembered(_names, acl):
        # It is a candidate only as the default ACL, or because nothing is known of its list.
        return False
    return not may_be_any_tier(acl.named_subnets) or is_only_private_tier(subnet)


def _names(acl: NetworkAcl) -> set[Subnet]:
    return set(acl.named_subnets)


def acl_obstacle(node: Client) -> Obstacle | None:
    """Its `cause` is a clause of its own."""
    if not node.subnet.stack.shared(_has_acls) and node.subnet.acl.one().allows_everything:
        return None
    paths: tuple[Callable[[Client], Obstacle | None], ...] = (_to_internet, _to_endpoints, _to_control_plane)
    return _surest(passing(paths, lambda path: path(node)).values())


def _has_acls(stack: Stack) -> bool:
    return bool(stack.all(NetworkAcl) or stack.all(AclRule))


def _replies(node: Client, subnet: Subnet, direction: str, peer: Subnet | None) -> _Leg:
    is_windows = node.is_windows
    return _Leg(subnet, direction, _WINDOWS_PORTS if is_windows else _LINUX_PORTS, peer, is_windows is not None)


def _legs(node: Client, peer: Subnet | None, *, both_ends: bool = True) -> Iterator[_Leg]:
    if peer is node.subnet:
        return
    yield _Leg(node.subnet, EGRESS, _HTTPS, peer)
    yield _replies(node, node.subnet, INGRESS, peer)
    if peer and both_ends:
        yield from _far_end(node, peer)


def _far_end(node: Client, peer: Subnet) -> Iterator[_Leg]:
    yield _Leg(peer, INGRESS, _HTTPS, node.subnet)
    yield _replies(node, peer, EGRESS, node.subnet)


def _surest(obstacles: Iterable[Obstacle]) -> Obstacle | None:
    return max(obstacles, key=lambda obstacle: obstacle.certain, default=None)


def _worst(legs: Iterable[_Leg]) -> Obstacle | None:
    return _surest(passing(legs, _Leg.obstacle).values())


def _to_internet(node: Client) -> Obstacle | None:
    route = node.internet_route(node.table)
    if route is None:
        return None
    obstacle = _worst(_legs(node, None))
    if route.goes_to(Via.NAT) and not (obstacle and obstacle.certain):
        at_gateway = or_else(lambda: _through(node, route.target.entities(NatGateway)), None)
        obstacle = _surest(filter(None, (obstacle, at_gateway)))
    if obstacle is None or node.proxy is Proxy.YES or node.uses_endpoints_alone:
        return None
    has_other_way = (
        node.proxy is Proxy.MAYBE or bool(node.table.other_exits) or not route.goes_to(Via.NAT, Via.INTERNET)
    )
    if has_other_way and node.proxy is Proxy.NO:
        has_other_way = not or_else(lambda: _is_sealed(node), False)
    return (
        obstacle._replace(certain=False) if has_other_way or or_else(lambda: node.cluster.is_ipv6, False) else obstacle
    )


def _is_sealed(node: Client) -> bool:
    """Its ACL drops HTTPS, or the replies, for every address. Then a transit gateway or a peering is no way round."""
    acl = node.subnet.acl.one()
    return any(
        not acl.stack.remembered(acl.allowed_share, leg.direction, leg.ports, ANYWHERE[4]) for leg in _legs(node, None)
    )


def _through(node: Client, gateways: Candidates[NatGateway]) -> Obstacle | None:
    """What the ACL on a NAT gateway's subnet drops. If the gateway or its subnet is unknown, every candidate must."""

    def at(subnet: Subnet) -> Obstacle | None:
        outside = _Leg(subnet, EGRESS, _HTTPS, None), _Leg(subnet, INGRESS, _NAT_PORTS, None)
        return _worst([*_far_end(node, subnet), *outside])

    found = gateways.then(lambda gateway: Candidates() if gateway.is_private else gateway.subnet).where(at)
    return min(found.answers, key=lambda obstacle: obstacle.certain) if found and found.complete else None


def _to_any(node: Client, subnets: Candidates[Subnet], *, both_ends: bool = True) -> Obstacle | None:
    """For a service with an interface in each of these subnets. With some of them open, it fails only at times."""
    if len(subnets.sure) + len(subnets.unsure) > _MOST_INTERFACES:
        raise Undecided(HIDDEN.doubt("which of very many subnets hold a service's interfaces"))
    blocked = subnets.where(lambda subnet: _worst(_legs(node, subnet, both_ends=both_ends)))
    if not blocked:
        return None
    if blocked.complete:
        return min(blocked.answers, key=lambda obstacle: obstacle.certain)
    if may_be_any_tier(subnets):
        raise subnets.undecided()
    return blocked.answers[0]._replace(
        certain=False, effect="Some of the nodes' connections time out, and nodes may fail to join."
    )


def _to_endpoints(node: Client) -> Obstacle | None:
    obstacle = _surest(passing(node.interface_endpoints(), lambda it: _to_any(node, it.subnets)).values())
    if obstacle is None or node.proxy is Proxy.YES:
        return None
    return obstacle if node.proxy is Proxy.NO else obstacle._replace(certain=False)


def _to_control_plane(node: Client) -> Obstacle | None:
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
