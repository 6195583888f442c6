"""VPCs and what is in them: subnets, route tables, gateways, endpoints, ACLs and security groups.

These refer to each other in both directions, as they do in AWS. So a module names a class from a later one as
`network.Subnet`, which is looked up on first use.
"""

from . import late
from .acl import AclAssociation, AclRule, NetworkAcl
from .endpoint import Endpoint, EndpointDns, EndpointGroup, EndpointTable, HostedZone
from .gateway import (
    AnyGateway,
    EgressOnlyGateway,
    Eip,
    EipAssociation,
    Firewall,
    GatewayAttachment,
    Interface,
    InterfaceGroup,
    InternetGateway,
    NatGateway,
    TransitAttachment,
    TransitGateway,
    TransitRoute,
    VpnGateway,
)
from .prefix_list import PrefixList
from .route import Route
from .security_group import GroupRule, Peer, SecurityGroup
from .subnet import Subnet
from .table import MainTableAssociation, RoutePropagation, RouteTable, TableAssociation
from .target import Target, Via
from .vpc import BlockAssociation, DhcpAssociation, DhcpOptions, Peering, Vpc
from .zone import Zone

__all__ = [
    "AclAssociation",
    "AclRule",
    "AnyGateway",
    "BlockAssociation",
    "DhcpAssociation",
    "DhcpOptions",
    "EgressOnlyGateway",
    "Eip",
    "EipAssociation",
    "Endpoint",
    "EndpointDns",
    "EndpointGroup",
    "EndpointTable",
    "Firewall",
    "GatewayAttachment",
    "GroupRule",
    "HostedZone",
    "Interface",
    "InterfaceGroup",
    "InternetGateway",
    "MainTableAssociation",
    "NatGateway",
    "NetworkAcl",
    "Peer",
    "Peering",
    "PrefixList",
    "Route",
    "RoutePropagation",
    "RouteTable",
    "SecurityGroup",
    "Subnet",
    "TableAssociation",
    "Target",
    "TransitAttachment",
    "TransitGateway",
    "TransitRoute",
    "Via",
    "Vpc",
    "VpnGateway",
    "Zone",
    "late",
]
