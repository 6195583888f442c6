"""What only one resource can have at a time, and which old resource still has it when a new one is created."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ...graph import Doubt, Resource, Undecided, or_else
from ..cidr import Cidr
from ..core import tokens
from ..core.stack import Stack
from ..network.route import PREFIX_LIST_FIELD, Route
from ..network.subnet import Subnet
from ..network.vpc import BlockAssociation
from .changed import Changed
from .inputs import NAME_INPUTS, has_fixed_name, looks_generated, value_at
from .plan import Departure, Plan, id_of


class Claim(NamedTuple):
    """Something that one type of resource needs to itself."""

    kind: str
    path: str
    wording: str
    """How a message names it. `{}` stands for the value at `path`."""
    error: str = ""
    """The code with which AWS refuses a second one."""
    within: str = ""
    """The other inputs that must be equal too, divided by spaces."""


class Conflict(NamedTuple):
    """A new resource needs what `holder` has."""

    claim: Claim
    value: object
    holder: Departure
    held: object
    """The holder's own value. It differs from `value` only for blocks that overlap in part."""
    is_certain: bool


def _name(token: str, error: str, within: str = "") -> tuple[str, list[Claim]]:
    return token, [Claim("name", NAME_INPUTS[token], "the name {}", error, within)]


_TAKEN, _EXISTS = "ResourceInUseException", "EntityAlreadyExists"
_PRIVATE_IP = Claim("address", "privateIp", "the address {}", "InvalidIPAddress.InUse", "subnetId")
_ROUTE = Claim("route", "routeTableId", "the route to {}", "RouteAlreadyExists")
CLAIMS: dict[str, list[Claim]] = {
    tokens.SUBNET: [
        Claim("block", key, "the block {}", "InvalidSubnet.Conflict", "vpcId") for key in ("cidrBlock", "ipv6CidrBlock")
    ],
    tokens.IPV4_BLOCK: [Claim("block", "cidrBlock", "the block {}", within="vpcId")],
    tokens.ROUTE: [_ROUTE],
    tokens.TABLE_ASSOCIATION: [
        Claim("association", key, "the route table association of {}", "Resource.AlreadyAssociated")
        for key in ("subnetId", "gatewayId")
    ],
    tokens.INTERNET_GATEWAY: [Claim("attachment", "vpcId", "the attachment to {}")],
    tokens.NAT_GATEWAY: [Claim("address", "allocationId", "{}", "Resource.AlreadyAssociated"), _PRIVATE_IP],
    tokens.INSTANCE: [
        _PRIVATE_IP,
        Claim("address", "primaryNetworkInterface.networkInterfaceId", "{}", "InvalidNetworkInterface.InUse"),
    ],
    tokens.ADDON: [Claim("name", "addonName", "the add-on name {}", _TAKEN, "clusterName")],
    tokens.ACCESS_ENTRY: [Claim("name", "principalArn", "the access entry of {}", _TAKEN, "clusterName")],
} | dict(
    [
        _name(tokens.CLUSTER, _TAKEN),
        _name(tokens.NODE_GROUP, _TAKEN, "clusterName"),
        _name(tokens.FARGATE_PROFILE, _TAKEN, "clusterName"),
        _name(tokens.SECURITY_GROUP, "InvalidGroup.Duplicate", "vpcId"),
        _name(tokens.ROLE, _EXISTS),
        _name(tokens.INSTANCE_PROFILE, _EXISTS),
        _name(tokens.POLICY, _EXISTS),
        _name(tokens.LAUNCH_TEMPLATE, "InvalidLaunchTemplateName.AlreadyExistsException"),
        _name(tokens.LAUNCH_CONFIGURATION, "AlreadyExists"),
        _name(tokens.SCALING_GROUP, "AlreadyExists"),
        _name(tokens.PLACEMENT_GROUP, "InvalidPlacementGroup.Duplicate"),
    ]
)


def destination_of(route: Route) -> Cidr | str | None:
    """In a form that is equal in the old model and the new."""
    return route.cidr or route.props.text(PREFIX_LIST_FIELD)


class Holders:
    """The old resources that the change removes or replaces, by what they hold."""

    def __init__(self, stack: Stack) -> None:
        plan = Plan.of(stack)
        self._by_scope: dict[Hashable, list[tuple[Hashable, Departure]]] = defaultdict(list)
        self._doubts: dict[str, Doubt] = {}
        for departure in plan.departures:
            for claim in CLAIMS.get(departure.old.type, ()):
                try:
                    if (held := _value(plan.before, departure.old, claim)) is not None:
                        self._by_scope[_scope(departure.old, claim, held)].append((held, departure))
                except Undecided as undecided:
                    if not undecided.doubt.pending:
                        self._doubts[departure.old.type] = undecided.doubt
        for holders in self._by_scope.values():
            holders.sort(key=lambda holder: _start(holder[0]))
        self.types = {departure.old.type for departure in plan.departures}

    def of(self, resource: Resource, claim: Claim, value: Hashable) -> Iterator[tuple[Hashable, Departure]]:
        holders = self._by_scope.get(_scope(resource, claim, value), [])
        if claim.kind == "block" and isinstance(value, Cidr):
            # The old blocks of one VPC do not overlap each other, so those that overlap this one stand together.
            place = bisect_right(holders, value.last, key=lambda holder: _start(holder[0]))
            while place and isinstance(held := holders[place - 1][0], Cidr) and held.overlaps(value):
                place -= 1
                yield holders[place]
        else:
            yield from holders

    def of_route(self, table_id: str, destination: Hashable) -> list[Departure]:
        return [holder for _, holder in self._by_scope.get((tokens.ROUTE, "routeTableId", table_id, destination), ())]

    def require_all_read(self, type_token: str) -> None:
        """Undecided if an old resource's value is an encrypted secret."""
        if doubt := self._doubts.get(type_token):
            raise Undecided(doubt)


