"""The network and the cluster as typed entities. Rules, an organisation's own too, are written against these."""

from .access import Access, AccessEntry, AuthMap
from .acl import AclRule, NetworkAcl
from .capacity import PlacementGroup, Reservation, ReservationChoice, ResourceGroup
from .cidr import Cidr, CidrField
from .cluster import Addon, Cluster, FargateProfile
from .component import EksComponent
from .endpoint import Endpoint
from .entity import Entity
from .fleet import Fleet, NodePool
from .gateway import EgressOnlyGateway, Interface, InternetGateway, NatGateway, VpnGateway
from .iam import Role
from .image import Family
from .instance import Instance
from .kms import KmsKey
from .kubernetes import NodeClass, Workloads
from .launch import Launch
from .managed_group import ManagedGroup
from .prefix_list import PrefixList
from .route import Route
from .scaling_group import ScalingGroup, ScalingTag
from .security_group import GroupRule, SecurityGroup
from .settings import LaunchConfiguration, LaunchTemplate, Settings
from .stack import Stack
from .subnet import Subnet
from .table import MainTableAssociation, RouteTable, TableAssociation
from .tags import Tags
from .target import Target, Via
from .vpc import BlockAssociation, Peering, Vpc
from .zone import Zone

__all__ = [
    "Access",
    "AccessEntry",
    "AclRule",
    "Addon",
    "AuthMap",
    "BlockAssociation",
    "Cidr",
    "CidrField",
    "Cluster",
    "EgressOnlyGateway",
    "EksComponent",
    "Endpoint",
    "Entity",
    "Family",
    "FargateProfile",
    "Fleet",
    "GroupRule",
    "Instance",
    "Interface",
    "InternetGateway",
    "KmsKey",
    "Launch",
    "LaunchConfiguration",
    "LaunchTemplate",
    "MainTableAssociation",
    "ManagedGroup",
    "NatGateway",
    "NetworkAcl",
    "NodeClass",
    "NodePool",
    "Peering",
    "PlacementGroup",
    "PrefixList",
    "Reservation",
    "ReservationChoice",
    "ResourceGroup",
    "Role",
    "Route",
    "RouteTable",
    "ScalingGroup",
    "ScalingTag",
    "SecurityGroup",
    "Settings",
    "Stack",
    "Subnet",
    "TableAssociation",
    "Tags",
    "Target",
    "Via",
    "Vpc",
    "VpnGateway",
    "Workloads",
    "Zone",
]
