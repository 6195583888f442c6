"""Corrects the edges and the unknown inputs that components leave, so that they read like a hand-written program's."""

from __future__ import annotations

from ...graph import PENDING, Props, Resource, or_else
from ..core import tokens as t
from ..core.stack import Stack
from .children import NODE_COMPONENTS, made_by, maker_of
from .node_groups import clusters_of, control_plane_groups, profiles_of

_ROUTING = (t.ROUTE, t.ROUTE_TABLE, t.DEFAULT_ROUTE_TABLE, t.TABLE_ASSOCIATION, t.MAIN_TABLE_ASSOCIATION)
_NOT_ABOUT_ROUTING = ("vpcId", "subnetId", "defaultRouteTableId")
_ON_EVERY_OUTPUT = (t.AWSX_VPC, t.VPC, t.SUBNET)
"""Every output of an awsx VPC has edges to these, whatever it holds."""

_FROM_THE_CLUSTER = {
    t.NODE_GROUP: ("clusterName", "version"),
    t.SCALING_GROUP: ("tags",),
    t.LAUNCH_TEMPLATE: ("userData", "networkInterfaces"),
    t.LAUNCH_CONFIGURATION: ("userData",),
}
"""The properties that a node group component computes from its cluster."""
_ROLE_KEYS = ("nodeRoleArn", "role", "principalArn")
_GROUP_KEYS = ("securityGroupId", "sourceSecurityGroupId")


def corrected_edges(stack: Stack, resource: Resource, key: str, edges: list[Resource]) -> list[Resource]:
    if resource.type in _ROUTING:
        return edges if key in _NOT_ABOUT_ROUTING else _without_incidental(stack, edges)
    if key in _ROLE_KEYS and _has(edges, t.EKS_COMPONENT):
        return _with_roles(stack, edges, is_for_nodes=resource.type in (t.NODE_GROUP, t.INSTANCE_PROFILE))
    component = maker_of(stack, resource)
    if component is None and "securitygroup" in key.lower():
        return [*edges, *_inside_core(stack, edges, t.SECURITY_GROUP)]
    if component is None or component.type not in (t.EKS_COMPONENT, *NODE_COMPONENTS):
        return edges
    if key == "iamInstanceProfile":
        return edges if _has(edges, t.INSTANCE_PROFILE) else [*edges, *profiles_of(stack, component)]
    if component.type == t.EKS_COMPONENT:
        return edges
    if key in _FROM_THE_CLUSTER.get(resource.type, ()):
        is_added_to = key == "userData" and not _has(edges, t.CLUSTER)
        return [*edges, *clusters_of(stack, component)] if is_added_to or not edges else edges
    if edges:
        return edges
    if resource.type == t.GROUP_RULE and key in _GROUP_KEYS:
        return [group for cluster in clusters_of(stack, component) for group in control_plane_groups(stack, cluster)]
    if resource.type == t.SECURITY_GROUP and key == "vpcId":
        makers = filter(None, (maker_of(stack, cluster) for cluster in clusters_of(stack, component)))
        groups = (group for maker in makers for group in made_by(stack, maker, t.SECURITY_GROUP))
        return list(dict.fromkeys(edge for group in groups for edge in stack.graph.edges(group, key)))
    return edges


def _has(edges: list[Resource], token: str) -> bool:
    return any(edge.type == token for edge in edges)


def _inside_core(stack: Stack, edges: list[Resource], token: str) -> list[Resource]:
    """The children that a cluster's `core` output holds without an edge to them. Its edges go on to the network."""
    is_core = _has(edges, t.CLUSTER) and (_has(edges, t.SUBNET) or _has(edges, t.ROLE))
    components = [edge for edge in edges if is_core and edge.type == t.EKS_COMPONENT]
    return [child for component in components for child in made_by(stack, component, token) if child not in edges]


def _with_roles(stack: Stack, edges: list[Resource], *, is_for_nodes: bool) -> list[Resource]:
    """`cluster.instanceRoles[0].arn` has an edge to the component, and perhaps none to the role.

    That is the node role that the component made, or else one that it was given, and never the control plane's.
    """
    others = [edge for edge in edges if edge.type != t.EKS_COMPONENT]
    if _has(edges, t.ROLE):
        return others if is_for_nodes else [*others, *_inside_core(stack, edges, t.ROLE)]
    roles = (role for edge in edges for role in made_by(stack, edge, t.ROLE))
    return [*others, *(role for role in roles if is_for_nodes and role.name.endswith("-instanceRole-role"))]


def _without_incidental(stack: Stack, edges: list[Resource]) -> list[Resource]:
    """`vpc.natGateways[0].id` has edges to the NAT gateways, and also to the VPC and to every subnet."""
    if not _has(edges, t.AWSX_VPC):
        return edges

    def holder(edge: Resource) -> Resource | None:
        return next((it for it in (edge, *stack.graph.ancestors(edge)) if it.type == t.AWSX_VPC), None)

    read = {holder(edge) for edge in edges if edge.type not in _ON_EVERY_OUTPUT} - {None}
    return [edge for edge in edges if edge.type not in _ON_EVERY_OUTPUT or holder(edge) not in read]


def corrected_inputs(stack: Stack, resource: Resource) -> Props:
    """pulumi-eks computes all three Auto Mode settings from the node role's ARN, so they are unknown together.

    It sets `computeConfig` only for Auto Mode. EKS takes a node role only along with built-in node pools.
    """
    inputs = resource.inputs
    if resource.type != t.CLUSTER or or_else(lambda: inputs.raw("computeConfig"), None) is not PENDING:
        return inputs
    if not maker_of(stack, resource):
        return inputs
    has_role = _has(stack.graph.edges(resource, "computeConfig"), t.ROLE)
    auto_mode = {
        "computeConfig": {"enabled": True, "nodeRoleArn": PENDING, "nodePools": [PENDING] if has_role else PENDING},
        "storageConfig": {"blockStorage": {"enabled": True}},
        "kubernetesNetworkConfig": {
            "elasticLoadBalancing": {"enabled": True},
            "ipFamily": PENDING,
            "serviceIpv4Cidr": PENDING,
        },
    }
    return Props(resource, lambda key: auto_mode.get(key, PENDING) if (it := inputs.raw(key)) is PENDING else it)
