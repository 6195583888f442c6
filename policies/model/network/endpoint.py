"""VPC endpoints, with what separate resources attach to them."""

from __future__ import annotations

from ...graph import Candidates
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, flag, once, text
from .security_group import SecurityGroup
from .subnet import Subnet
from .table import RouteTable
from .vpc import Vpc


class Endpoint(Entity):
    label = "VPC endpoint"
    TYPES = (tokens.ENDPOINT,)
    KIND = kinds.ENDPOINT

    vpc = Link(Vpc, "vpcId")
    subnets = Link(Subnet, "subnetIds")
    service = text("serviceName")
    _type = text("vpcEndpointType")
    _private_dns = flag("privateDnsEnabled")
    _tables = Link(RouteTable, "routeTableIds")
    _groups = Link(SecurityGroup, "securityGroupIds")
    _table_associations: Attached[EndpointTable] = Attached(lambda: EndpointTable, lambda it: it.endpoint)
    _group_associations: Attached[EndpointGroup] = Attached(lambda: EndpointGroup, lambda it: it.endpoint)
    _dns_settings: Attached[EndpointDns] = Attached(lambda: EndpointDns, lambda it: it.endpoint)

    @property
    def type(self) -> str:
        return self._type or "Gateway"

    @property
    def is_for_aws_service(self) -> bool:
        return "amazonaws." in (self.service or "") and ".vpce." not in (self.service or "")

    def is_for(self, service: str) -> bool:
        return (self.service or "").removesuffix(".cn").removesuffix("-fips").endswith(f".{service}")

    @once
    def has_private_dns(self) -> bool:
        return self._private_dns or self._dns_settings.any(lambda setting: setting.is_enabled)

    @once
    def tables(self) -> Candidates[RouteTable]:
        listed = self._tables
        # Ids that are computed from a VPC are often all its tables, from a look-up, and not its main table alone.
        if listed.doubt and any(
            edge.type in Vpc.TYPES for edge in self.stack.graph.edges(self.resource, "routeTableIds")
        ):
            listed = listed.doubting(listed.doubt)
        return Candidates.union([listed, self._table_associations.then(lambda association: association.table)])

    @once
    def security_groups(self) -> Candidates[SecurityGroup]:
        """With none listed, an endpoint has the VPC's default group."""
        listed = self._groups or self.vpc.map(lambda vpc: self.stack.view(SecurityGroup, vpc.resource))
        return Candidates.union([listed, self._group_associations.then(lambda association: association.group)])


class EndpointTable(Entity):
    TYPES = (tokens.ENDPOINT_TABLE,)
    endpoint = Link(Endpoint, "vpcEndpointId")
    table = Link(RouteTable, "routeTableId")


class EndpointGroup(Entity):
    TYPES = (tokens.ENDPOINT_GROUP,)
    endpoint = Link(Endpoint, "vpcEndpointId")
    group = Link(SecurityGroup, "securityGroupId")


class EndpointDns(Entity):
    TYPES = (tokens.ENDPOINT_DNS,)
    endpoint = Link(Endpoint, "vpcEndpointId")
    is_enabled = flag("privateDnsEnabled")


class HostedZone(Entity):
    """A private zone can do the work of an endpoint's private DNS."""

    TYPES = (tokens.HOSTED_ZONE,)
    name = text("name")
