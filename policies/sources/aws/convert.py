"""Describe results, as the resources that a Pulumi program would declare for them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from ...graph import HIDDEN
from ...graph.values import Unknown
from ...model.core import tokens
from ...model.network.target import FIELDS
from .describe import SHARED, Item

_OWNERS_ONLY = Unknown(
    "may be visible only to the account that owns the VPC", "add the owner's network stack to external-resources"
)
_ENDPOINT_KEYS = ("serviceName", "vpcEndpointType", "privateDnsEnabled", "subnetIds", "routeTableIds")


class Seen(NamedTuple):
    """A resource that was found in AWS. `key` is its id, or a cluster's name."""

    type: str
    key: str
    inputs: Mapping[str, Any]
    outputs: Mapping[str, Any] = {}


def _take(item: Item, *keys: str) -> dict[str, Any]:
    """Pulumi spells these as AWS does, but for the first letter."""
    return {key: item.get(key[0].upper() + key[1:]) for key in keys}


def _tags(item: Item) -> dict[str, Any]:
    if item.get(SHARED):
        return {"tags": _OWNERS_ONLY}
    return {"tags": {tag["Key"]: tag.get("Value", "") for tag in item.get("Tags", ())}}


def _associated(item: Item, key: str, block_key: str, state_key: str) -> list[str]:
    live = (
        entry
        for entry in item.get(key, ())
        if entry.get(state_key, {}).get("State", "associated").startswith("associat")
    )
    return [entry[block_key] for entry in live]


def _ipv6_blocks(item: Item) -> list[str]:
    return _associated(item, "Ipv6CidrBlockAssociationSet", "Ipv6CidrBlock", "Ipv6CidrBlockState")


def _subnet(key: str, item: Item) -> Iterator[Seen]:
    inputs = _take(
        item,
        *("vpcId", "cidrBlock", "availabilityZone", "availabilityZoneId", "outpostArn"),
        *("mapPublicIpOnLaunch", "assignIpv6AddressOnCreation", "enableDns64", "ipv6Native"),
    )
    yield Seen(tokens.SUBNET, key, inputs | _tags(item) | {"ipv6CidrBlock": next(iter(_ipv6_blocks(item)), None)})


def _vpc(key: str, item: Item) -> Iterator[Seen]:
    inputs = _take(item, "cidrBlock", "instanceTenancy", "enableDnsSupport", "enableDnsHostnames")
    yield Seen(tokens.VPC, key, inputs | _tags(item), {"defaultNetworkAclId": item.get("DefaultAcl")})
    for block in _associated(item, "CidrBlockAssociationSet", "CidrBlock", "CidrBlockState"):
        if block != item.get("CidrBlock"):
            yield Seen(tokens.IPV4_BLOCK, f"{key} {block}", {"vpcId": key, "cidrBlock": block})
    for block in _ipv6_blocks(item):
        yield Seen(tokens.IPV6_BLOCK, f"{key} {block}", {"vpcId": key, "ipv6CidrBlock": block})
    if (options := item.get("DhcpOptionsId", "default")) != "default":
        yield Seen(tokens.DHCP_ASSOCIATION, f"{key} {options}", {"vpcId": key, "dhcpOptionsId": options})


def _route(item: Item) -> dict[str, Any]:
    return _take(item, *FIELDS, "destinationPrefixListId") | {
        "cidrBlock": item.get("DestinationCidrBlock"),
        "ipv6CidrBlock": item.get("DestinationIpv6CidrBlock"),
        "egressOnlyGatewayId": item.get("EgressOnlyInternetGatewayId"),
    }


def _table(key: str, item: Item) -> Iterator[Seen]:
    # The provider leaves out the local route and those of gateway endpoints. A blackhole carries nothing.
    live = (it for it in item.get("Routes", ()) if it.get("State") != "blackhole")
    routes = [
        _route(it)
        for it in live
        if not (it.get("GatewayId") or "").startswith(("local", "vpce-")) or _is_to_endpoint(it)
    ]
    gateways = [gateway["GatewayId"] for gateway in item.get("PropagatingVgws", ())]
    yield Seen(tokens.ROUTE_TABLE, key, {"vpcId": item.get("VpcId"), "routes": routes, "propagatingVgws": gateways})
    for association in item.get("Associations", ()):
        if association.get("Main"):
            yield Seen(tokens.MAIN_TABLE_ASSOCIATION, f"{key} main", {"vpcId": item.get("VpcId"), "routeTableId": key})
        elif subnet := association.get("SubnetId"):
            yield Seen(tokens.TABLE_ASSOCIATION, f"{key} {subnet}", {"subnetId": subnet, "routeTableId": key})


def _is_to_endpoint(route: Item) -> bool:
    """EC2 reports a firewall or load balancer endpoint as a gateway too, but with a CIDR destination."""
    return route.get("GatewayId") != "local" and not route.get("DestinationPrefixListId")


def _nat(key: str, item: Item) -> Iterator[Seen]:
    if item.get("State") not in ("deleted", "deleting", "failed"):
        address = next((it.get("PublicIp") for it in item.get("NatGatewayAddresses", ())), None)
        yield Seen(
            tokens.NAT_GATEWAY,
            key,
            _take(item, "subnetId", "vpcId", "connectivityType", "availabilityMode"),
            {"publicIp": address},
        )


