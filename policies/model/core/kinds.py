"""What each kind of reference can name, and which resources pass such a reference on."""

from ...graph import Candidates, Graph, Kind, Props, Resource
from . import tokens as t


def _known_by(keys: tuple[str, ...], *types: str) -> dict[str, tuple[str, ...]]:
    return dict.fromkeys(types, keys)


def _ids(*types: str) -> dict[str, tuple[str, ...]]:
    return _known_by(("id",), *types)


def _named(*types: str, carriers: dict[str, str] | None = None) -> Kind:
    return Kind(_known_by(("id", "arn", "name"), *types), carriers=carriers, named=True)


_VPCS = (t.VPC, t.DEFAULT_VPC)
_CLUSTER_GROUP = {t.CLUSTER: ("vpcConfig.clusterSecurityGroupId",)}
_IN_A_VPC = (
    t.IPV4_BLOCK,
    t.IPV6_BLOCK,
    t.SUBNET,
    t.ROUTE_TABLE,
    t.SECURITY_GROUP,
    t.INTERNET_GATEWAY,
    t.INTERNET_GATEWAY_ATTACHMENT,
    t.DHCP_ASSOCIATION,
)

VPC = Kind(_ids(*_VPCS), carriers=dict.fromkeys(_IN_A_VPC, "vpcId"))
SUBNET = Kind(
    _ids(t.SUBNET, t.DEFAULT_SUBNET),
    carriers={t.TABLE_ASSOCIATION: "subnetId"},
    lists={t.CLUSTER: "vpcConfig.subnetIds"},
)
# A VPC stands for the table, the ACL and the security group that AWS makes with it.
ROUTE_TABLE = Kind(
    _ids(t.ROUTE_TABLE, t.DEFAULT_ROUTE_TABLE) | _known_by(("defaultRouteTableId", "mainRouteTableId"), *_VPCS),
    carriers=dict.fromkeys((t.TABLE_ASSOCIATION, t.MAIN_TABLE_ASSOCIATION, t.ROUTE), "routeTableId"),
    scopes=(t.SUBNET, t.AWSX_VPC),
)
ORIGINAL_TABLE = Kind(_known_by(("defaultRouteTableId", "mainRouteTableId"), *_VPCS))
ACL = Kind(_ids(t.ACL, t.DEFAULT_ACL) | _known_by(("defaultNetworkAclId",), *_VPCS))
ORIGINAL_ACL = Kind(_known_by(("defaultNetworkAclId",), *_VPCS))
SECURITY_GROUP = Kind(
    _ids(t.SECURITY_GROUP, t.DEFAULT_SECURITY_GROUP) | _CLUSTER_GROUP | _known_by(("defaultSecurityGroupId",), *_VPCS),
    carriers=dict.fromkeys((t.GROUP_RULE, t.INGRESS_RULE, t.EGRESS_RULE), "securityGroupId"),
)
TAGGABLE = Kind(_ids(*_VPCS, t.SUBNET, t.DEFAULT_SUBNET, t.SECURITY_GROUP, t.INSTANCE) | _CLUSTER_GROUP)
DHCP_OPTIONS = Kind(_ids(t.DHCP_OPTIONS))
PREFIX_LIST = Kind(_ids(t.PREFIX_LIST))

INTERNET_GATEWAY = Kind(_ids(t.INTERNET_GATEWAY), carriers={t.INTERNET_GATEWAY_ATTACHMENT: "internetGatewayId"})
VPN_GATEWAY = Kind(_ids(t.VPN_GATEWAY), carriers={t.VPN_GATEWAY_ATTACHMENT: "vpnGatewayId"})
ANY_GATEWAY = Kind(
    _ids(t.INTERNET_GATEWAY, t.VPN_GATEWAY), carriers={**INTERNET_GATEWAY.carriers, **VPN_GATEWAY.carriers}
)
NAT_GATEWAY = Kind(_ids(t.NAT_GATEWAY))
EGRESS_ONLY_GATEWAY = Kind(_ids(t.EGRESS_ONLY_GATEWAY))
PEERING = Kind(_ids(t.PEERING), carriers={t.PEERING_ACCEPTER: "vpcPeeringConnectionId"})
TRANSIT_GATEWAY = Kind(_ids(t.TRANSIT_GATEWAY), carriers={t.TRANSIT_ATTACHMENT: "transitGatewayId"})
TRANSIT_ATTACHMENT = Kind(_ids(t.TRANSIT_ATTACHMENT))
FIREWALL = Kind({t.FIREWALL: ("firewallStatuses.syncStates.attachments.endpointId",)})
ENDPOINT = Kind(_ids(t.ENDPOINT))
INTERFACE = Kind(
    {t.INTERFACE: ("id",), t.INSTANCE: ("id", "primaryNetworkInterfaceId"), t.NAT_GATEWAY: ("networkInterfaceId",)}
)
EIP = Kind(_known_by(("id", "allocationId"), t.EIP))

LAUNCH_TEMPLATE = _named(t.LAUNCH_TEMPLATE)
LAUNCH_CONFIGURATION = _named(t.LAUNCH_CONFIGURATION)
SCALING_GROUP = _named(t.SCALING_GROUP)
RESERVATION = Kind(_known_by(("id", "arn"), t.RESERVATION, t.CAPACITY_BLOCK))
RESOURCE_GROUP = _named(t.RESOURCE_GROUP, carriers={t.RESOURCE_GROUP_MEMBER: "groupArn"})
PLACEMENT_GROUP = Kind(_known_by(("id", "arn", "name", "placementGroupId"), t.PLACEMENT_GROUP), named=True)

_SUBNET_PATHS = {
    t.CLUSTER: ("vpcConfig", "subnetIds"),
    t.NODE_GROUP: ("subnetIds",),
    t.FARGATE_PROFILE: ("subnetIds",),
    t.SCALING_GROUP: ("vpcZoneIdentifiers",),
    t.INSTANCE: ("subnetId",),
}


def vpcs_of(graph: Graph, resource: Resource) -> frozenset[Resource]:
    """The VPCs that a cluster or a group of nodes may be in. Empty where that is not known."""

    def vpc_in(props: Props) -> Candidates[Resource]:
        return graph.resolve(props, "vpcId", VPC)

    if not (path := _SUBNET_PATHS.get(resource.type)):
        return frozenset()
    found = graph.resolve(resource.inputs.at(path), path[-1], SUBNET).then(lambda subnet: vpc_in(subnet.inputs))
    if not found.is_complete and resource.type == t.CLUSTER and resource.exists:
        found = vpc_in(resource.outputs.block("vpcConfig"))
    return frozenset(found if found.is_complete else found.sure)


CLUSTER = Kind(
    _known_by(("id", "arn", "name"), t.CLUSTER),
    carriers=dict.fromkeys((t.ACCESS_ENTRY, t.ADDON, t.NODE_GROUP), "clusterName"),
    named=True,
    vpcs_of=vpcs_of,
)
ROLE = _named(
    t.ROLE, carriers={t.ROLE_POLICY_ATTACHMENT: "role", t.ACCESS_ENTRY: "principalArn", t.INSTANCE_PROFILE: "role"}
)
PRINCIPAL = _named(t.ROLE, carriers={t.ACCESS_ENTRY: "principalArn"})
INSTANCE_PROFILE = _named(t.INSTANCE_PROFILE)
POLICY = _named(t.POLICY)
KMS_KEY = Kind(_known_by(("id", "arn", "keyId"), t.KMS_KEY), carriers={t.KMS_ALIAS: "targetKeyId"})
