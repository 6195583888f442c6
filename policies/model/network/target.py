"""Route targets: what kind of thing a field holds, told by its id or by its edges."""

from __future__ import annotations

from collections.abc import Container
from enum import Enum
from typing import TYPE_CHECKING, TypeVar

from ...graph import PENDING, Candidates, Resource, Undecided, known, listed
from ..core import tokens as t
from ..core.entity import Entity, once

if TYPE_CHECKING:
    from ..core.stack import Stack
    from .route import Route

E = TypeVar("E", bound=Entity)


class Via(Enum):
    """A kind of target: how messages call it, the field that takes it, and how its id starts."""

    INTERNET = "internet gateway", "gatewayId", "igw-"
    VPN = "VPN gateway", "gatewayId", "vgw-"
    LOCAL = "the local route", "gatewayId", "local"
    NAT = "NAT gateway", "natGatewayId", "nat-"
    EGRESS_ONLY = "egress-only gateway", "egressOnlyGatewayId", "eigw-"
    TRANSIT = "transit gateway", "transitGatewayId", "tgw-"
    PEERING = "peering connection", "vpcPeeringConnectionId", "pcx-"
    ENDPOINT = "VPC endpoint", "vpcEndpointId", "vpce-"
    INTERFACE = "network interface", "networkInterfaceId", "eni-"
    CARRIER = "carrier gateway", "carrierGatewayId", "cagw-"
    OUTPOST = "local gateway", "localGatewayId", "lgw-"
    CORE_NETWORK = "core network", "coreNetworkArn", ":core-network/"
    ODB = "ODB network", "odbNetworkArn", ":odb-network/"
    INSTANCE = "instance", "instanceId", "i-"

    def __init__(self, label: str, field: str, prefix: str) -> None:
        self.label, self.field, self.prefix = label, field, prefix

    __hash__ = object.__hash__  # Enum's own is written in Python, and these fill many sets


FIELDS = {via.field: frozenset(other for other in Via if other.field == via.field) - {Via.LOCAL} for via in Via}
NOT_ON_DEFAULT_TABLE = (Via.CARRIER.field, Via.OUTPOST.field, Via.ODB.field)
BEYOND_VIEW = frozenset(
    {Via.TRANSIT, Via.ENDPOINT, Via.INTERFACE, Via.INSTANCE, Via.CORE_NETWORK, Via.OUTPOST, Via.CARRIER}
)
"""Targets that hand traffic to something that may well take it to the internet, and bring it back."""

_YIELDS = {
    t.INTERNET_GATEWAY: (Via.INTERNET,),
    t.INTERNET_GATEWAY_ATTACHMENT: (Via.INTERNET,),
    t.VPN_GATEWAY: (Via.VPN,),
    t.VPN_GATEWAY_ATTACHMENT: (Via.VPN,),
    t.NAT_GATEWAY: (Via.NAT, Via.INTERFACE),
    t.EGRESS_ONLY_GATEWAY: (Via.EGRESS_ONLY,),
    t.TRANSIT_GATEWAY: (Via.TRANSIT,),
    t.TRANSIT_ATTACHMENT: (Via.TRANSIT,),
    t.TRANSIT_ATTACHMENT_ACCEPTER: (Via.TRANSIT,),
    t.PEERING: (Via.PEERING,),
    t.PEERING_ACCEPTER: (Via.PEERING,),
    t.ENDPOINT: (Via.ENDPOINT,),
    t.FIREWALL: (Via.ENDPOINT,),
    t.INTERFACE: (Via.INTERFACE,),
    t.INSTANCE: (Via.INTERFACE, Via.INSTANCE),
    t.CARRIER_GATEWAY: (Via.CARRIER,),
    t.CORE_NETWORK: (Via.CORE_NETWORK,),
    t.ODB_NETWORK: (Via.ODB,),
}
_PASS_ID_ON = (
    t.INTERNET_GATEWAY_ATTACHMENT,
    t.VPN_GATEWAY_ATTACHMENT,
    t.TRANSIT_ATTACHMENT,
    t.TRANSIT_ATTACHMENT_ACCEPTER,
    t.PEERING_ACCEPTER,
)
_OWN_ID = _YIELDS.keys() - _PASS_ID_ON
_NOT_TARGETS = {
    "tgw-attach-": "transit gateway attachment",
    "tgw-rtb-": "transit gateway route table",
    "eipalloc-": "Elastic IP",
    "subnet-": "subnet",
    "vpc-": "VPC",
    "rtb-": "route table",
    "sg-": "security group",
    "vpn-": "VPN connection",
    "cgw-": "customer gateway",
}
_BY_PREFIX = {via.prefix: via for via in Via}


def via_of(value: str) -> Via | None:
    if value.startswith("arn:"):
        return next((via for via in (Via.CORE_NETWORK, Via.ODB) if via.prefix in value), None)
    head, dash, _ = value.partition("-")
    return None if value.startswith(tuple(_NOT_TARGETS)) else _BY_PREFIX.get(head + dash)


def _fits(edge: Resource, fields: Container[str]) -> bool:
    return any(via.field in fields for via in _YIELDS.get(edge.type, ()))


