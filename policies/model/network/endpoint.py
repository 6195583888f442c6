"""VPC endpoints, with the subnets, tables, security groups and DNS settings that separate resources give them."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from ...graph import Candidates, Kind, known, like, passing
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, flag, is_set, once, refers, text
from .security_group import SecurityGroup
from .subnet import Subnet
from .table import RouteTable
from .vpc import Vpc

if TYPE_CHECKING:
    from ..core.stack import Stack

REGION = r"[a-z]{2,4}(?:-[a-z]+)+-\d+"
_ENDPOINT_SUBNET = "aws:ec2/vpcEndpointSubnetAssociation:VpcEndpointSubnetAssociation"


class Endpoint(Entity):
    """An `ec2.VpcEndpoint`. A gateway endpoint adds a route to tables, and an interface endpoint is in subnets."""

    label = "VPC endpoint"
    TYPES = (tokens.ENDPOINT,)
    KIND = kinds.ENDPOINT

    vpc = Link(Vpc, "vpcId")
    service = text("serviceName")
    sets_service_region = is_set("serviceRegion")
    sets_private_dns = flag("privateDnsEnabled")
    _listed_tables = Link(RouteTable, "routeTableIds")
    listed_groups = Link(SecurityGroup, "securityGroupIds")
    _listed_subnets = Link(Subnet, "subnetIds")
    _type = text("vpcEndpointType")
    _table_associations: Attached[EndpointTable] = Attached(lambda: EndpointTable, lambda it: it.endpoint)
    _group_associations: Attached[EndpointGroup] = Attached(lambda: EndpointGroup, lambda it: it.endpoint)
    _subnet_associations: Attached[EndpointSubnet] = Attached(lambda: EndpointSubnet, lambda it: it.endpoint)
    _dns_settings: Attached[EndpointDns] = Attached(lambda: EndpointDns, lambda it: it.endpoint)

    @property
    def type(self) -> str:
        return self._type or "Gateway"

    @once
    def _name_parts(self) -> tuple[str, str] | None:
        """The region and the service in `com.amazonaws.us-west-2.ecr.api`. Other partitions have other prefixes."""
        name = self.service or ""
        parts = None if ".vpce." in name else re.search(rf"\.({REGION})\.(.+)", name)
        return (like(name, parts[1]), like(name, parts[2])) if parts else None

    @property
    def service_region(self) -> str | None:
        """The region in the service's name."""
        return self._name_parts[0] if self._name_parts else None

    @property
    def aws_service(self) -> str | None:
        """Such as `ecr.api` or `ecr-fips.api`. None for a PrivateLink service that is not AWS's."""
        return self._name_parts[1] if self._name_parts else None

    @property
    def is_for_aws_service(self) -> bool:
        return self.aws_service is not None

    @property
    def is_fips(self) -> bool:
        return "-fips" in (self.aws_service or "")

    def is_for(self, service: str) -> bool:
        """It is for a service such as `ecr.api`, or for its FIPS form."""
        return (self.service or "").removesuffix(".cn").replace("-fips", "").endswith(f".{service}")

    def interface_settings(self) -> list[str]:
        """Those that it sets of the properties that only an interface endpoint takes."""
        given = {
            "subnetIds": lambda: _names_any(self._listed_subnets),
            "securityGroupIds": lambda: _names_any(self.listed_groups),
            "privateDnsEnabled": lambda: self.sets_private_dns,
        }
        return list(passing(given, lambda key: given[key]()))

    @property
    def lists_tables(self) -> bool:
        return _names_any(self._listed_tables)

    @once
    def has_private_dns(self) -> bool:
        """In its VPC, the service's usual host name resolves to it."""
        return self.type == "Interface" and (
            self.sets_private_dns or self._dns_settings.any(lambda setting: setting.is_enabled)
        )

    @property
    def resolves_only_for_inbound_resolver(self) -> bool:
        """For S3, AWS turns this on unless there are `dnsOptions`. Inside them, the provider sends unset as false."""
        if not (self.type == "Interface" and self.aws_service == "s3" and self.sets_private_dns):
            return False
        if not self.props.declares("dnsOptions"):
            return True
        return bool(self.props.block("dnsOptions").flag("privateDnsOnlyForInboundResolverEndpoint"))

    @refers
    def subnets(self) -> Candidates[Subnet]:
        """Where it has an interface. With none in the program, those that a refresh has recorded."""
        listed = self._listed_subnets or Candidates.union(
            self.refer(Subnet, it, "subnetId") for it in self.props.blocks("subnetConfigurations")
        )
        declared = Candidates.union([listed, self._subnet_associations.then(lambda association: association.subnet)])
        return declared or (self.refer(Subnet, self.resource.outputs, "subnetIds") if self.exists else declared)

    @once
    def tables(self) -> Candidates[RouteTable]:
        listed = self._listed_tables
        # Ids that are computed from a VPC are often all its tables, from a look-up, and not its main table alone.
        if listed.doubt and any(
            edge.type in Vpc.TYPES for edge in self.stack.graph.edges(self.resource, "routeTableIds")
        ):
            listed = listed.doubting(listed.doubt)
        return Candidates.union([listed, self._table_associations.then(lambda association: association.table)])

    @once
    def security_groups(self) -> Candidates[SecurityGroup]:
        """With none listed, an endpoint has the VPC's default group."""
        listed = self.listed_groups or self.vpc.map(lambda vpc: self.stack.view(SecurityGroup, vpc.resource))
        return Candidates.union([listed, self._group_associations.then(lambda association: association.group)])

    def earlier_with_private_dns(self) -> Endpoint | None:
        """Another endpoint that already gives this service's host name private DNS in the VPC."""
        rivals = self.stack.shared(_by_host_name).get((self.vpc.one(), self.service), [])
        return self._other_claimant(rivals)

    def earlier_on_table(self, table: RouteTable) -> Endpoint | None:
        """Another gateway endpoint for this service that is, or may be, on the table."""
        return self._other_claimant(self.stack.shared(_by_table).get((table, self.service), []))

    def _other_claimant(self, rivals: list[Endpoint]) -> Endpoint | None:
        first = self.stack.first_claimant(rivals) if rivals else self
        return None if first is self else first


