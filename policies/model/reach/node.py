"""A node in one subnet, and the way that its traffic takes to each service."""

from __future__ import annotations

from enum import Enum, auto

from ...graph import Candidates, Undecided, known, or_else
from ..core import tokens
from ..core.entity import Entity, once
from ..core.stack import Stack
from ..eks.cluster import Cluster
from ..eks.fleet import Fleet
from ..eks.launch import Launch
from ..network.endpoint import Endpoint, HostedZone
from ..network.route import Route
from ..network.subnet import Subnet
from ..network.table import RouteTable
from ..network.target import Via
from ..network.vpc import Vpc

INTERFACE_SERVICES = ("ec2", "ecr.api", "ecr.dkr")


class Proxy(Enum):
    NO = auto()
    MAYBE = auto()
    YES = auto()


class Client:
    """Something in one subnet that has to join a cluster. On its own it stands for Fargate or Auto Mode."""

    def __init__(
        self,
        user: Entity,
        subnet: Subnet,
        clusters: Candidates[Cluster],
        services: tuple[str, ...] = INTERFACE_SERVICES,
    ) -> None:
        self.user = user
        """What lists the subnet: a node group, a Fargate profile or an Auto Mode cluster."""
        self.subnet, self._clusters, self.services = subnet, clusters, services

    def __str__(self) -> str:
        return str(self.subnet)

    label = Subnet.label

    @property
    def cluster(self) -> Cluster:
        return self._clusters.one()

    @property
    def vpc(self) -> Vpc:
        return self.subnet.vpc.one()

    @property
    def table(self) -> RouteTable:
        return self.subnet.route_table.one()

    @property
    def has_public_ip(self) -> bool:
        return self.subnet.maps_public_ip

    @property
    def proxy(self) -> Proxy:
        return Proxy.NO

    def endpoints(self, service: str) -> Candidates[Endpoint]:
        return self.subnet.stack.remembered(_endpoints_for, self.vpc, service)


class Node(Client):
    def __init__(self, launch: Launch, subnet: Subnet) -> None:
        self.launch, self.pool = launch, launch.fleet
        super().__init__(self.pool, subnet, self.pool.cluster)

    @property
    def is_outside_cluster_vpc(self) -> bool:
        """That is node-subnets' to report."""
        return or_else(lambda: self.subnet.vpc.excludes(self.cluster.vpc), False)

    @property
    def has_public_ip(self) -> bool:
        return self.launch.has_public_ip_in(self.subnet)

    def internet_route(self, table: RouteTable) -> Route | None:
        """The IPv4 default route, if the node can use it."""
        route = table.default_route(4)
        return None if route is None or (route.goes_to(Via.INTERNET) and not self.has_public_ip) else route

    def interface_endpoints(self) -> list[Endpoint]:
        """Those that take over the names of the services that a node needs, whatever its routes are."""
        endpoints = (endpoint for service in INTERFACE_SERVICES for endpoint in self.endpoints(service).sure)
        return [endpoint for endpoint, is_used in known(endpoints, _takes_over_name) if is_used]

    @once
    def uses_endpoints_alone(self) -> bool:
        """Nothing that it needs to join lies on the internet."""
        return self.cluster.has_private_endpoint and all(
            self.endpoints(it).any(_takes_over_name) for it in INTERFACE_SERVICES
        )

    @property
    def proxy(self) -> Proxy:
        try:
            return Proxy.YES if self.launch.bootstrap.uses_proxy else Proxy.NO
        except Undecided as undecided:
            # User data that is still to be computed may name a proxy, if there is anywhere for one to be.
            is_hidden = not undecided.doubt.pending
            return Proxy.MAYBE if is_hidden or or_else(self._has_room_for_proxy, True) else Proxy.NO

    def _has_room_for_proxy(self) -> bool:
        route = self.table.default_route(4)
        if self.table.other_exits or (route and not route.goes_to(Via.INTERNET, Via.NAT)):
            return True
        if not self.launch.user_data_sources and not (route and route.goes_to(Via.INTERNET)):
            return True  # nothing shows where the user data comes from
        hosts = self.pool.stack.shared(_vpcs_with_hosts)
        return None in hosts or self.vpc in hosts or self.vpc.known_endpoints.any(_is_custom_service)


def nodes_of(launch: Launch) -> Candidates[Node]:
    """A node for each subnet that the pool may use."""
    return launch.fleet.stack.remembered(_nodes_of, launch)


def _nodes_of(launch: Launch) -> Candidates[Node]:
    return launch.fleet.subnets.map(lambda subnet: Node(launch, subnet))


def _endpoints_for(vpc: Vpc, service: str) -> Candidates[Endpoint]:
    """The VPC's endpoints for an AWS service. One of unknown service may be for any."""
    endpoints, doubt = vpc.endpoints, vpc.endpoints.doubt
    sure: list[Endpoint] = []
    maybe: list[Endpoint] = []
    for endpoint in endpoints:
        try:
            if endpoint.is_for(service):
                (sure if endpoint in endpoints.sure else maybe).append(endpoint)
        except Undecided as undecided:
            maybe.append(endpoint)
            doubt = undecided.doubt
    return Candidates.perhaps(maybe, doubt, sure=sure, complete=endpoints.is_complete)


def _takes_over_name(endpoint: Endpoint) -> bool:
    return endpoint.type == "Interface" and endpoint.has_private_dns


def serves_name(endpoint: Endpoint) -> bool:
    """Nodes find it under the service's usual name, by private DNS or by a hosted zone."""
    return _takes_over_name(endpoint) or (endpoint.type == "Interface" and endpoint.stack.shared(_has_aws_zone))


def _has_aws_zone(stack: Stack) -> bool:
    return any(or_else(lambda: "amazonaws.com" in (zone.name or ""), True) for zone in stack.all(HostedZone))  # noqa: B023


def _is_custom_service(endpoint: Endpoint) -> bool:
    return not endpoint.is_for_aws_service


def _vpcs_with_hosts(stack: Stack) -> set[Vpc | None]:
    """Where something other than a node runs. None stands for anywhere."""
    found: set[Vpc | None] = {None} if stack.graph.of_type(tokens.LOAD_BALANCER, tokens.ECS_SERVICE) else set()
    for fleet in stack.all(Fleet):
        if or_else(lambda: fleet.membership, None) is None:  # noqa: B023
            found |= set(fleet.vpc) if fleet.vpc.is_complete else {None}
    return found
