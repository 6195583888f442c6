"""The argument of a component that sets each property of its children, spelt as in the component's docs."""

from __future__ import annotations

import re

from ...graph import Resource, or_else
from ..core import tokens as t
from ..core.entity import Entity
from .children import maker_of

_Table = dict[str, str]
"""Arguments by property. The longest key that starts a path counts, and `*` stands for the rest of the path."""


def _same(*names: str) -> _Table:
    return {name: f"{name}*" for name in names}


_AWSX: dict[str, _Table] = {
    t.VPC: _same("cidrBlock", "enableDnsHostnames", "enableDnsSupport", "instanceTenancy", "tags", "region")
    | _same("assignGeneratedIpv6CidrBlock", "ipv6CidrBlock", "ipv6IpamPoolId", "ipv6NetmaskLength")
    | _same("ipv4IpamPoolId", "ipv4NetmaskLength"),
    t.SUBNET: {
        "": "subnetSpecs",
        "availabilityZone": "availabilityZoneNames",
        "cidrBlock": "subnetSpecs[].cidrMask",
        "ipv6CidrBlock": "assignGeneratedIpv6CidrBlock",
        "assignIpv6AddressOnCreation": "subnetSpecs[].assignIpv6AddressOnCreation",
        "mapPublicIpOnLaunch": "subnetSpecs[].type",
        "tags": "subnetSpecs[].tags",
        "vpcId": "cidrBlock",
    },
    t.ROUTE_TABLE: {"": "subnetSpecs[].type"},
    t.TABLE_ASSOCIATION: {"": "subnetSpecs"},
    t.ROUTE: {"": "natGateways.strategy", "gatewayId": "subnetSpecs[].type"},
    t.NAT_GATEWAY: {"": "natGateways.strategy", "allocationId": "natGateways.elasticIpAllocationIds"},
    t.EIP: {"": "natGateways.elasticIpAllocationIds"},
    t.ENDPOINT: {"": "vpcEndpointSpecs[]*", "vpcId": "vpcEndpointSpecs"},
    t.SECURITY_GROUP: {"": "vpcEndpointSpecs[].securityGroupIds"},
    t.GROUP_RULE: {"": "vpcEndpointSpecs[].securityGroupIds"},
}

_VOLUME = {
    "": "nodeRootVolumeType",
    ".volumeSize": "nodeRootVolumeSize",
    ".iops": "nodeRootVolumeIops",
    ".throughput": "nodeRootVolumeThroughput",
    ".encrypted": "nodeRootVolumeEncrypted",
}
_LAUNCH = {
    **_same("instanceType", "keyName", "spotPrice"),
    **dict.fromkeys(
        ("associatePublicIpAddress", "networkInterfaces.associatePublicIpAddress"), "nodeAssociatePublicIpAddress"
    ),
    **dict.fromkeys(
        ("securityGroups", "networkInterfaces.securityGroups", "vpcSecurityGroupIds"), "extraNodeSecurityGroups"
    ),
    **{
        f"{holder}{key}": name
        for holder in ("blockDeviceMappings.ebs", "rootBlockDevice", "ebsBlockDevices")
        for key, name in _VOLUME.items()
    },
    "imageId": "amiId",
    "iamInstanceProfile": "instanceProfile",
    "instanceMarketOptions": "spotPrice",
    "tagSpecifications": "launchTemplateTagSpecifications",
    "userData": "nodeUserData",
}
_SCALING = _same("minSize", "maxSize", "desiredCapacity") | {
    "vpcZoneIdentifiers": "nodeSubnetIds",
    "tags": "autoScalingGroupTags",
    "instanceRefresh": "minRefreshPercentage",
}
_SELF_MANAGED: dict[str, _Table] = {
    **dict.fromkeys((t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION), _LAUNCH),
    **dict.fromkeys((t.SCALING_GROUP, t.CLOUDFORMATION_STACK), _LAUNCH | _SCALING),
    t.SECURITY_GROUP: {"": "nodeSecurityGroup"},
    t.GROUP_RULE: {"": "nodeSecurityGroup"},
}
_ON_THE_CLUSTER_ITSELF = {
    **{name: name for name in ("instanceType", "minSize", "maxSize", "desiredCapacity", "nodeSubnetIds")},
    **{name: name for name in ("nodeAssociatePublicIpAddress", "nodeUserData")},
    **{name: name for name in ("nodeRootVolumeSize", "nodeRootVolumeEncrypted")},
    "amiId": "nodeAmiId",
    "instanceProfile": "instanceRole",
}
"""The default node group's arguments that `eks.Cluster` takes directly. It takes the rest in `nodeGroupOptions`."""
_ONLY_ON_V2 = ("launchTemplateTagSpecifications", "minRefreshPercentage")