def _igw(key: str, item: Item) -> Iterator[Seen]:
    yield Seen(tokens.INTERNET_GATEWAY, key, {"vpcId": next((it["VpcId"] for it in item.get("Attachments", ())), None)})


def _endpoint(key: str, item: Item) -> Iterator[Seen]:
    if item.get(SHARED):
        unknown = dict.fromkeys((*_ENDPOINT_KEYS, "securityGroupIds"), _OWNERS_ONLY)
        yield Seen(tokens.ENDPOINT, key, unknown | _take(item, "vpcId"))
    elif item.get("State", "").lower() not in ("deleted", "deleting", "failed", "rejected", "expired"):
        inputs = _take(item, "vpcId", *_ENDPOINT_KEYS)
        yield Seen(
            tokens.ENDPOINT, key, inputs | {"securityGroupIds": [group["GroupId"] for group in item.get("Groups", ())]}
        )


def _acl(key: str, item: Item) -> Iterator[Seen]:
    rules: dict[str, list[Any]] = {"ingress": [], "egress": []}
    for entry in item.get("Entries", ()):
        ports = entry.get("PortRange", {})
        rule = {
            "ruleNo": entry["RuleNumber"],
            "action": entry["RuleAction"],
            "fromPort": ports.get("From"),
            "toPort": ports.get("To"),
        }
        rules["egress" if entry.get("Egress") else "ingress"].append(
            rule | _take(entry, "protocol", "cidrBlock", "ipv6CidrBlock")
        )
    inputs = {**rules, "vpcId": item.get("VpcId"), "subnetIds": [it["SubnetId"] for it in item.get("Associations", ())]}
    if item.get("IsDefault"):
        yield Seen(tokens.DEFAULT_ACL, key, {**inputs, "defaultNetworkAclId": key})
    else:
        yield Seen(tokens.ACL, key, inputs)


def _group(key: str, item: Item) -> Iterator[Seen]:
    def rules(permissions: str) -> list[dict[str, Any]]:
        return [
            _take(it, "fromPort", "toPort")
            | {
                "protocol": it.get("IpProtocol"),
                "cidrBlocks": [entry["CidrIp"] for entry in it.get("IpRanges", ())],
                "ipv6CidrBlocks": [entry["CidrIpv6"] for entry in it.get("Ipv6Ranges", ())],
                "prefixListIds": [entry["PrefixListId"] for entry in it.get("PrefixListIds", ())],
                "securityGroups": [entry.get("GroupId") for entry in it.get("UserIdGroupPairs", ())],
            }
            for it in item.get(permissions, ())
        ]

    inputs = {
        "vpcId": item.get("VpcId"),
        "name": item.get("GroupName"),
        "ingress": rules("IpPermissions"),
        "egress": rules("IpPermissionsEgress"),
    }
    yield Seen(tokens.SECURITY_GROUP, key, inputs | _tags(item))


def _dhcp(key: str, item: Item) -> Iterator[Seen]:
    options = {
        entry["Key"]: [value["Value"] for value in entry["Values"]] for entry in item.get("DhcpConfigurations", ())
    }
    yield Seen(tokens.DHCP_OPTIONS, key, {"domainNameServers": options.get("domain-name-servers")})


def _reservation(key: str, item: Item) -> Iterator[Seen]:
    keys = (
        "availabilityZone",
        "availabilityZoneId",
        "instanceType",
        "instancePlatform",
        "tenancy",
        "placementGroupArn",
    )
    inputs = _take(item, *keys, "reservationType", "instanceMatchCriteria")
    # A Capacity Block shows no instances until it starts.
    yield Seen(tokens.RESERVATION, key, inputs | {"instanceCount": item.get("TotalInstanceCount") or HIDDEN})


def _cluster(key: str, item: Item) -> Iterator[Seen]:
    network = item.get("resourcesVpcConfig", {})
    inputs = {
        name: item.get(name)
        for name in ("version", "kubernetesNetworkConfig", "accessConfig", "computeConfig", "outpostConfig")
    }
    yield Seen(
        tokens.CLUSTER,
        key,
        {**inputs, "name": key, "vpcConfig": network},
        {"vpcConfig": network, "endpoint": item.get("endpoint")},
    )


_CONVERTERS: Mapping[str, Callable[[str, Item], Iterator[Seen]]] = {
    "subnet": _subnet,
    "vpc": _vpc,
    "table": _table,
    "nat": _nat,
    "igw": _igw,
    "endpoint": _endpoint,
    "acl": _acl,
    "group": _group,
    "dhcp": _dhcp,
    "reservation": _reservation,
    "cluster": _cluster,
}


def as_resources(found: Mapping[str, Mapping[str, Item]]) -> Iterator[Seen]:
    default_acls = {acl.get("VpcId"): key for key, acl in found.get("acl", {}).items() if acl.get("IsDefault")}
    for listing, items in found.items():
        for key, item in items.items():
            yield from _CONVERTERS[listing](key, item | {"DefaultAcl": default_acls.get(key)})
