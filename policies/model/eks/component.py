"""The pulumi-eks components that look up their subnets' live route tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from ...graph import Candidates, Resource, or_else
from ..components import Component
from ..core import tokens
from ..core.entity import Entity, once
from ..core.stack import Stack
from ..network.route import Route
from ..network.subnet import Subnet
from ..network.table import RouteTable
from ..network.target import Via
from .cluster import Cluster, FargateProfile
from .fleet import Fleet

E = TypeVar("E", bound=Entity)

_SUBNET_LISTS = ("nodeSubnetIds", "privateSubnetIds", "publicSubnetIds")


class SubnetLookup(NamedTuple):
    """One call of pulumi-eks's `computeWorkerSubnets`, which reads route tables to find the private subnets."""

    caller: Entity
    subnets: Candidates[Subnet]
    certain: bool
    for_fargate: bool = False


class EksComponent(Component):
    """A cluster component, or that of a self-managed node group."""

    label = "pulumi-eks component"
    TYPES = (tokens.EKS_COMPONENT, *tokens.EKS_NODE_COMPONENTS)

    def _children(self, cls: type[E]) -> list[E]:
        children: list[Any] = self.stack.shared(_by_component).get(self.resource, [])
        return [child for child in children if isinstance(child, cls)]

    @once
    def _lists_subnets(self) -> bool | None:
        """None where the engine shows no inputs, as for older components."""
        if any(map(self.props.may_be_set, _SUBNET_LISTS)) or self.props.block("nodeGroupOptions").may_be_set(
            "nodeSubnetIds"
        ):
            return True
        return False if self.props.may_be_set("subnetIds") or self.props.may_be_set("vpcId") else None

    def lookups(self) -> Iterator[SubnetLookup]:
        clusters = Candidates(self._children(Cluster))
        cluster_subnets = clusters.then(lambda cluster: cluster.subnets)
        profiles, fargate = self._children(FargateProfile), self.props.raw("fargate")
        yield from (SubnetLookup(profile, profile.subnets, True, for_fargate=True) for profile in profiles)
        # Without `fargate.subnetIds` it reads every subnet of the cluster, and keeps the private ones.
        if (profiles or fargate) and not (isinstance(fargate, dict) and fargate.get("subnetIds")):
            is_asked_for = fargate is True or isinstance(fargate, dict)
            yield SubnetLookup(profiles[0] if profiles else self, cluster_subnets, is_asked_for, for_fargate=True)
        if not or_else(lambda: self._lists_subnets, None):
            for pool in self._children(Fleet):
                certain = or_else(lambda: self._lists_subnets, None) is False and bool(clusters)
                yield SubnetLookup(pool, cluster_subnets or pool.subnets, certain)


def _by_component(stack: Stack) -> dict[Resource | None, list[Entity]]:
    grouped: dict[Resource | None, list[Entity]] = defaultdict(list)
    self_managed = (fleet for fleet in stack.all(Fleet) if not fleet.is_managed)
    for entity in (*stack.all(Cluster), *stack.all(FargateProfile), *self_managed):
        grouped[entity.inside(*EksComponent.TYPES)].append(entity)
    return grouped


def crashing_route(table: RouteTable) -> Route | None:
    """A route to a gateway that has no IPv4 destination, on which the look-up throws "Invalid net address".

    The look-up may stop before that one if the table has a public IPv4 route to a gateway.
    """

    def to_gateway(route: Route) -> bool:
        return route.goes_to(Via.INTERNET, Via.VPN)

    crashing = table.routes.certainly(
        lambda route: (route.is_to_prefix_list or route.version == 6) and to_gateway(route)
    )
    if not crashing or table.routes.any(lambda route: _is_public_ipv4(route) and to_gateway(route)):
        return None
    return crashing.items[0]


def _is_public_ipv4(route: Route) -> bool:
    return not route.is_to_prefix_list and route.version == 4 and route.cidr is not None and not route.cidr.is_private
