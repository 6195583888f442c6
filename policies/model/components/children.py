"""Which resources a component made.

Having a component as its parent is not enough: programs pass `parent=cluster` to resources of their own. So a child
is known by its type and its name, or for awsx by the type of its parent.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ...graph import Resource, or_else
from ..core import tokens as t

if TYPE_CHECKING:
    from ..core.stack import Stack

NODE_COMPONENTS = (t.EKS_MANAGED_COMPONENT, *t.EKS_NODE_COMPONENTS)
CNI_COMPONENT = "eks:index:VpcCniAddon"
ADDON_COMPONENT = "eks:index:Addon"
GROUP_COMPONENT = "eks:index:NodeGroupSecurityGroup"
_ROLE_COMPONENT = "eks:index:ServiceRole"
_COMPONENTS = (t.AWSX_VPC, t.EKS_COMPONENT, *NODE_COMPONENTS, CNI_COMPONENT, ADDON_COMPONENT, GROUP_COMPONENT)

_AWSX_PARENTS = {
    t.VPC: t.AWSX_VPC,
    **dict.fromkeys((t.SUBNET, t.INTERNET_GATEWAY, t.ENDPOINT, t.SECURITY_GROUP, t.GROUP_RULE), t.VPC),
    **dict.fromkeys((t.ROUTE_TABLE, t.NAT_GATEWAY, t.EIP), t.SUBNET),
    **dict.fromkeys((t.ROUTE, t.TABLE_ASSOCIATION), t.ROUTE_TABLE),
}
"""What awsx makes, and the parent that it gives each."""
_SUFFIXES = {
    t.CLUSTER: "-eksCluster",
    t.SECURITY_GROUP: "-(eksCluster|node)SecurityGroup",
    t.GROUP_RULE: "-eks[A-Za-z]+Rule",
    t.LAUNCH_TEMPLATE: "-launchTemplate",
    t.LAUNCH_CONFIGURATION: "-nodeLaunchConfiguration",
    t.CLOUDFORMATION_STACK: "-nodes",
    t.INSTANCE_PROFILE: "-instanceProfile",
    t.FARGATE_PROFILE: "-?fargateProfile",
    t.ADDON: "-(kube-proxy|coredns|vpc-cni)",
    t.CONFIG_MAPS[0]: "-nodeAccess",
    t.OIDC_PROVIDER: "-oidcProvider",
    t.ROLE: "-(eks|instance|node|podExecution)Role-role",
    t.ROLE_POLICY_ATTACHMENT: "-(eks|instance|node|podExecution)Role-[0-9a-f]+",
    t.ROLE_POLICY: "-EKSWorkerCustomPolicy",
}
"""What pulumi-eks adds to the component's name, for each type of child."""
_SAME_NAME = (t.NODE_GROUP, t.SCALING_GROUP, t.PLACEMENT_GROUP, t.ADDON)
_KEYED = (t.ACCESS_ENTRY, t.ACCESS_POLICY)
"""These are named after the component and a key of `accessEntries`."""


def maker_of(stack: Stack, resource: Resource) -> Resource | None:
    """The component in the program that made the resource. None for a resource that the program declares itself.

    Where a resource is judged alone, this is a stand-in, whose name is empty if the child's does not give it away.
    """
    return stack.remembered(_maker_of, stack, resource) if "$" in resource.urn else None


def is_made_by(stack: Stack, resource: Resource, *component_types: str) -> bool:
    maker = maker_of(stack, resource)
    return maker is not None and maker.type in component_types


def made_by(stack: Stack, component: Resource, *types: str) -> list[Resource]:
    """The component's own children of these types."""
    return [child for child in stack.shared(_by_maker).get(component, ()) if child.type in types]


def tier_of(subnet: Resource) -> str | None:
    """The `type` of an awsx subnet's entry in `subnetSpecs`, in lower case, as its `SubnetType` tag gives it."""
    tier = or_else(lambda: subnet.inputs.entries("tags").get("SubnetType"), None)
    return tier.lower() if tier and isinstance(tier, str) else None


def _by_maker(stack: Stack) -> dict[Resource, list[Resource]]:
    grouped: dict[Resource, list[Resource]] = {}
    for resource in stack.graph.resources:
        if maker := maker_of(stack, resource):
            grouped.setdefault(maker, []).append(resource)
    return grouped


def _maker_of(stack: Stack, resource: Resource) -> Resource | None:
    ancestors = list(stack.graph.ancestors(resource))
    types = [it.type for it in ancestors] or _type_chain(resource.urn)[-2::-1]
    depth = next((number for number, token in enumerate(types) if token in _COMPONENTS), None)
    if depth is None:
        return None
    if types[depth : depth + 2] == [CNI_COMPONENT, t.EKS_COMPONENT]:
        depth += 1  # the cluster makes that component itself
    component = ancestors[depth] if ancestors else _stand_in(resource, depth)
    if component.type == t.AWSX_VPC:
        is_made = _AWSX_PARENTS.get(resource.type) == types[0] or (resource.type == t.SUBNET and tier_of(resource))
    else:
        between = set(types[:depth]) - {_ROLE_COMPONENT, CNI_COMPONENT, t.ACCESS_ENTRY}
        is_made = not between and _is_named_by_eks(resource, component)
    return component if is_made else None


def _is_named_by_eks(child: Resource, component: Resource) -> bool:
    if component.type != t.EKS_COMPONENT:
        # Programs give these components no children of their own.
        return child.type in _SAME_NAME or child.type in _SUFFIXES
    if child.type == t.SCALING_GROUP:
        return child.name == component.name
    if child.type in _KEYED:
        return not component.name or child.name.startswith(f"{component.name}-")
    return child.type == t.CLUSTER or (child.type in _SUFFIXES and _stem(child.name, _SUFFIXES[child.type]) != "")


def _type_chain(urn: str) -> list[str]:
    """The types of a resource's ancestors from the top down, and then its own."""
    parts = urn.split("::", 3)
    return parts[2].split("$") if len(parts) == 4 else []


def _stem(name: str, suffix: str) -> str:
    match = re.search(f"{suffix}$", name)
    return name[: match.start()] if match else ""


def _stand_in(child: Resource, depth: int) -> Resource:
    """The component `depth` ancestors above the child's parent, from the child's URN alone."""
    chain = _type_chain(child.urn)[: -depth - 1]
    parent_types = _type_chain(child.parent)
    if parent_types in (chain, [*chain, t.VPC]):
        name = child.parent.split("::", 3)[3]  # awsx gives the VPC the component's name
    elif chain[-1] == t.AWSX_VPC:
        is_namesake = child.type in (t.VPC, t.INTERNET_GATEWAY)
        suffix = r"-\d+" if child.type in (t.NAT_GATEWAY, t.EIP) else r"-(public|private|isolated)-\d+"
        name = child.name if is_namesake else _stem(child.name, suffix)
    elif child.type in _SAME_NAME and not (child.type == t.ADDON and chain[-1] == t.EKS_COMPONENT):
        name = child.name
    else:
        name = _stem(child.name, _SUFFIXES[child.type]) if child.type in _SUFFIXES else ""
    urn = "::".join((*child.urn.split("::")[:2], "$".join(chain), name))
    component = Resource(urn, chain[-1], name, lambda key: None)
    component.origin = child.origin
    return component
