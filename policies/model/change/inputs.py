"""Compares a resource's inputs before and after a change, and names those that make the provider replace it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from ...graph import Props, Resource, Undecided, or_else
from ...graph.values import Unknown
from ..core import tokens

_NAMED = (
    *(tokens.CLUSTER, tokens.SECURITY_GROUP, tokens.ROLE, tokens.INSTANCE_PROFILE, tokens.POLICY),
    *(tokens.LAUNCH_TEMPLATE, tokens.LAUNCH_CONFIGURATION, tokens.SCALING_GROUP, tokens.PLACEMENT_GROUP),
)
NAME_INPUTS = dict.fromkeys(_NAMED, "name") | {
    tokens.NODE_GROUP: "nodeGroupName",
    tokens.FARGATE_PROFILE: "fargateProfileName",
}
"""The input for which Pulumi generates a name when the program gives none."""


class Replacing(NamedTuple):
    """The inputs of one type whose change replaces the resource. Each field holds paths, divided by spaces."""

    always: str
    unless_dropped: str = ""
    """AWS fills these in, so a program can leave them out later."""
    sometimes: str = ""
    """These replace it only for some values, so they are named only if nothing else explains the replacement."""


REPLACING = {
    tokens.CLUSTER: Replacing(
        "roleArn outpostConfig.controlPlaneInstanceType outpostConfig.controlPlanePlacement",
        "kubernetesNetworkConfig.ipFamily kubernetesNetworkConfig.serviceIpv4Cidr",
        "bootstrapSelfManagedAddons accessConfig.bootstrapClusterCreatorAdminPermissions encryptionConfig "
        "computeConfig.nodeRoleArn vpcConfig.controlPlaneEgressMode remoteNetworkConfig",
    ),
    tokens.NODE_GROUP: Replacing(
        "clusterName nodeRoleArn subnetIds remoteAccess",
        "nodeGroupNamePrefix amiType capacityType diskSize instanceTypes launchTemplate.id launchTemplate.name",
    ),
    tokens.FARGATE_PROFILE: Replacing("clusterName podExecutionRoleArn subnetIds selectors"),
    tokens.ADDON: Replacing("clusterName addonName", "namespaceConfig"),
    tokens.ACCESS_ENTRY: Replacing("clusterName principalArn", "type"),
    tokens.VPC: Replacing("ipv4IpamPoolId ipv4NetmaskLength", "cidrBlock", "instanceTenancy"),
    tokens.IPV4_BLOCK: Replacing("vpcId ipv4IpamPoolId ipv4NetmaskLength", "cidrBlock"),
    tokens.SUBNET: Replacing(
        "vpcId outpostArn ipv4IpamPoolId ipv4NetmaskLength ipv6IpamPoolId ipv6NetmaskLength",
        "cidrBlock availabilityZone availabilityZoneId",
        "ipv6Native ipv6CidrBlock",
    ),
    tokens.NAT_GATEWAY: Replacing(
        "subnetId allocationId",
        "connectivityType privateIp secondaryPrivateIpAddressCount availabilityMode vpcId",
        "availabilityZoneAddresses",
    ),
    tokens.ROUTE_TABLE: Replacing("vpcId"),
    tokens.ROUTE: Replacing("routeTableId destinationCidrBlock destinationIpv6CidrBlock destinationPrefixListId"),
    tokens.TABLE_ASSOCIATION: Replacing("subnetId gatewayId"),
    tokens.ENDPOINT: Replacing("vpcId serviceName"),
    tokens.SECURITY_GROUP: Replacing("description", "vpcId namePrefix"),
    tokens.GROUP_RULE: Replacing("securityGroupId type protocol fromPort toPort cidrBlocks", "sourceSecurityGroupId"),
    tokens.INTERFACE: Replacing("subnetId"),
    tokens.INSTANCE: Replacing("", "ami subnetId privateIp availabilityZone keyName", "userData userDataBase64"),
    tokens.RESERVATION: Replacing(
        "availabilityZone instanceType instancePlatform",
        sometimes="instanceMatchCriteria tenancy ebsOptimized ephemeralStorage",
    ),
}


class Cause(NamedTuple):
    """An input whose change replaces the resource."""

    path: str
    is_known: bool
    """False where the new value is not known yet, and may turn out to be the old one."""


def value_at(props: Props, path: str) -> Hashable:
    """The value at a dotted path, in a form that can be compared. None where it is unset or empty."""
    *outer, key = path.split(".")
    holder = props.at((*outer, key))

    def frozen(value: object) -> Hashable:
        if isinstance(value, Unknown):
            raise Undecided(holder.doubt_about(key, value))
        if isinstance(value, dict):
            return frozenset((name, it) for name, item in value.items() if (it := frozen(item)) is not None) or None
        if isinstance(value, list):
            return (tuple if key == "instanceTypes" else frozenset)(map(frozen, value)) or None
        return None if value == "" else value

    return frozen(holder.raw(key))


def replacing_paths(type_token: str) -> list[str]:
    """The inputs of a type whose every change, other than dropping it, replaces the resource."""
    always, unless_dropped, _ = REPLACING.get(type_token, Replacing(""))
    return f"{always} {unless_dropped}".split()


def causes_of_replacement(old: Resource, new: Resource) -> list[Cause]:
    """Why a resource that the engine replaces is replaced. Empty where its inputs do not show why."""
    table = REPLACING.get(new.type, Replacing(""))
    causes = _changed(old, new, table.always) + _changed(old, new, table.unless_dropped, may_be_dropped=True)
    if (key := NAME_INPUTS.get(new.type)) and not (_is_generated(old, key) and looks_generated(new, key)):
        causes += _changed(old, new, key, may_be_dropped=True)
    if old.region and new.region and old.region != new.region:
        causes.append(Cause("region", True))
    if not any(cause.is_known for cause in causes):
        causes += _changed(old, new, table.sometimes)
    return [cause for cause in causes if cause.is_known] or causes


def _changed(old: Resource, new: Resource, paths: str, *, may_be_dropped: bool = False) -> list[Cause]:
    causes = []
    for path in paths.split():
        try:
            wanted = value_at(new.inputs, path)
        except Undecided as undecided:
            causes += [Cause(path, False)] if undecided.doubt.pending else []
            continue
        try:
            if wanted == value_at(old.inputs, path) or (wanted is None and may_be_dropped):
                continue
            if not (may_be_dropped and wanted == value_at(old.outputs, path)):
                causes.append(Cause(path, True))
        except Undecided:
            continue  # the old value is an encrypted secret
    return causes


def has_fixed_name(old: Resource, new: Resource) -> bool:
    """The program names the replacement itself, so the provider has the old resource deleted first."""
    if (key := NAME_INPUTS.get(new.type)) is None:
        return False
    if _is_generated(old, key):
        # The engine shows a pack the old generated name among the new inputs. Only the planned outputs tell.
        return or_else(lambda: new.outputs.text(key) == old.inputs.text(key), False)
    is_unchanged = or_else(lambda: new.inputs.text(key) == old.inputs.text(key), False)
    return or_else(lambda: new.inputs.may_be_set(key), False) and (is_unchanged or not looks_generated(new, key))


def _is_generated(old: Resource, key: str) -> bool:
    """A state lists the inputs that the provider filled in."""
    return key in or_else(lambda: old.inputs.elements("__defaults"), ())


def looks_generated(new: Resource, key: str) -> bool:
    """Pulumi appends a hyphen and seven hexadecimal digits to the name in the program."""
    stem, _, suffix = (or_else(lambda: new.inputs.text(key), None) or "").rpartition("-")
    return bool(stem) and len(suffix) == 7 and not suffix.strip("0123456789abcdef")