def _names_any(references: Candidates[Entity]) -> bool:
    """An unknown list may turn out to be empty, unless it was computed from resources of the right type."""
    return bool(list(references) or references.at_most())


def _declared(stack: Stack) -> list[Endpoint]:
    """One that was read from AWS may be one that this stack holds, or is about to delete."""
    return [endpoint for endpoint in stack.all(Endpoint) if not endpoint.resource.is_observed]


def _by_host_name(stack: Stack) -> dict[tuple[Vpc, str | None], list[Endpoint]]:
    grouped = defaultdict(list)
    for endpoint, key in known(_declared(stack), lambda it: (it.vpc.one(), it.service) if it.has_private_dns else None):
        grouped[key].append(endpoint)
    return grouped


def _by_table(stack: Stack) -> dict[tuple[RouteTable, str | None], list[Endpoint]]:
    grouped: dict[tuple[RouteTable, str | None], list[Endpoint]] = defaultdict(list)
    for endpoint, service in known(_declared(stack), lambda it: it.service if it.type == "Gateway" else None):
        for table in endpoint.tables if endpoint.tables.is_complete else ():
            grouped[table, service].append(endpoint)
    return grouped


class EndpointTable(Entity):
    """An `ec2.VpcEndpointRouteTableAssociation`."""

    TYPES = (tokens.ENDPOINT_TABLE,)
    endpoint = Link(Endpoint, "vpcEndpointId")
    table = Link(RouteTable, "routeTableId")


class EndpointSubnet(Entity):
    """An `ec2.VpcEndpointSubnetAssociation`."""

    TYPES = (_ENDPOINT_SUBNET,)
    endpoint = Link(Endpoint, "vpcEndpointId")
    subnet = Link(Subnet, "subnetId")


class EndpointGroup(Entity):
    """An `ec2.SecurityGroupAssociation`, which gives an endpoint a security group."""

    TYPES = (tokens.ENDPOINT_GROUP,)
    endpoint = Link(Endpoint, "vpcEndpointId")
    group = Link(SecurityGroup, "securityGroupId")


class EndpointDns(Entity):
    """A `vpc.EndpointPrivateDns`."""

    TYPES = (tokens.ENDPOINT_DNS,)
    endpoint = Link(Endpoint, "vpcEndpointId")
    is_enabled = flag("privateDnsEnabled")


class HostedZone(Entity):
    """A Route 53 zone. A private one can do the work of an endpoint's private DNS."""

    label = "hosted zone"
    TYPES = (tokens.HOSTED_ZONE,)
    KIND = Kind({tokens.HOSTED_ZONE: ("id", "zoneId")})
    name = text("name")

    @once
    def vpcs(self) -> Candidates[Vpc]:
        """Those that it lists itself. A `ZoneAssociation` can add others."""
        return Candidates.union(self.refer(Vpc, it, "vpcId") for it in self.props.blocks("vpcs"))
