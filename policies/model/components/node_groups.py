"""What a node group component takes from its cluster.

It is handed the cluster, and perhaps an instance profile, as whole resources. Values that it reads from those are
unknown in a preview, and have no edges.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...graph import STACK_REFERENCE, Doubt, Resource, or_else
from ...graph.resource import type_in
from ..core import kinds
from ..core import tokens as t
from .children import NODE_COMPONENTS, is_made_by, made_by, maker_of

if TYPE_CHECKING:
    from ..core.stack import Stack

_SUBNET_KEYS = {
    t.NODE_GROUP: "subnetIds",
    t.SCALING_GROUP: "vpcZoneIdentifiers",
    t.CLOUDFORMATION_STACK: "templateBody",
}
_ANY = object()
_MOST_CANDIDATES = 20
"""Offering more to every node group would take quadratic time, and decide nothing."""
_LAUNCHERS = (t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION)


def clusters_of(stack: Stack, component: Resource) -> list[Resource]:
    """The clusters that a pulumi-eks component may belong to. Empty where that may be one out of view."""
    return stack.remembered(_clusters_of, stack, component)


def _clusters_of(stack: Stack, component: Resource) -> list[Resource]:
    graph = stack.graph
    if component.type == t.EKS_COMPONENT:
        return made_by(stack, component, t.CLUSTER)
    members = [component, *graph.descendants(component)]
    urns = sorted({urn for member in members for urn in member.dependencies})
    used = [*graph.ancestors(component), *filter(None, (graph.beside(component, urn) for urn in urns))]
    if pointed_at := list(dict.fromkeys(cluster for it in used for cluster in _cluster_behind(stack, it))):
        return pointed_at
    if any(type_in(urn) in (t.CLUSTER, t.EKS_COMPONENT) for urn in urns):
        return []  # one that is read with get()
    clusters = _clusters_near(stack, component)
    references = {urn for urn in urns if type_in(urn) == STACK_REFERENCE}
    # A reference that the cluster uses too supplies something that they share, such as the network.
    is_unexplained = references and any(references.difference(cluster.dependencies) for cluster in clusters)
    return [] if is_unexplained and stack.caveat(_may_be_elsewhere(component, "it uses another stack")) else clusters


def _may_be_elsewhere(component: Resource, sign: str) -> Doubt:
    reason = f"{component} may belong to a cluster out of view, as {sign}"
    return Doubt(reason, "preview again once its cluster is deployed", pending=True)


def _cluster_behind(stack: Stack, resource: Resource) -> list[Resource]:
    """The cluster itself, or the one that was made along with the resource."""
    if resource.type == t.CLUSTER:
        return [resource]
    component = maker_of(stack, resource) or resource
    return made_by(stack, component, t.CLUSTER) if component.type == t.EKS_COMPONENT else []


def _clusters_near(stack: Stack, component: Resource) -> list[Resource]:
    """Those in the same component of the program's own, if any, and among them those in the nodes' VPC."""
    graph, index = stack.graph, stack.shared(_cluster_index)
    scopes = (*(it.urn for it in graph.ancestors(component)), "")
    scope = next(((component.origin, urn) for urn in scopes if (component.origin, urn, _ANY) in index), None)
    groups = made_by(stack, component, *_SUBNET_KEYS)
    if scope is None or not groups:
        return []
    clusters = index[*scope, _ANY]
    if vpcs := kinds.vpcs_of(graph, groups[0]):
        places = (*sorted(vpcs, key=lambda vpc: (vpc.urn, vpc.name)), None)
        if nearby := [cluster for vpc in places for cluster in index.get((*scope, vpc), [])[: _MOST_CANDIDATES + 1]]:
            clusters = list(dict.fromkeys(nearby))
        elif stack.caveat(_may_be_elsewhere(component, "its subnets are in another VPC")):
            return []
    if len(clusters) > _MOST_CANDIDATES:
        return []
    return [cluster for cluster in clusters if not graph.accounts.are_apart(groups[0], cluster)]


def _cluster_index(stack: Stack) -> dict[tuple[str, str, object], list[Resource]]:
    """Clusters by their stack, by each ancestor or none, and by their VPC, which is None where it is not known.

    A node group component takes a cluster component, so a plain cluster counts only in a stack that has none.
    """
    graph = stack.graph
    made = {cluster for cluster in graph.of_type(t.CLUSTER) if is_made_by(stack, cluster, t.EKS_COMPONENT)}
    origins = {cluster.origin for cluster in made}
    index: dict[tuple[str, str, object], list[Resource]] = {}
    for cluster in graph.of_type(t.CLUSTER):
        if cluster in made or cluster.origin not in origins:
            for urn in (*(it.urn for it in graph.ancestors(cluster)), ""):
                for vpc in (_ANY, *(kinds.vpcs_of(graph, cluster) or [None])):
                    index.setdefault((cluster.origin, urn, vpc), []).append(cluster)
    return index


def inherits_subnets(stack: Stack, group: Resource) -> bool:
    """Its unknown subnets come from nothing but its cluster: the program gave the component none."""
    component = maker_of(stack, group)
    if component is None or component.type not in NODE_COMPONENTS or group.type not in _SUBNET_KEYS:
        return False
    sources = stack.graph.edges(group, _SUBNET_KEYS[group.type])
    return all(component in stack.graph.ancestors(source) for source in sources)


def keeps_one_zone(stack: Stack, group: Resource) -> bool:
    """With `enableEfaSupport`, the component makes a placement group, and drops the subnets of all other zones."""
    component = maker_of(stack, group)
    return component is not None and bool(made_by(stack, component, t.PLACEMENT_GROUP))


def profiles_of(stack: Stack, component: Resource) -> list[Resource]:
    """The instance profiles that a component's self-managed nodes may have.

    They have the one that the component was given, or else the one that its cluster made. Nothing depends on a given
    one, so it shows as a profile that is otherwise unused.
    """
    makers = (maker_of(stack, cluster) for cluster in clusters_of(stack, component))
    defaults = [profile for maker in makers if maker for profile in made_by(stack, maker, t.INSTANCE_PROFILE)]
    if defaults and component.type == t.EKS_COMPONENT:
        return defaults
    unused, takers = stack.shared(_unused_profiles).get(component.origin, ([], 0))
    doubt = Doubt(f"the instance profile of {component} is not known yet", "preview again once it is deployed", True)
    if not (unused or defaults) or stack.caveat(doubt):  # it may have been given a profile's name instead
        return []
    return [] if len(unused) > _MOST_CANDIDATES else unused if len(unused) >= takers else [*unused, *defaults]


def _unused_profiles(stack: Stack) -> dict[str, tuple[list[Resource], int]]:
    """For each stack, the profiles that nothing refers to, and the number of components that may have taken one."""
    graph = stack.graph
    used = {(resource.origin, urn) for resource in graph.resources for urn in resource.dependencies}
    takers: dict[str, int] = {}
    for launcher in graph.of_type(*_LAUNCHERS):
        if is_made_by(stack, launcher, *t.EKS_NODE_COMPONENTS):
            takers[launcher.origin] = takers.get(launcher.origin, 0) + 1
    found: dict[str, tuple[list[Resource], int]] = {}
    for profile in graph.of_type(t.INSTANCE_PROFILE):
        unused, _ = found.setdefault(profile.origin, ([], max(takers.get(profile.origin, 0), 1)))
        if (profile.origin, profile.urn) not in used and not maker_of(stack, profile):
            unused.append(profile)
    return found


def control_plane_groups(stack: Stack, cluster: Resource) -> list[Resource]:
    """The security group that nodes' rules name: the one that the cluster lists, or else the one that EKS makes."""
    if not or_else(lambda: cluster.inputs.block("vpcConfig").may_be_set("securityGroupIds"), True):
        return [cluster]
    return [edge for edge in stack.graph.edges(cluster, "vpcConfig") if edge.type == t.SECURITY_GROUP]
