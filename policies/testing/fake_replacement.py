"""Which changes make the AWS provider replace a resource.

The pack has a list of its own, with which it names the cause. This one is kept apart, so that it can test that one.
"""

from __future__ import annotations

from typing import Any

Properties = dict[str, Any]

_ALWAYS = {
    "Cluster": "roleArn outpostConfig accessConfig.bootstrapClusterCreatorAdminPermissions",
    "NodeGroup": "clusterName nodeGroupNamePrefix nodeRoleArn subnetIds remoteAccess",
    "FargateProfile": "clusterName podExecutionRoleArn subnetIds selectors",
    "Addon": "clusterName addonName namespaceConfig",
    "AccessEntry": "clusterName principalArn type",
    "Subnet": "vpcId outpostArn ipv6Native ipv4IpamPoolId ipv4NetmaskLength ipv6IpamPoolId ipv6NetmaskLength",
    "Vpc": "ipv4IpamPoolId ipv4NetmaskLength",
    "VpcIpv4CidrBlockAssociation": "vpcId cidrBlock",
    "NatGateway": "subnetId allocationId connectivityType secondaryPrivateIpAddressCount",
    "EgressOnlyInternetGateway": "vpcId",
    "RouteTable": "vpcId",
    "Route": "routeTableId destinationCidrBlock destinationIpv6CidrBlock destinationPrefixListId",
    "RouteTableAssociation": "subnetId gatewayId",
    "SecurityGroup": "vpcId description",
    "SecurityGroupRule": "securityGroupId type protocol fromPort toPort cidrBlocks sourceSecurityGroupId",
    "VpcEndpoint": "vpcId serviceName vpcEndpointType",
    "NetworkAcl": "vpcId",
    "NetworkInterface": "subnetId",
    "Instance": "ami subnetId",
    "LaunchConfiguration": "imageId instanceType userData securityGroups iamInstanceProfile",
    "RolePolicyAttachment": "role policyArn",
    "CapacityReservation": "availabilityZone instanceType instancePlatform instanceMatchCriteria tenancy "
    "ebsOptimized ephemeralStorage",
}
_WHERE_SET = {
    "Cluster": "kubernetesNetworkConfig.ipFamily kubernetesNetworkConfig.serviceIpv4Cidr",
    "NodeGroup": "amiType capacityType diskSize instanceTypes launchTemplate.id launchTemplate.name",
    "Subnet": "cidrBlock availabilityZone availabilityZoneId",
    "Vpc": "cidrBlock",
    "NatGateway": "privateIp availabilityMode vpcId",
}
"""AWS fills these in, so a program can drop them, or write what AWS chose, and nothing is replaced."""


def replaced_by(kind: str, old: Properties, new: Properties, outputs: Properties, name_key: str | None) -> list[str]:
    paths = [path for path in _ALWAYS.get(kind, "").split() if _at(old, path) != _at(new, path)]
    filled_in = (*_WHERE_SET.get(kind, "").split(), "region", name_key or "name")
    paths += (path for path in filled_in if _at(new, path) not in (None, _at(old, path), _at(outputs, path)))
    if "accessConfig" not in new:
        paths = [path for path in paths if not path.startswith("accessConfig.")]
    paths += (key for key, replaces in _in_one_direction(old, new).get(kind, {}).items() if replaces)
    return sorted({path.partition(".")[0] for path in paths})


def _in_one_direction(old: Properties, new: Properties) -> dict[str, dict[str, Any]]:
    def differs(path: str, unset: Any = None) -> bool:
        return bool(old.get(path, unset) != new.get(path, unset))

    roles = [_at(side, "computeConfig.nodeRoleArn") for side in (old, new)]
    egress = [_at(side, "vpcConfig.controlPlaneEgressMode") for side in (old, new)]
    return {
        "Cluster": {
            "bootstrapSelfManagedAddons": differs("bootstrapSelfManagedAddons", True),
            "encryptionConfig": "encryptionConfig" in old and "encryptionConfig" not in new,
            "computeConfig": all(roles) and roles[0] != roles[1],
            "vpcConfig": egress == ["CUSTOMER_ROUTED", "AWS_MANAGED"],
        },
        "Subnet": {"ipv6CidrBlock": old.get("assignIpv6AddressOnCreation") and differs("ipv6CidrBlock")},
        "Vpc": {"instanceTenancy": new.get("instanceTenancy") == "dedicated" and differs("instanceTenancy")},
    }


def _at(properties: Any, path: str) -> Any:
    for key in path.split("."):
        properties = properties.get(key) if isinstance(properties, dict) else None
    is_a_set = path.endswith("Ids") and isinstance(properties, list)
    return sorted(properties, key=str) if is_a_set else properties
