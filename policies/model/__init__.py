"""The network and the cluster as typed entities. Rules, an organisation's own too, are written against these."""

from ..graph import HIDDEN, Candidates, Doubt, Match, Undecided, any_of, either, known, like, listed, or_else, passing
from .cidr import Cidr, CidrField
from .compute.capacity import PlacementGroup, Reservation, ReservationChoice, ResourceGroup
from .compute.image import Family
from .compute.settings import LaunchConfiguration, LaunchTemplate, Settings
from .core.entity import Attached, Entity, Link, read_types
from .core.stack import Stack
from .core.tags import Tags
from .eks.access import Access, AccessEntry, AuthMap
from .eks.addon import Addon
from .eks.cluster import Cluster, FargateProfile
from .eks.component import EksComponent
from .eks.fleet import Fleet, NodePool
from .eks.instance import Instance
from .eks.kubernetes import NodeClass, Workloads
from .eks.launch import Launch
from .eks.managed_group import ManagedGroup
from .eks.scaling_group import ScalingGroup, ScalingTag
from .identity.iam import Role
from .identity.kms import KmsKey
from .network.acl import AclRule, NetworkAcl
from .network.endpoint import Endpoint
from .network.gateway import EgressOnlyGateway, Interface, InternetGateway, NatGateway, VpnGateway
from .network.prefix_list import PrefixList
from .network.route import Route
from .network.security_group import GroupRule, SecurityGroup
from .network.subnet import Subnet
from .network.table import MainTableAssociation, RouteTable, TableAssociation
from .network.target import Target, Via
from .network.vpc import BlockAssociation, Peering, Vpc
from .network.zone import Zone

__all__ = [
    "HIDDEN",
    "Access",
    "AccessEntry",
    "AclRule",
    "Addon",
    "Attached",
    "AuthMap",
    "BlockAssociation",
    "Candidates",
    "Cidr",
    "CidrField",
    "Cluster",
    "Doubt",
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
    "Link",
    "MainTableAssociation",
    "ManagedGroup",
    "Match",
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
    "Undecided",
    "Via",
    "Vpc",
    "VpnGateway",
    "Workloads",
    "Zone",
    "any_of",
    "either",
    "known",
    "like",
    "listed",
    "or_else",
    "passing",
    "read_types",
]