_MANAGED_LAUNCH = {
    "": "launchTemplate",
    "userData": "userData",
    "imageId": "amiId",
    "instanceType": "instanceTypes",
    "blockDeviceMappings.ebs.volumeSize": "diskSize",
    "metadataOptions.httpTokens": "enableIMDSv2",
    "metadataOptions.httpPutResponseHopLimit": "enableIMDSv2",
}
_MANAGED: dict[str, _Table] = {
    t.NODE_GROUP: _MANAGED_LAUNCH
    | _same("amiType", "capacityType", "diskSize", "instanceTypes", "labels", "launchTemplate", "nodeGroupName")
    | _same("nodeGroupNamePrefix", "releaseVersion", "remoteAccess", "scalingConfig", "subnetIds")
    | _same("tags", "taints", "version", "nodeRoleArn")
    | {"clusterName": "cluster"},
    t.LAUNCH_TEMPLATE: _MANAGED_LAUNCH | dict.fromkeys(("placement", "networkInterfaces"), "enableEfaSupport"),
    t.PLACEMENT_GROUP: {"": "enableEfaSupport"},
}

_CLUSTER: dict[str, _Table] = {
    t.CLUSTER: _same("name", "version", "bootstrapSelfManagedAddons", "upgradePolicy", "deletionProtection")
    | {
        "accessConfig": "authenticationMode",
        "computeConfig": "autoMode.computeConfig*",
        "computeConfig.enabled": "autoMode.enabled",
        "encryptionConfig": "encryptionConfigKeyArn",
        "kubernetesNetworkConfig": "ipFamily",
        "kubernetesNetworkConfig.elasticLoadBalancing": "autoMode.enabled",
        "kubernetesNetworkConfig.serviceIpv4Cidr": "kubernetesServiceIpAddressRange",
        "roleArn": "serviceRole",
        "storageConfig": "autoMode.enabled",
        "tags": "clusterTags",
        "vpcConfig": "privateSubnetIds",
        "vpcConfig.endpointPrivateAccess": "endpointPrivateAccess",
        "vpcConfig.endpointPublicAccess": "endpointPublicAccess",
        "vpcConfig.publicAccessCidrs": "publicAccessCidrs",
        "vpcConfig.securityGroupIds": "clusterSecurityGroup",
        "vpcConfig.vpcId": "vpcId",
    },
    t.FARGATE_PROFILE: {"": "fargate"}
    | {it: f"fargate.{it}" for it in ("subnetIds", "selectors", "podExecutionRoleArn")},
    t.CONFIG_MAPS[0]: {"": "instanceRoles", "data.mapUsers": "userMappings"},
    t.INSTANCE_PROFILE: {"": "instanceRole"},
    t.OIDC_PROVIDER: {"": "createOidcProvider"},
    t.ACCESS_POLICY: {"": "accessEntries[].accessPolicies"},
    t.ACCESS_ENTRY: {"": "accessEntries", "userName": "accessEntries[].username"}
    | {key: f"accessEntries[].{key}" for key in ("type", "principalArn", "kubernetesGroups")},
}
_CLUSTER_ROLES = {
    "-eksRole-": "serviceRole",
    "-nodeRole-": "autoMode.computeConfig.nodeRoleArn",
    "-podExecutionRole-": "fargate.podExecutionRoleArn",
    "": "instanceRole",
}
_ADDON_OPTIONS = {"kube-proxy": "kubeProxyAddonOptions", "coredns": "corednsAddonOptions", "vpc-cni": "vpcCniOptions"}
_RESOURCE_OPTIONS = ("dependsOn",)

_RENAMED = (
    *("serviceIpv4Cidr", "associatePublicIpAddress", "vpcZoneIdentifiers", "imageId", "authenticationMode"),
    *("endpointPrivateAccess", "endpointPublicAccess", "publicAccessCidrs", "ipFamily", "userName"),
)
"""How the paths end whose argument takes the same value as the property."""

_LABELS = {t.AWSX_VPC: "awsx.ec2.Vpc"}
_STANDS_FOR_COMPONENT = (t.VPC, t.CLUSTER, t.NODE_GROUP, t.SCALING_GROUP)