def _start(value: Hashable) -> int:
    return value.first if isinstance(value, Cidr) else 0


def _value(stack: Stack, resource: Resource, claim: Claim) -> Hashable:
    if claim is _ROUTE:
        return destination_of(stack.view(Route, resource))
    if claim.kind == "block":
        version = 4 if claim.path == "cidrBlock" else 6
        if resource.type == tokens.SUBNET:
            return stack.view(Subnet, resource).block(version)
        return stack.view(BlockAssociation, resource).block(version)
    value = value_at(resource.inputs, claim.path)
    return value_at(resource.outputs, claim.path) if value is None and resource.exists else value


def _scope(resource: Resource, claim: Claim, value: Hashable) -> Hashable:
    """Two resources can be in each other's way only if this is equal."""
    within = [value_at(resource.inputs, path) for path in (claim.path if claim is _ROUTE else claim.within).split()]
    return resource.type, claim.path, *within, None if claim.kind == "block" else value


class Claimant(Changed):
    """A resource that this change creates, and that needs something to itself."""

    TYPES = tuple(CLAIMS)

    def is_concerned(self) -> bool:
        return not self.exists

    def conflicts(self) -> Iterator[Conflict]:
        """At most one of each kind."""
        # What lies in a new VPC, table or cluster is in nobody's way, so that needs no old state.
        claims = [(claim, value) for claim in CLAIMS[self.resource.type] if (value := self._claimed(claim)) is not None]
        if not claims or self.resource.type not in (holders := self.stack.shared(Holders)).types:
            return
        kinds = set()
        for claim, value in claims:
            found = self._conflicts_over(claim, value, holders.of(self.resource, claim, value))
            if claim.kind not in kinds and (worst := max(found, key=lambda it: it.is_certain, default=None)):
                kinds.add(claim.kind)
                yield worst
        if not kinds:
            holders.require_all_read(self.resource.type)

    def wanted(self, conflict: Conflict) -> str:
        """What it needs, as a message names it. An id or an ARN gives way to its resource, where that is known."""
        sources = self.stack.graph.edges(self.resource, conflict.claim.path.partition(".")[0])
        keys = {it: (id_of(it), or_else(partial(it.outputs.text, "arn"), None)) for it in sources}
        named = (self.other(it) for it in sources if conflict.value in keys[it])
        return conflict.claim.wording.format(next(named, conflict.value))

    def can_choose_another(self, claim: Claim) -> bool:
        """An add-on's name, for one, is not the program's to choose."""
        return claim.kind in ("block", "address") or claim.path == NAME_INPUTS.get(self.resource.type)

    def _claimed(self, claim: Claim) -> Hashable:
        """The value that it needs. None where no old resource can have that."""
        # A generated name is unique. Only the old state could show that the program has copied an old one.
        is_name = claim.path == NAME_INPUTS.get(self.resource.type)
        if is_name and looks_generated(self.resource, claim.path) and not or_else(lambda: self.stack.before, None):
            return None
        try:
            value = _value(self.stack, self.resource, claim)
            _scope(self.resource, claim, value)
        except Undecided as undecided:
            if undecided.doubt.pending or self.resource.type not in self.stack.shared(Holders).types:
                return None
            raise
        return value

    def _conflicts_over(
        self, claim: Claim, value: Hashable, holders: Iterable[tuple[Hashable, Departure]]
    ) -> Iterator[Conflict]:
        new, plan = self.resource, Plan.of(self.stack)
        replacement = plan.replacement(new)
        is_created = replacement.is_certain if replacement else True
        for held, holder in holders:
            old, is_itself = holder.old, holder.successor is new
            if claim.kind == "name" and not _may_share_names(old, new):
                continue
            if is_itself and claim.path == NAME_INPUTS.get(new.type) and not has_fixed_name(old, new):
                continue
            is_freed = holder.is_deleted_first and not holder.is_retained
            if is_freed and (is_itself or self._waits_for(holder)):
                continue
            is_same_account = claim.kind != "name" or _provider(old) == _provider(new)
            is_certain = is_created and holder.is_certain and is_same_account and not is_freed
            yield Conflict(claim, value, holder, held, is_certain)

    def _waits_for(self, holder: Departure) -> bool:
        """It is created only after the holder, or what the holder is deleted with, has been replaced."""
        graph = self.stack.graph
        replaced = [holder.successor, holder.goes_with and graph.beside(self.resource, holder.goes_with.urn)]
        return any(graph.depends_on(self.resource, it) for it in replaced if it)


def _may_share_names(old: Resource, new: Resource) -> bool:
    return ":iam/" in new.type or None in (old.region, new.region) or old.region == new.region


def _provider(resource: Resource) -> str:
    """A default provider's name changes with its version."""
    name = resource.provider.urn.rpartition("::")[2] if resource.provider else "default"
    return "default" if name.startswith("default") else name