class Target:
    """One target field of a route, set or unknown."""

    def __init__(self, route: Route, field: str, value: object) -> None:
        self.route, self.field, self._value = route, field, value
        self.id = value if isinstance(value, str) else None
        """None while it is unknown."""

    def __str__(self) -> str:
        if self.id is None:
            sources = self._wrong_sources or self._fitting
            names = (f'{_YIELDS[edge.type][0].label} "{edge.name}"' for edge in sources)
            return listed(names, "or") or f"the {listed(sorted(via.label for via in self.vias), 'or')} in {self.field}"
        via = via_of(self.id)
        if via is None:
            return f"{self.non_target or 'the value'} {self.id}"
        name = self.route.stack.shared(_target_names).get(self.id)
        return via.label if via is Via.LOCAL else f'{via.label} "{name}"' if name else f"{via.label} {self.id}"

    @once
    def _edges(self) -> list[Resource]:
        props = self.route.props
        return self.route.stack.graph.edges(props.resource, props.root or self.field) if self._value is PENDING else []

    @once
    def _fitting(self) -> list[Resource]:
        return [edge for edge in self._edges if _fits(edge, (self.field,))]

    @once
    def _strays(self) -> list[Resource]:
        """Targets that the value was computed from, and that no field sharing its edges can hold."""
        used = self.route.table.one().used_fields if self.route.is_inline else (self.field,)
        return [edge for edge in self._edges if edge.type in _YIELDS and not _fits(edge, used)]

    @once
    def _wrong_sources(self) -> list[Resource]:
        if self._fitting or not all(edge.type in _YIELDS for edge in self._edges):
            return self._strays if self.is_suspect else []
        return self._strays or self._edges

    @once
    def vias(self) -> frozenset[Via]:
        """The kinds of target that it may be. AWS goes by the id, whichever field holds it."""
        if self.id is not None:
            return frozenset({via}) if (via := via_of(self.id)) else FIELDS[self.field]
        fitting = {via for edge in self._fitting for via in _YIELDS[edge.type] if via.field == self.field}
        wrong = {_YIELDS[edge.type][0] for edge in self._wrong_sources}
        return frozenset(wrong if self.is_misplaced else (fitting or FIELDS[self.field]) | wrong)

    def is_a(self, *vias: Via) -> bool:
        if self.vias.isdisjoint(vias):
            return False
        if self.vias.issubset(vias):
            return True
        raise self.undecided()

    def undecided(self) -> Undecided:
        return Undecided(self.route.props.doubt_about(self.field, self._value))

    @once
    def is_misplaced(self) -> bool:
        """It is certainly a target that another field takes."""
        if self.id is not None:
            return (via := via_of(self.id)) is not None and via.field != self.field
        if not self._edges or self._fitting or not all(edge.type in _YIELDS for edge in self._edges):
            return False
        props, doubt = self.route.props, self.undecided().doubt
        return not self.route.stack.graph.other_source(props.resource, props.root or self.field, self._edges, doubt)

    @once
    def is_suspect(self) -> bool:
        """Inline routes depend on a target that none of their fields takes, and this field has room for it."""
        if not self.route.is_inline or not self._strays:
            return False
        return self.route.table.one().pending_fields[self.field] > len(self._fitting)

    @property
    def right_fields(self) -> list[str]:
        """Where a misplaced or suspect target belongs."""
        vias = self.vias if self.id is not None else {_YIELDS[edge.type][0] for edge in self._wrong_sources}
        return sorted({via.field for via in vias})

    @property
    def non_target(self) -> str | None:
        """What the id is, if it is of something that no route can point at."""
        return next((label for prefix, label in _NOT_TARGETS.items() if self.id and self.id.startswith(prefix)), None)

    @property
    def is_traced(self) -> bool:
        """It is known, or comes from a target that fits the field. Any other unknown may turn out to be nothing."""
        return self.id is not None or bool(self._fitting)

    def is_same_as(self, other: Target) -> bool:
        if self.id is not None and other.id is not None:
            return self.id == other.id
        if self.vias.isdisjoint(other.vias):
            return False
        mine, theirs = self._fitting, other._fitting
        if len(mine) == 1 and mine == theirs:
            return True
        # Attachments only pass an id on, so two of them may give the same one.
        if mine and theirs and set(mine).isdisjoint(theirs) and all(edge.type in _OWN_ID for edge in (*mine, *theirs)):
            return False
        for pending, given in ((self, other), (other, self)):
            sources = pending._fitting
            if given.id and sources and all(edge.type in _OWN_ID and not edge.exists for edge in sources):
                return False  # nothing has the id of what is yet to be made
        raise (other if self.id else self).undecided()

    def entities(self, cls: type[E]) -> Candidates[E]:
        return self.route.stack.remembered(self.route.refer, cls, self.route.props, self.field)


def _target_names(stack: Stack) -> dict[str, str]:
    declared = [resource for resource in stack.graph.of_type(*_YIELDS) if not resource.is_observed]
    return {key: resource.name for resource, key in known(declared, lambda resource: resource.outputs.text("id"))}
