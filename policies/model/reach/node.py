"""A node in one subnet: its route table, its address, its proxy and the VPC endpoints that it talks to."""

from __future__ import annotations

from enum import Enum, auto

from ...graph import Candidates, Undecided, known, or_else
from ..compute.image import Family
from ..core import tokens
from ..core.entity import Entity, once
from ..core.stack import Stack
from ..eks.cluster import Cluster, FargateProfile
from ..eks.fleet import Fleet
from ..eks.launch import Launch
from ..eks.managed_group import ManagedGroup
from ..network.endpoint import Endpoint
from ..network.route import Route
from ..network.subnet import Subnet
from ..network.table import RouteTable
from ..network.target import Via
from ..network.vpc import Vpc
from .dns import is_answered_privately

REGISTRY_SERVICES = ("ecr.api", "ecr.dkr")
INTERFACE_SERVICES = ("ec2", *REGISTRY_SERVICES)


class Proxy(Enum):
    """Whether a node sends its traffic through an HTTP proxy."""

    NO = auto()
    MAYBE = auto()
    YES = auto()


class Client:
    """Something in one subnet that has to join a cluster. This base class stands for Fargate or Auto Mode."""

    label = Subnet.label

    def __init__(
        self,
        user: Entity,
        subnet: Subnet,
        clusters: Candidates[Cluster],
        services: tuple[str, ...] = INTERFACE_SERVICES,
    ) -> None:
        self.user = user
        """What lists the subnet: a node group, a Fargate profile or an Auto Mode cluster."""
        self.services = services
        """The AWS services that it calls in order to join, besides S3."""
        self.subnet, self._clusters = subnet, clusters

    def __str__(self) -> str:
        return str(self.subnet)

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
    def is_outside_cluster_vpc(self) -> bool:
        """The rule node-subnets reports that."""
        return or_else(lambda: self.subnet.vpc.excludes(self.cluster.vpc), False)

    @property
    def has_public_ip(self) -> bool:
        return self.subnet.maps_public_ip

    @property
    def proxy(self) -> Proxy:
        return Proxy.NO

    @property
    def is_windows(self) -> bool | None:
        """None where the image does not show it."""
        return None

    @property
    def uses_fips(self) -> bool | None:
        """It pulls images from ECR's FIPS host names. None where the image does not show it."""
        return None

    def internet_route(self, table: RouteTable) -> Route | None:
        """The IPv4 default route, unless it leads to an internet gateway and the node has no public IP."""
        route = table.default_route(4)
        return None if route is None or (route.goes_to(Via.INTERNET) and not self.has_public_ip) else route

    def endpoints(self, service: str) -> Candidates[Endpoint]:
        return endpoints_for(self.vpc, service)

    def calls(self, endpoint: Endpoint) -> bool:
        """The endpoint has the host name, FIPS or not, that this node uses for the service."""
        if self.uses_fips is None or (self.uses_fips and not any(map(endpoint.is_for, REGISTRY_SERVICES))):
            return True
        return endpoint.is_fips == self.uses_fips

    def interface_endpoints(self) -> list[Endpoint]:
        """The endpoints to which private DNS sends the node's calls, whatever its routes are."""
        found = []
        for service in self.services:
            answers = known(self.endpoints(service).sure, lambda it: it.has_private_dns and self.calls(it))
            used = [endpoint for endpoint, is_used in answers if is_used]
            found += sorted(used, key=lambda endpoint: endpoint.is_fips)[:1]
        return found

    @once
    def uses_endpoints_alone(self) -> bool:
        """It can join without the internet."""
        return self.cluster.has_private_endpoint and all(self.endpoints(it).any(serves_name) for it in self.services)


class Node(Client):
    """An EC2 instance of a node group, started from one launch template in one subnet."""

    def __init__(self, launch: Launch, subnet: Subnet) -> None:
        self.launch, self.pool = launch, launch.fleet
        super().__init__(self.pool, subnet, self.pool.cluster)

    @property
    def has_public_ip(self) -> bool:
        return self.launch.has_public_ip_in(self.subnet)

    @property
    def is_windows(self) -> bool | None:
        return or_else(self._is_windows, None)

    def _is_windows(self) -> bool | None:
        launch = self.launch
        if launch.family or launch.is_amazon_linux:
            return launch.family is Family.WINDOWS
        return launch.bootstrap.runs_windows_script if launch.bootstrap.joins_eks else None

    @property
    def uses_fips(self) -> bool | None:
        pool = self.pool
        if not isinstance(pool, ManagedGroup):
            return None
        return or_else(lambda: None if self.launch.has_own_image else "FIPS" in (pool.ami_type or ""), None)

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
        return None in hosts or self.vpc in hosts or self.pool.stack.remembered(_has_private_link, self.vpc)


def nodes_of(launch: Launch) -> Candidates[Node]:
    """A node for each subnet that the group may use."""
    return launch.fleet.stack.remembered(_nodes_of, launch)


def _nodes_of(launch: Launch) -> Candidates[Node]:
    return launch.fleet.subnets.map(lambda subnet: Node(launch, subnet))


def fargate_pods_of(profile: FargateProfile) -> Candidates[Client]:
    # Whether Fargate needs the EC2 API is unconfirmed.
    return profile.subnets.map(lambda subnet: Client(profile, subnet, profile.cluster, REGISTRY_SERVICES))


def auto_mode_nodes_of(cluster: Cluster) -> Candidates[Client]:
    """The nodes of Auto Mode's built-in pools, which use the cluster's subnets."""
    if not (cluster.is_auto_mode and cluster.has_built_in_pools):
        return Candidates()
    return cluster.subnets.map(lambda subnet: Client(cluster, subnet, Candidates([cluster])))


def endpoints_for(vpc: Vpc, service: str) -> Candidates[Endpoint]:
    """The VPC's endpoints for an AWS service such as `sts`. One whose service is unknown may be for any."""
    return vpc.stack.remembered(_endpoints_for, vpc, service)


def _endpoints_for(vpc: Vpc, service: str) -> Candidates[Endpoint]:
    endpoints, doubt = vpc.endpoints, vpc.endpoints.doubt
    in_vpc = set(endpoints.sure)
    sure: list[Endpoint] = []
    maybe: list[Endpoint] = []
    for endpoint in endpoints:
        try:
            if endpoint.is_for(service):
                (sure if endpoint in in_vpc else maybe).append(endpoint)
        except Undecided as undecided:
            maybe.append(endpoint)
            doubt = undecided.doubt
    return Candidates.perhaps(maybe, doubt, sure=sure, complete=endpoints.is_complete)


def serves_name(endpoint: Endpoint) -> bool:
    """It is an interface endpoint that nodes find under the service's usual name, by private DNS or a private zone."""
    if endpoint.type != "Interface":
        return False
    service = (endpoint.aws_service or "").replace("-fips", "")
    return endpoint.has_private_dns or is_answered_privately(endpoint.vpc.one(), service)


def _has_private_link(vpc: Vpc) -> bool:
    return vpc.known_endpoints.any(lambda endpoint: not endpoint.is_for_aws_service)


def _vpcs_with_hosts(stack: Stack) -> set[Vpc | None]:
    """The VPCs in which something other than a node runs. None stands for any VPC."""
    found: set[Vpc | None] = {None} if stack.graph.of_type(tokens.LOAD_BALANCER, tokens.ECS_SERVICE) else set()
    for fleet in stack.all(Fleet):
        if or_else(lambda: fleet.membership, None) is None:  # noqa: B023
            found |= set(fleet.vpc) if fleet.vpc.is_complete else {None}
    return found
