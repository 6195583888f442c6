"""Ports that nodes do not need in order to join, but that a working cluster does: DNS, the kubelet's and webhooks'."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from ...graph import Candidates, known, or_else
from ..cidr import Cidr
from ..eks.cluster import Cluster
from ..eks.fleet import Fleet
from ..eks.launch import Launch
from ..network.security_group import EGRESS, INGRESS, Peer, SecurityGroup
from ..network.subnet import Subnet
from .controllers import Listener, listeners_in
from .groups import any_allows, closed_control_plane, includes, likely, reaches_internet
from .node import nodes_of

_DNS = 53
_OTHER_GROUPS = "nodes with other security groups"
_NO_DNS = "pods cannot reach CoreDNS on another node"


class ClosedPort(NamedTuple):
    """Traffic that no rule allows, and what fails for the lack of it."""

    direction: str
    protocol: str
    port: int
    peer: str
    """The other end, as a message names it."""
    failure: str


class ClosedPorts(NamedTuple):
    """One fault: what some security groups leave closed, and the launches of the node groups that have them."""

    groups: list[SecurityGroup]
    ports: list[ClosedPort]
    launches: list[Launch]
    pools: list[Fleet]
    is_between_groups: bool
    """Each group is sound by itself, but does not allow DNS with nodes that have another."""


def closed_ports_of(pool: Fleet) -> list[ClosedPorts]:
    return pool.stack.remembered(_by_pool, pool.cluster.one()).get(pool, [])


def _by_pool(cluster: Cluster) -> dict[Fleet, list[ClosedPorts]]:
    pools = [pool for pool in cluster.pools if cluster in pool.cluster.sure]
    launches = [launch for _, some in known(pools, lambda pool: pool.launches.sure) for launch in some]
    groups_of = {launch: likely(groups) for launch, groups in known(launches, _known_groups)}
    sharers = Counter(group for groups in groups_of.values() for group in groups)
    peers, listeners = _Peers(list(groups_of)), list(listeners_in(cluster))
    faults: dict[SecurityGroup | None, list[tuple[Launch, SecurityGroup, list[ClosedPort]]]] = defaultdict(list)
    for launch, groups in groups_of.items():
        if cluster.own_security_group in groups:
            continue
        closed = [*_closed_to_control_plane(launch, cluster, listeners), *peers.closed_on(launch)]
        if closed and not _cannot_join(launch):
            # One rule in the group that most node groups share mends them all.
            group = max(groups, key=lambda it: (not it.is_made_by_aws, sharers[it]))
            is_between_groups = all(it.peer == _OTHER_GROUPS for it in closed)
            faults[None if is_between_groups else group].append((launch, group, closed))
    by_pool = defaultdict(list)
    for culprit, found in faults.items():
        fault = ClosedPorts(
            list(dict.fromkeys(group for _, group, _ in found)),
            list({port[:3]: port for _, _, closed in found for port in closed}.values()),
            [launch for launch, _, _ in found],
            list(dict.fromkeys(launch.fleet for launch, _, _ in found)),
            is_between_groups=culprit is None,
        )
        for pool in fault.pools:
            by_pool[pool].append(fault)
    return by_pool


def _closed_to_control_plane(launch: Launch, cluster: Cluster, listeners: list[Listener]) -> list[ClosedPort]:
    def is_within(cidr: Cidr) -> bool:
        return cidr.prefix == 0 or cluster.subnets.any(lambda subnet: includes(cidr, subnet))

    peer = Peer(is_within, cluster.security_groups)
    answers = known(listeners, lambda it: any_allows(launch.security_groups, INGRESS, it.port, peer))
    return [
        ClosedPort(INGRESS, "tcp", it.port, "the control plane", it.failure) for it, is_open in answers if not is_open
    ]


def _known_groups(launch: Launch) -> Candidates[SecurityGroup] | None:
    """None where one is only a literal id, which may be that of any group."""
    groups = launch.security_groups
    return groups if groups.at_most() and not any(group.resource.is_stub for group in groups) else None


def _cannot_join(launch: Launch) -> bool:
    """Nodes that lack the cluster security group are cut off both ways for one cause, so only the worse is told."""
    return bool(or_else(lambda: nodes_of(launch).where(closed_control_plane), None))


def _union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


class _Peers:
    """A cluster's launches, as the other end of a DNS query.

    A set of launches is an integer with a bit for each, so that every pair is checked without a loop over pairs.
    Whatever is unknown counts as allowed.
    """

    def __init__(self, launches: list[Launch]) -> None:
        self._bits = {launch: 1 << number for number, launch in enumerate(launches)}
        self._everyone = (1 << len(launches)) - 1
        self._by_group: dict[SecurityGroup, int] = defaultdict(int)
        self._by_subnet: dict[Subnet | None, int] = defaultdict(int)
        for launch, bit in self._bits.items():
            for group in launch.security_groups:
                self._by_group[group] |= bit
            for subnet in or_else(lambda: launch.fleet.subnets.at_most(), ()) or (None,):  # noqa: B023
                self._by_subnet[subnet] |= bit

    def closed_on(self, launch: Launch) -> Iterator[ClosedPort]:
        groups, stack = launch.security_groups, launch.fleet.stack
        # Nodes that cannot even call out on 443 have a finding for that, or else use a proxy or endpoints.
        for direction in (INGRESS, EGRESS) if or_else(lambda: reaches_internet(groups), False) else (INGRESS,):
            for protocol in ("tcp", "udp"):
                allowed = _union(stack.remembered(self._allowed_by, it, direction, protocol) for it in groups)
                if allowed != self._everyone:
                    peer = _OTHER_GROUPS if allowed & self._bits[launch] else "the other nodes"
                    yield ClosedPort(direction, protocol, _DNS, peer, _NO_DNS)

    def _allowed_by(self, group: SecurityGroup, direction: str, protocol: str) -> int:
        openings = group.openings(direction, _DNS, protocol)
        if openings.doubt or (group.is_made_by_aws and direction == EGRESS):
            return self._everyone
        peers = [*openings.groups, *([group] if group.is_made_by_aws else [])]
        by_block = (group.stack.remembered(self._within, cidr) for cidr in openings.blocks)
        return _union(self._by_group.get(peer, 0) for peer in peers) | _union(by_block)

    def _within(self, cidr: Cidr) -> int:
        def may_include(subnet: Subnet | None) -> bool:
            return subnet is None or or_else(lambda: includes(cidr, subnet), True)

        return _union(mask for subnet, mask in self._by_subnet.items() if may_include(subnet))
