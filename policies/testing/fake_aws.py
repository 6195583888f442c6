"""What the AWS provider makes of a resource's inputs. In a preview it knows no more than the real one does."""

from __future__ import annotations

import hashlib
from typing import Any

UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
ACCOUNT = "111122223333"
Properties = dict[str, Any]

_ID_PREFIXES = {
    "Vpc": "vpc",
    "Subnet": "subnet",
    "InternetGateway": "igw",
    "VpnGateway": "vgw",
    "NatGateway": "nat",
    "EgressOnlyInternetGateway": "eigw",
    "CarrierGateway": "cagw",
    "TransitGateway": "tgw",
    "VpcAttachment": "tgw-attach",
    "VpcPeeringConnection": "pcx",
    "VpcEndpoint": "vpce",
    "NetworkInterface": "eni",
    "RouteTable": "rtb",
    "SecurityGroup": "sg",
    "NetworkAcl": "acl",
    "Instance": "i",
    "Eip": "eipalloc",
    "LaunchTemplate": "lt",
    "ManagedPrefixList": "pl",
    "CapacityReservation": "cr",
    "CapacityBlockReservation": "cr",
}
_NAMED = ("Cluster", "Role", "Policy", "InstanceProfile", "Group", "LaunchConfiguration", "PlacementGroup")
_AUTO_NAMED = (*_NAMED, "LaunchTemplate", "SecurityGroup")
_ID_SETS = (
    "subnetIds",
    "securityGroupIds",
    "vpcZoneIdentifiers",
    "vpcSecurityGroupIds",
    "securityGroups",
    "routeTableIds",
)
_DEFAULTS: dict[str, Properties] = {
    "Vpc": {"enableDnsSupport": True},
    "Subnet": {"mapPublicIpOnLaunch": False, "assignIpv6AddressOnCreation": False, "ipv6Native": False},
    "NatGateway": {"connectivityType": "public"},
    "Role": {"path": "/"},
}


def _digits(*seed: str) -> str:
    return hashlib.sha256(" ".join(seed).encode(errors="replace")).hexdigest()[:17]


def _kind(urn: str) -> str:
    return urn.split("::")[2].rpartition(":")[2]


def _has_unknown(value: Any) -> bool:
    return value == UNKNOWN or (isinstance(value, list) and UNKNOWN in value)


def _collapsed(value: Any, key: str = "") -> Any:
    """Ids are kept in sets, in which all unknowns are one element."""
    if key in _ID_SETS and _has_unknown(value):
        return [*(item for item in value if item != UNKNOWN), UNKNOWN] if isinstance(value, list) else [UNKNOWN]
    if isinstance(value, dict):
        return {name: _collapsed(item, name) for name, item in value.items()}
    return [_collapsed(item) for item in value] if isinstance(value, list) else value


def checked(urn: str, inputs: Properties) -> Properties:
    kind = _kind(urn)
    named = {"name": f"{urn.split('::', 3)[3]}-{_digits(urn)[:7]}"} if kind in _AUTO_NAMED else {}
    result: Properties = _collapsed(named | _DEFAULTS.get(kind, {}) | inputs)
    return result


def planned(inputs: Properties) -> Properties:
    """The outputs at a first preview: no id, and nothing that is unknown at the top level."""
    outputs = {key: value for key, value in inputs.items() if not _has_unknown(value)}
    if isinstance(network := outputs.get("vpcConfig"), dict):
        unknown = dict.fromkeys(("clusterSecurityGroupId", "vpcId"), UNKNOWN)
        outputs["vpcConfig"] = {
            key: UNKNOWN if _has_unknown(value) else value for key, value in network.items()
        } | unknown
    return outputs | {"id": ""}


def created(urn: str, inputs: Properties) -> Properties:
    """The outputs once the resource exists."""
    kind, name = _kind(urn), inputs.get("name")

    def new(prefix: str) -> str:
        return f"{prefix}-{_digits(urn, prefix)}"

    adopted = inputs.get("defaultRouteTableId") or inputs.get("defaultNetworkAclId")
    key = adopted or (name if kind in _NAMED and isinstance(name, str) else new(_ID_PREFIXES.get(kind, kind.lower())))
    service = urn.split("::")[2].rpartition("$")[2].split(":")[1].partition("/")[0]
    resource_type = "instance-profile" if kind == "InstanceProfile" else kind.lower()
    path = inputs.get("path", "/")
    outputs = {"id": key, "arn": f"arn:aws:{service}::{ACCOUNT}:{resource_type}{path}{key}"}
    if kind == "Vpc":
        outputs |= dict.fromkeys(("defaultRouteTableId", "mainRouteTableId"), new("rtb"))
        outputs |= {"defaultNetworkAclId": new("acl"), "defaultSecurityGroupId": new("sg"), "cidrBlock": "10.0.0.0/16"}
        outputs |= {"ipv6CidrBlock": "2001:db8:0:100::/56"} if inputs.get("assignGeneratedIpv6CidrBlock") else {}
    extras: dict[str, Properties] = {
        "LaunchTemplate": {"latestVersion": 1, "defaultVersion": 1},
        "Instance": {"primaryNetworkInterfaceId": new("eni")},
        "Eip": {"publicIp": "198.51.100.7", "allocationId": key},
        "Firewall": {"firewallStatuses": [{"syncStates": [{"attachments": [{"endpointId": new("vpce")}]}]}]},
        "Cluster": {
            "endpoint": f"https://{_digits(urn)}.eks.example",
            "certificateAuthority": {"data": "Y2VydGlmaWNhdGU="},
            "version": "1.31",
            "accessConfig": {"authenticationMode": "CONFIG_MAP"},
        },
    }
    outputs = outputs | extras.get(kind, {}) | inputs
    if isinstance(network := inputs.get("vpcConfig"), dict):
        outputs["vpcConfig"] = network | {"clusterSecurityGroupId": new("sg")}
    if kind == "LaunchConfiguration" and "userData" in inputs:
        outputs["userData"] = hashlib.sha1(str(inputs["userData"]).encode()).hexdigest()
    return outputs
