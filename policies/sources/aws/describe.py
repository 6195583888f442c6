"""The describe calls: first the ids that the stack names, then what surrounds them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from botocore.exceptions import ClientError

from ...graph import Kind
from ...model.core import kinds
from .account import Clients

Item = dict[str, Any]
SHARED = "IsShared"
"""Marks an item that another account owns, and shares with this one."""

_BATCH = 100
# For each listing: the operation, the key of its results, the key of each one's id, and the filters by id and by VPC.
_LISTINGS = {
    "subnet": ("describe_subnets", "Subnets", "SubnetId", "subnet-id", None),
    "vpc": ("describe_vpcs", "Vpcs", "VpcId", "vpc-id", None),
    "table": ("describe_route_tables", "RouteTables", "RouteTableId", "route-table-id", "vpc-id"),
    "nat": ("describe_nat_gateways", "NatGateways", "NatGatewayId", "nat-gateway-id", "vpc-id"),
    "igw": (
        "describe_internet_gateways",
        "InternetGateways",
        "InternetGatewayId",
        "internet-gateway-id",
        "attachment.vpc-id",
    ),
    "endpoint": ("describe_vpc_endpoints", "VpcEndpoints", "VpcEndpointId", None, "vpc-id"),
    "acl": ("describe_network_acls", "NetworkAcls", "NetworkAclId", None, "vpc-id"),
    "group": ("describe_security_groups", "SecurityGroups", "GroupId", "group-id", None),
    "dhcp": ("describe_dhcp_options", "DhcpOptions", "DhcpOptionsId", "dhcp-options-id", None),
}
_HIDDEN_FROM_PARTICIPANTS = ("nat", "endpoint")
NAMED: Mapping[Kind, str] = {
    kinds.SUBNET: "subnet",
    kinds.VPC: "vpc",
    kinds.ROUTE_TABLE: "table",
    kinds.NAT_GATEWAY: "nat",
    kinds.INTERNET_GATEWAY: "igw",
    kinds.SECURITY_GROUP: "group",
    kinds.RESERVATION: "reservation",
    kinds.CLUSTER: "cluster",
}


def _batches(keys: list[str]) -> Iterator[list[str]]:
    return (keys[start : start + _BATCH] for start in range(0, len(keys), _BATCH))


class Survey:
    """One account's describe calls. `found` holds their results, by listing and id."""

    def __init__(self, clients: Clients, is_in_view: Callable[[str], bool]) -> None:
        self._clients, self._ec2, self._eks, self._is_in_view = clients, clients.ec2, clients.eks, is_in_view
        self._asked: set[tuple[str, str]] = set()
        self.found: dict[str, dict[str, Item]] = defaultdict(dict)

    def stages(self, wanted: Mapping[str, Iterable[str]]) -> list[tuple[Callable[[], None], Collection[str]]]:
        """Each stage, with the listings that it fills. One that fails does not stop the others."""
        wanted = defaultdict(tuple, wanted)
        return [
            (partial(self._clusters, sorted(wanted["cluster"])), ["cluster"]),
            (partial(self._network, wanted), _LISTINGS),
            (partial(self._reservations, sorted(wanted["reservation"])), ["reservation"]),
        ]

    def _network(self, wanted: Mapping[str, Iterable[str]]) -> None:
        networks = [cluster.get("resourcesVpcConfig", {}) for cluster in self.found["cluster"].values()]
        self._by_id("subnet", [*wanted["subnet"], *(key for it in networks for key in it.get("subnetIds", ()))])
        for listing in ("table", "nat", "igw"):
            self._by_id(listing, wanted[listing])
        inside = [item for listing in ("subnet", "table", "nat") for item in self.found[listing].values()]
        vpcs = sorted({*wanted["vpc"], *(item["VpcId"] for item in inside if "VpcId" in item)})
        self._vpcs(vpcs)
        vpcs = [vpc for vpc in vpcs if vpc in self.found["vpc"] or self._is_in_view(vpc)]
        shared = self._mark_shared()
        unshared = [vpc for vpc in vpcs if vpc not in shared]
        for listing, (*_, by_vpc) in _LISTINGS.items():
            if by_vpc:
                self._list(listing, by_vpc, unshared if listing in _HIDDEN_FROM_PARTICIPANTS else vpcs)
        # Stands for whatever endpoints the owner has.
        self.found["endpoint"] |= {f"of the owner of {vpc}": {"VpcId": vpc, SHARED: True} for vpc in sorted(shared)}
        endpoints, gateways = self.found["endpoint"].values(), self.found["nat"].values()
        self._by_id(
            "subnet",
            [*(it.get("SubnetId") for it in gateways), *(key for it in endpoints for key in it.get("SubnetIds", ()))],
        )
        groups = [*wanted["group"], *(group["GroupId"] for it in endpoints for group in it.get("Groups", ()))]
        self._by_id("group", [*groups, *(key for it in networks for key in it.get("securityGroupIds", ()))])

    def _mark_shared(self) -> set[str]:
        """Marks the VPCs and subnets of another account, and returns the ids of those VPCs.

        A participant in a shared VPC sees neither the owner's tags nor its NAT gateways, and may not see its endpoints:
        https://docs.aws.amazon.com/vpc/latest/userguide/vpc-share-limitations.html
        If STS does not say which account this is, any VPC may be shared.
        """
        items = [*self.found["vpc"].values(), *self.found["subnet"].values()]
        account = self._clients.account_id() if items else None
        for item in items:
            item[SHARED] = item.get("OwnerId", account) != account
        return {item["VpcId"] for item in items if item[SHARED]}

    def _by_id(self, listing: str, keys: Iterable[str | None]) -> None:
        """Asks with a filter: a list of ids would fail the whole call if one of them did not exist."""
        new = sorted({key for key in keys if key and (listing, key) not in self._asked and not self._is_in_view(key)})
        self._asked.update((listing, key) for key in new)
        self._list(listing, _LISTINGS[listing][3] or "", new)

    def _list(self, listing: str, filter_name: str, values: list[str]) -> None:
        operation, results, id_key, *_ = _LISTINGS[listing]
        filters = "Filter" if listing == "nat" else "Filters"
        for batch in _batches(values):
            for page in self._ec2.get_paginator(operation).paginate(
                **{filters: [{"Name": filter_name, "Values": batch}]}
            ):
                self.found[listing].update((item[id_key], item) for item in page.get(results, ()))

    def _vpcs(self, keys: list[str]) -> None:
        self._by_id("vpc", keys)
        for key, vpc in self.found["vpc"].items():
            for attribute in ("EnableDnsSupport", "EnableDnsHostnames"):
                answer = self._ec2.describe_vpc_attribute(VpcId=key, Attribute=attribute[0].lower() + attribute[1:])
                vpc[attribute] = answer[attribute]["Value"]
        options = (vpc.get("DhcpOptionsId") for vpc in self.found["vpc"].values())
        self._by_id("dhcp", [key for key in options if key != "default"])

    def _reservations(self, keys: list[str]) -> None:
        """This call has no filter by id, and one id that does not exist fails it, so failed batches are halved."""
        todo = list(_batches(keys))
        while todo:
            batch = todo.pop()
            try:
                for page in self._ec2.get_paginator("describe_capacity_reservations").paginate(
                    CapacityReservationIds=batch
                ):
                    self.found["reservation"].update(
                        (it["CapacityReservationId"], it) for it in page.get("CapacityReservations", ())
                    )
            except ClientError as error:
                if not error.response["Error"].get("Code", "").startswith("InvalidCapacityReservationId"):
                    raise
                if len(batch) > 1:
                    todo += batch[: len(batch) // 2], batch[len(batch) // 2 :]

    def _clusters(self, names: list[str]) -> None:
        for name in names:
            with suppress(self._eks.exceptions.ResourceNotFoundException):
                self.found["cluster"][name] = self._eks.describe_cluster(name=name)["cluster"]