class Component(Entity):
    """An awsx or pulumi-eks component, named as a program spells it: `eks.Cluster "shop"`."""

    @property
    def title(self) -> str:
        label = _LABELS.get(self.resource.type) or self.resource.type.replace(":index:", ".")
        if not self.resource.name:
            return f"its {label}"
        return f'{label} "{self.resource.name}"' + ("" if self.is_own else f" of stack {self.resource.stack_name}")

    @staticmethod
    def that_made(child: Entity) -> Component | None:
        maker = maker_of(child.stack, child.resource)
        return child.stack.view(Component, maker) if maker else None

    def name_for(self, child: Entity, *, is_subject: bool) -> str:
        """What the component's user would call one of its children, in a sentence about it or about another."""
        token, is_cluster = child.resource.type, self.resource.type == t.EKS_COMPONENT
        holder = f"the default node group of {self}" if is_cluster else f"{self}"
        if token in (t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION):
            return holder if is_subject else f"the {child.label} of {holder}"
        # A VPC or a cluster also stands for the security group that AWS makes with it.
        if (token in _STANDS_FOR_COMPONENT and token in child.TYPES) or token == t.CLOUDFORMATION_STACK:
            return f"{self}" if token in (t.VPC, t.CLUSTER) else holder
        return f"{child} of {self}"

    def node_argument(self, name: str) -> str:
        """Where it takes an argument of the node group components."""
        return (_for_default_group(name) if self.resource.type == t.EKS_COMPONENT else None) or name

    def renamed(self, child: Resource, path: str) -> str | None:
        """The argument, if it takes the property's value under another name."""
        return self.argument_for(child, path) if path.endswith(_RENAMED) else None

    def way_around(self, child: Entity, path: str) -> str:
        """What to do about a child's property that no argument sets."""
        if child.resource.type in (t.VPC, t.CLUSTER) and child.resource.type not in child.TYPES:
            return f"AWS makes {child}, so declare what it lacks as a resource of your own"
        lack = f"{self} has no argument for {path or 'that'}"
        if child.resource.type in (t.LAUNCH_TEMPLATE, t.LAUNCH_CONFIGURATION, t.SCALING_GROUP):
            return f"{lack}, so use eks.ManagedNodeGroup with a launchTemplate of your own"
        return f"{lack}, so set it with the transforms resource option"

    def argument_for(self, child: Resource, path: str) -> str | None:
        """The argument that sets a child's property. None where the component has none."""
        path = re.sub(r"\[[^\]]*\]", "", path)
        kind = self.resource.type
        if path in _RESOURCE_OPTIONS:
            return path
        if kind == t.AWSX_VPC:
            is_public_route = child.type == t.ROUTE and or_else(lambda: child.inputs.declares("gatewayId"), False)
            return _look_up(_AWSX.get(child.type, {}), "gatewayId" if is_public_route else path)
        if kind == t.EKS_MANAGED_COMPONENT:
            return _look_up(_MANAGED.get(child.type, {}), path)
        if kind in t.EKS_NODE_COMPONENTS:
            argument = _look_up(_SELF_MANAGED.get(child.type, {}), path)
            is_lacking = kind == t.EKS_NODE_COMPONENTS[0] and argument and argument.startswith(_ONLY_ON_V2)
            return None if is_lacking else argument
        if kind == t.EKS_COMPONENT:
            return _on_cluster(child, path)
        return path if child.type != t.GROUP_RULE and path not in ("", "ingress", "egress") else None


def _look_up(table: _Table, path: str) -> str | None:
    steps = path.split(".") if path else []
    for length in range(len(steps), -1, -1):
        if argument := table.get(".".join(steps[:length])):
            return argument.replace("*", "".join(f".{step}" for step in steps[length:])).removesuffix("[]")
    return None


def _for_default_group(argument: str) -> str | None:
    """Where `eks.Cluster` takes an argument of `eks.NodeGroupV2`."""
    if argument.startswith(_ONLY_ON_V2):
        return None
    return _ON_THE_CLUSTER_ITSELF.get(argument) or f"nodeGroupOptions.{argument}"


def _on_cluster(child: Resource, path: str) -> str | None:
    if child.type in (t.SECURITY_GROUP, t.GROUP_RULE):
        is_for_nodes = child.name.endswith("-nodeSecurityGroup") or re.search("-eks(Node|ExtApi)", child.name)
        if path == "tags":
            return "nodeSecurityGroupTags" if is_for_nodes else "clusterSecurityGroupTags"
        return "vpcId" if path == "vpcId" else None if is_for_nodes else "clusterSecurityGroup"
    if child.type in (t.ROLE, t.ROLE_POLICY_ATTACHMENT, t.ROLE_POLICY):
        return next(argument for part, argument in _CLUSTER_ROLES.items() if part in child.name)
    if child.type == t.ACCESS_ENTRY and child.name.endswith("-defaultNodeGroupInstanceRole"):
        return "instanceRole"
    if child.type == t.ADDON:
        return _addon_argument(child, path)
    if child.type in _CLUSTER:
        return _look_up(_CLUSTER[child.type], path)
    argument = _look_up(_SELF_MANAGED.get(child.type, {}), path)
    return argument and _for_default_group(argument)


def _addon_argument(addon: Resource, path: str) -> str | None:
    name, options = next((it for it in _ADDON_OPTIONS.items() if addon.name.endswith(it[0])), ("", ""))
    key, is_cni = path.partition(".")[0], name == "vpc-cni"
    if key in ("", "addonName", "clusterName"):
        return "useDefaultVpcCni" if is_cni else f"{options}.enabled"
    if key == "addonVersion" and not is_cni:
        return f"{options}.version"
    is_offered = key in ("configurationValues", "resolveConflictsOnCreate", "resolveConflictsOnUpdate")
    return f"{options}.{key}" if is_offered or (is_cni and key in ("addonVersion", "serviceAccountRoleArn")) else None
