"""What stops a node's traffic, and where that can be mended."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..compute.settings import LaunchConfiguration, LaunchTemplate
from ..core import tokens
from ..core.entity import Entity
from ..eks.launch import Launch

NEVER_JOINS = "The nodes start, but never join the cluster."

_SUBNET_PROPERTIES = {
    tokens.CLUSTER: "vpcConfig.subnetIds",
    tokens.SCALING_GROUP: "vpcZoneIdentifiers",
    tokens.CLOUDFORMATION_STACK: "templateBody",
    tokens.INSTANCE: "subnetId",
}


class FixAt(NamedTuple):
    """A resource to change, its property, and the value to give it where that is known."""

    target: Entity
    path: str = ""
    value: bool | None = None


class Obstacle(NamedTuple):
    """The place where a node's traffic is dropped. `cause` continues a sentence that starts with the node group."""

    kind: str
    cause: str
    fix: str
    culprits: tuple[FixAt, ...]
    """What is at fault, such as the route table that lacks a route."""
    alternatives: tuple[FixAt, ...] = ()
    """What else could be changed instead, such as the group's subnets."""
    certain: bool = True
    effect: str = NEVER_JOINS
    detail: str = ""
    """Tells it from other obstacles of its kind, such as by a port."""


def names_of(entities: Iterable[Entity]) -> str:
    """`a,b`, in an order that does not depend on the program's."""
    return ",".join(sorted({f"{entity.resource.name}" for entity in entities}))


def subnets_setting(user: Entity) -> FixAt:
    """Where a node group, a Fargate profile or a cluster lists its subnets."""
    return FixAt(user, _SUBNET_PROPERTIES.get(user.resource.type, "subnetIds"))


def _settings_of(launch: Launch) -> Entity:
    return launch.fleet.own_settings or launch.source or launch.fleet


def public_ip_setting(launch: Launch) -> FixAt:
    settings = _settings_of(launch)
    prefix = "networkInterfaces." if isinstance(settings, LaunchTemplate) else ""
    return FixAt(settings, f"{prefix}associatePublicIpAddress", True)


def security_groups_setting(launch: Launch) -> FixAt:
    settings = _settings_of(launch)
    if isinstance(settings, LaunchTemplate) and settings.props.may_be_set("networkInterfaces"):
        return FixAt(settings, "networkInterfaces.securityGroups")
    if settings is launch.fleet:
        return FixAt(settings, "launchTemplate")
    return FixAt(settings, "securityGroups" if isinstance(settings, LaunchConfiguration) else "vpcSecurityGroupIds")


def reports_for(subject: Entity, sharers: Iterable[Entity]) -> bool:
    """Of several resources that meet one fault, only the first in this stack reports it, so that it prints once.

    The second look during an update judges one resource, which then has to report it itself.
    """
    return subject.stack.is_deploying or subject is next((it for it in sharers if it.is_own), subject)
