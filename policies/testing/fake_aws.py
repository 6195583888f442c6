"""What the AWS provider makes of a resource's inputs. In a preview it knows no more than the real one does."""

from __future__ import annotations

import hashlib
from typing import Any

from .fake_replacement import replaced_by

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
_NAME_KEYS = dict.fromkeys((*_NAMED, "LaunchTemplate", "SecurityGroup"), "name") | {
    "NodeGroup": "nodeGroupName",
    "FargateProfile": "fargateProfileName",
}
"""The types that Pulumi names when the program does not, and the property that takes the name."""
_FILLED_IN = "__defaults"
"""The input in which the provider lists those that it filled in itself."""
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


def checked(urn: str, inputs: Properties, old: Properties | None = None, replacing: str = "") -> Properties:
    """The inputs with defaults. A generated name is kept from the `old` inputs, and drawn anew for a replacement.

    `replacing` is the id of the resource that this one replaces.
    """
    kind = _kind(urn)
    named: Properties = {}
    if (key := _NAME_KEYS.get(kind)) and key not in inputs and "nodeGroupNamePrefix" not in inputs:
        drawn = f"{urn.split('::', 3)[3]}-{_digits(urn + replacing)[:7]}"
        named = {key: (old or {}).get(key) or drawn, _FILLED_IN: [key]}
    result: Properties = _collapsed(named | _DEFAULTS.get(kind, {}) | inputs)
    return result


def has_fixed_name(urn: str, inputs: Properties) -> bool:
    """The program names the resource itself, so the provider has the old one deleted before it is replaced."""
    key = _NAME_KEYS.get(_kind(urn))
    return key in inputs and key not in inputs.get(_FILLED_IN, ())


def replacing_keys(urn: str, old: Properties, new: Properties, outputs: Properties) -> list[str]:
    """The inputs whose change from `old` to `new` replaces the resource. `outputs` are the old resource's."""
    return replaced_by(_kind(urn), old, new, outputs, _NAME_KEYS.get(_kind(urn)))


def planned(inputs: Properties) -> Properties:
    """The outputs at a first preview: no id, and nothing that is unknown at the top level."""
    outputs = {key: value for key, value in inputs.items() if not _has_unknown(value) and key != _FILLED_IN}
    if isinstance(network := outputs.get("vpcConfig"), dict):
        unknown = dict.fromkeys(("clusterSecurityGroupId", "vpcId"), UNKNOWN)
        outputs["vpcConfig"] = {
            key: UNKNOWN if _has_unknown(value) else value for key, value in network.items()
        } | unknown
    return outputs | {"id": ""}


def created(urn: str, inputs: Properties, replacing: str = "") -> Properties:
    """The outputs once the resource exists."""
    kind, name = _kind(urn), inputs.get("name")

    def new(prefix: str) -> str:
        return f"{prefix}-{_digits(urn + replacing, prefix)}"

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
            "endpoint": f"https://{_digits(urn + replacing)}.eks.example",
            "certificateAuthority": {"data": "Y2VydGlmaWNhdGU="},
            "version": "1.31",
            "accessConfig": {"authenticationMode": "CONFIG_MAP"},
        },
    }
    outputs = outputs | extras.get(kind, {}) | inputs
    outputs.pop(_FILLED_IN, None)
    if isinstance(network := inputs.get("vpcConfig"), dict):
        outputs["vpcConfig"] = network | {"clusterSecurityGroupId": new("sg")}
    if kind == "LaunchConfiguration" and "userData" in inputs:
        outputs["userData"] = hashlib.sha1(str(inputs["userData"]).encode()).hexdigest()
    return outputs


def updated(urn: str, inputs: Properties, old: Properties, *, is_preview: bool) -> Properties:
    """The outputs after an update in place. What AWS chose stays as in the `old` outputs, the id included."""
    outputs = created(urn, inputs)
    outputs |= {key: old[key] for key in outputs if key in old and key not in inputs}
    outputs |= {key: old[key] for key in ("routes", "ingress", "egress") if key in old and key not in inputs}
    if isinstance(network := old.get("vpcConfig"), dict) and isinstance(outputs.get("vpcConfig"), dict):
        outputs["vpcConfig"]["clusterSecurityGroupId"] = network.get("clusterSecurityGroupId")
    if "latestVersion" in outputs:
        outputs["latestVersion"] = UNKNOWN if is_preview else int(outputs["latestVersion"]) + 1
    return {key: value for key, value in outputs.items() if not _has_unknown(value)}


def described_by(urn: str, key: str) -> Properties:
    """The inputs that an id gives away. There is no account in which to look up the rest."""
    if _kind(urn) == "Route":
        table, _, destination = key.partition("_")
        return {"routeTableId": table, "destinationCidrBlock": destination}
    return {"name": key} if _kind(urn) in _NAMED else {}


def read(urn: str, key: str, known: Properties) -> Properties:
    """The outputs of what `get()` or an import finds under this id."""
    return created(urn, described_by(urn, key) | known) | {"id": key}
