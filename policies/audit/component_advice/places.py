"""Finds the component, and the argument of it, that a fault leads to."""

from __future__ import annotations

from ...model import Cluster, Entity, FargateProfile, Fleet, Subnet
from ...model.components import Component
from ...model.core import tokens as t
from ...rules import Fault
from ...rules.fault import Edit


def child_to_edit(fault: Fault, *types: str, path: str = "") -> tuple[Entity, Component] | None:
    """The first child of these types that the fault says to edit at this path, with its component."""
    for edit in fault.places:
        is_wanted = edit.target.resource.type in types and edit.path.startswith(path)
        if is_wanted and (component := Component.that_made(edit.target)):
            return edit.target, component
    return None


def awsx_vpc_of(subnets: list[Subnet]) -> Component | None:
    return next(filter(None, map(Component.that_made, subnets)), None)


def subnets_edit(user: Entity) -> Edit:
    """Where the subnets of a cluster, a Fargate profile or a group of nodes are chosen."""
    is_listed = isinstance(user, FargateProfile) or (isinstance(user, Fleet) and user.is_managed)
    path = "vpcConfig.subnetIds" if isinstance(user, Cluster) else "subnetIds" if is_listed else "vpcZoneIdentifiers"
    if (component := Component.that_made(user)) is None:
        return Edit(user, "subnetId" if user.resource.type == t.INSTANCE else path)
    if component.resource.type == t.EKS_COMPONENT:
        return Edit(component, "privateSubnetIds")
    return Edit(component, component.argument_for(user.resource, path) or path)


def place(edit: Edit) -> str:
    return f"{edit.path} of {edit.target}"
