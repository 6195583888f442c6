"""Signs that a table will get routes, or a subnet an association, that the program does not show yet.

Programs often make these inside `apply()`, because awsx gives its ids as a list, and a first preview does not run that
code. What shows is a NAT gateway, a transit gateway attachment or a table that nothing uses.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...graph import Candidates, Doubt, Resource, known, or_else
from ..core import tokens
from ..core.entity import Entity
from ..core.unused import first_unused, made_in_apply
from .gateway import EgressOnlyGateway, Interface, InternetGateway, NatGateway, TransitAttachment, VpnGateway
from .route import Route
from .subnet import Subnet
from .table import MainTableAssociation, RoutePropagation, RouteTable, TableAssociation
from .target import Target, Via
from .vpc import Peering, Vpc

if TYPE_CHECKING:
    from ..core.stack import Stack

_CLASSES: dict[Via, type[Entity]] = {
    Via.NAT: NatGateway,
    Via.INTERNET: InternetGateway,
    Via.EGRESS_ONLY: EgressOnlyGateway,
    Via.INTERFACE: Interface,
    Via.INSTANCE: Interface,
    Via.PEERING: Peering,
    Via.VPN: VpnGateway,
}


class _Unused(NamedTuple):
    """Something that routes are made for, and that no route of its VPC leads to."""

    entity: Entity
    via: Via


def late_route(table: RouteTable, vias: frozenset[Via]) -> Doubt | None:
    """A sign that the table will get a route to one of these kinds of target."""
    for unused in _unused_targets_in(table.stack, table.vpc):
        # Where both exist, their ids are known and `apply()` has run.
        if unused.via in vias and not (unused.entity.exists and table.exists) and not _is_behind(unused.entity, table):
            return made_in_apply(unused.entity, "its routes")
    address = first_unused(table.stack, tokens.EIP) if Via.NAT in vias else None
    return made_in_apply(address, "a NAT gateway and its routes") if address else None


def late_association(subnet: Subnet) -> Doubt | None:
    """For a subnet with no association, a sign that it will get one."""
    for table in _unused_tables_in(subnet.stack, subnet.vpc):
        if not (table.exists and subnet.exists):
            return made_in_apply(table, "its associations")
    for unused in _unused_targets_in(subnet.stack, subnet.vpc):
        if unused.via is Via.NAT and not unused.entity.exists and not _holds(subnet, unused.entity):
            return made_in_apply(unused.entity, "route tables and their associations")
    return None


def late_subnets(vpc: Vpc) -> Doubt | None:
    """A sign that the VPC will get more subnets."""
    table = next((it for it in _unused_tables_in(vpc.stack, Candidates([vpc])) if not it.exists), None)
    return made_in_apply(table, "subnets and their associations") if table else None


def _holds(subnet: Subnet, gateway: Entity) -> bool:
    return isinstance(gateway, NatGateway | Interface) and subnet in gateway.subnet.sure


def _is_behind(gateway: Entity, table: RouteTable) -> bool:
    """The gateway's own traffic leaves by this table, so a route from there to the gateway would be a loop."""
    subnets = gateway.subnet.sure if isinstance(gateway, NatGateway | Interface) else ()
    return any(table in subnet.route_table.sure for subnet in subnets)


def _unused_targets_in(stack: Stack, vpcs: Candidates[Vpc]) -> Iterator[_Unused]:
    by_vpc = stack.shared(_unused_targets)
    return (unused for vpc in (*vpcs, None) for unused in by_vpc.get(vpc, ()))


def _unused_tables_in(stack: Stack, vpcs: Candidates[Vpc]) -> Iterator[RouteTable]:
    by_vpc = stack.shared(_unused_tables)
    return (table for vpc in (*vpcs, None) for table in by_vpc.get(vpc, ()))


def _is_declared(entity: Entity) -> bool:
    """A program in view manages it, so that program's routes and associations are in view too."""
    return not (entity.resource.is_observed or entity.resource.is_stub)


def _homes(vpcs: Candidates[Vpc]) -> list[Vpc | None]:
    """The VPCs that something may be in. None stands for any."""
    return [*vpcs] if list(vpcs) or vpcs.is_complete else [None]


def _unused_tables(stack: Stack) -> dict[Vpc | None, list[RouteTable]]:
    associations: list[TableAssociation | MainTableAssociation]
    associations = [*stack.all(TableAssociation), *stack.all(MainTableAssociation)]
    used = {table for association in associations for table in association.table}
    found: dict[Vpc | None, list[RouteTable]] = defaultdict(list)
    for table in stack.all(RouteTable):
        if table not in used and not table.is_adopted and _is_declared(table):
            for vpc in _homes(table.vpc):
                found[vpc].append(table)
    return found


def _unused_targets(stack: Stack) -> dict[Vpc | None, list[_Unused]]:
    used = _used_targets(stack)
    found: dict[Vpc | None, list[_Unused]] = defaultdict(list)
    for entity, via, vpcs in _possible_targets(stack):
        # A route names a transit gateway and not its attachment, so any such route in the VPC counts.
        key = via if via is Via.TRANSIT else entity.resource
        users = used.get(key, set())
        for vpc in _homes(vpcs) if _is_declared(entity) else ():
            # Each end of a peering connection needs routes of its own.
            if not users or (via in (Via.TRANSIT, Via.PEERING) and vpc is not None and users.isdisjoint((vpc, None))):
                found[vpc].append(_Unused(entity, via))
    return found


def _possible_targets(stack: Stack) -> Iterator[tuple[Entity, Via, Candidates[Vpc]]]:
    yield from ((it, Via.NAT, it.vpc) for it in stack.all(NatGateway))
    yield from ((it, Via.INTERFACE, it.vpc) for it in Interface.forwarders(stack))
    yield from ((it, Via.TRANSIT, it.vpc) for it in stack.all(TransitAttachment))
    yield from ((it, Via.PEERING, it.vpcs) for it in stack.all(Peering))
    yield from ((it, Via.EGRESS_ONLY, it.vpc) for it in stack.all(EgressOnlyGateway))
    # awsx makes an internet gateway even for a VPC with no public subnet.
    yield from ((it, Via.INTERNET, it.vpc) for it in stack.all(InternetGateway) if not it.inside(tokens.AWSX_VPC))
    if not stack.all(RoutePropagation) and not any(
        it for _, it in known(stack.all(RouteTable), lambda table: table.lists_vpn_gateways)
    ):
        yield from ((it, Via.VPN, it.vpc) for it in stack.all(VpnGateway))


def _used_targets(stack: Stack) -> dict[Resource | Via, set[Vpc | None]]:
    """For each target that a route may lead to, and for transit gateways as a whole, the VPCs of those routes."""
    used: dict[Resource | Via, set[Vpc | None]] = defaultdict(set)
    routes = known(stack.all(Route), lambda route: route.targets)
    # While they are unknown, a table's inline routes share one target.
    for target in dict.fromkeys(target for _, targets in routes for target in targets):
        homes = _homes(target.route.vpc) or [None]
        for key in or_else(lambda: _reached_by(target), []):  # noqa: B023
            used[key].update(homes)
    return used


def _reached_by(target: Target) -> list[Resource | Via]:
    found: list[Resource | Via] = [Via.TRANSIT] if Via.TRANSIT in target.vias else []
    return found + [it.resource for via in target.vias if via in _CLASSES for it in target.entities(_CLASSES[via])]
