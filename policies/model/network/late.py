"""Signs that a table will get routes, or a subnet an association, that the program does not show yet.

Programs often make these inside `apply()`, because awsx gives its ids as a list, and a first preview does not run that
code. What shows is a NAT gateway, a transit gateway attachment or a table that nothing uses.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Generic, TypeVar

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

E = TypeVar("E", bound=Entity)

_CLASSES: dict[Via, type[Entity]] = {
    Via.NAT: NatGateway,
    Via.INTERNET: InternetGateway,
    Via.EGRESS_ONLY: EgressOnlyGateway,
    Via.INTERFACE: Interface,
    Via.INSTANCE: Interface,
    Via.PEERING: Peering,
    Via.VPN: VpnGateway,
}


class _Unused(Generic[E]):
    """Entities of one sort that nothing uses, by their VPC. The VPC None stands for any."""

    def __init__(self) -> None:
        self._found: dict[tuple[Vpc | None, bool], list[E]] = defaultdict(list)

    def add(self, entity: E, vpc: Vpc | None) -> None:
        # What was read from AWS or with `get()` has users that no program shows.
        if not (entity.resource.is_observed or entity.resource.is_stub):
            self._found[vpc, entity.exists].append(entity)

    def within(self, vpcs: Iterable[Vpc], *, or_deployed: bool = False) -> Iterator[E]:
        """The new ones. Those that exist count only beside something new, whose id `apply()` may be waiting for."""
        keys = product((*vpcs, None), (False, True) if or_deployed else (False,))
        return (entity for key in keys for entity in self._found.get(key, ()))


def late_route(table: RouteTable, vias: frozenset[Via]) -> Doubt | None:
    """A sign that the table will get a route to one of these kinds of target."""
    for via, unused in table.stack.shared(_unused_targets).items():
        for target in unused.within(table.vpc, or_deployed=not table.exists) if via in vias else ():
            if not _is_behind(target, table):
                return made_in_apply(target, "its routes")
    address = first_unused(table.stack, tokens.EIP) if Via.NAT in vias else None
    return made_in_apply(address, "a NAT gateway and its routes") if address else None


def late_association(subnet: Subnet) -> Doubt | None:
    """For a subnet with no association, a sign that it will get one."""
    stack = subnet.stack
    if table := next(stack.shared(_unused_tables).within(subnet.vpc, or_deployed=not subnet.exists), None):
        return made_in_apply(table, "its associations")
    gateways = stack.shared(_unused_targets).get(Via.NAT, _Unused()).within(subnet.vpc)
    gateway = next((it for it in gateways if subnet not in _subnets_of(it)), None)
    return made_in_apply(gateway, "route tables and their associations") if gateway else None


def late_subnets(vpc: Vpc) -> Doubt | None:
    """A sign that the VPC will get more subnets."""
    table = next(vpc.stack.shared(_unused_tables).within([vpc]), None)
    return made_in_apply(table, "subnets and their associations") if table else None


def _subnets_of(target: Entity) -> tuple[Subnet, ...]:
    return target.subnet.sure if isinstance(target, NatGateway | Interface) else ()


def _is_behind(target: Entity, table: RouteTable) -> bool:
    """The target's own traffic leaves by this table, so a route from there to the target would be a loop."""
    return any(table in subnet.route_table.sure for subnet in _subnets_of(target))


def _homes(vpcs: Candidates[Vpc]) -> list[Vpc | None]:
    """The VPCs that something may be in. None stands for any."""
    return [*vpcs] if list(vpcs) or vpcs.is_complete else [None]


def _unused_tables(stack: Stack) -> _Unused[RouteTable]:
    associations: list[TableAssociation | MainTableAssociation]
    associations = [*stack.all(TableAssociation), *stack.all(MainTableAssociation)]
    used = {table for association in associations for table in association.table}
    found: _Unused[RouteTable] = _Unused()
    for table in stack.all(RouteTable):
        for vpc in () if table in used or table.is_adopted else _homes(table.vpc):
            found.add(table, vpc)
    return found


def _unused_targets(stack: Stack) -> dict[Via, _Unused[Entity]]:
    used = _used_targets(stack)
    found: dict[Via, _Unused[Entity]] = defaultdict(_Unused)
    for entity, via, vpcs in _possible_targets(stack):
        # A route names a transit gateway and not its attachment, so any such route in the VPC counts.
        users = used.get(via if via is Via.TRANSIT else entity.resource, set())
        for vpc in _homes(vpcs):
            # Each VPC that a transit gateway or a peering connection joins needs routes of its own.
            if not users or (via in (Via.TRANSIT, Via.PEERING) and vpc is not None and users.isdisjoint((vpc, None))):
                found[via].add(entity, vpc)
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
