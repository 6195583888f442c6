"""Follows IPv4 default routes from a NAT gateway, a firewall or a transit gateway to the internet."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from ...graph import Candidates, Undecided
from ..core.entity import Entity
from .gateway import Firewall, NatGateway, TransitGateway
from .route import Route
from .subnet import Subnet
from .table import RouteTable
from .target import Via

Hop = NatGateway | Firewall | TransitGateway
_MOST_HOPS = 64


class Stop(Enum):
    """Why a path ends."""

    NO_ROUTE = auto()
    LOOP = auto()
    PRIVATE_TO_INTERNET = auto()


class DeadEnd(NamedTuple):
    """Where traffic is dropped: `table`, which serves the `subnet` of the gateway `hop`, does not lead on."""

    stop: Stop
    hop: Hop
    subnet: Subnet
    table: RouteTable
    certain: bool

    @property
    def cause(self) -> str:
        verb = "leads to" if isinstance(self.hop, TransitGateway) else "is in"
        where = f"{self.hop} {verb} {self.subnet}, and {self.table}"
        if self.stop is Stop.NO_ROUTE:
            return f"{where} has no route to 0.0.0.0/0"
        if self.stop is Stop.LOOP:
            return f"{where} sends 0.0.0.0/0 round in a loop"
        return f"private {where} sends 0.0.0.0/0 to an internet gateway, which drops a private NAT gateway's traffic"

    @property
    def places(self) -> list[tuple[Entity, str]]:
        """The resources and properties where it can be mended, the best first."""
        table: tuple[Entity, str] = self.table, "routes"
        if not isinstance(self.hop, NatGateway):
            return [table]
        if self.stop is Stop.PRIVATE_TO_INTERNET:
            return [(self.hop, "connectivityType"), table]
        return [table, (self.hop, "subnetId")] if self._lacks_only_a_route else [(self.hop, "subnetId"), table]

    @property
    def _lacks_only_a_route(self) -> bool:
        """A public NAT gateway's subnet was given a table, which was probably meant to be the public one."""
        is_public = isinstance(self.hop, NatGateway) and not self.hop.is_private
        return is_public and self.stop is Stop.NO_ROUTE and not self.table.is_untouched

    @property
    def fix(self) -> str:
        if self.stop is Stop.PRIVATE_TO_INTERNET:
            return "make the NAT gateway public, with an Elastic IP, or route its subnet to a transit gateway"
        if self._lacks_only_a_route:
            return f"send 0.0.0.0/0 in {self.table} to an internet gateway, or put {self.hop} in a public subnet"
        if isinstance(self.hop, NatGateway):
            return f"put {self.hop} in a subnet whose table sends 0.0.0.0/0 to an internet gateway"
        return f"send 0.0.0.0/0 in {self.table} to a NAT gateway that has a way out"


def next_hops(route: Route) -> Candidates[Hop] | None:
    """What a route hands traffic to, where the path can be followed further."""
    target = route.target
    if target.is_a(Via.NAT):
        return target.entities(NatGateway)
    hops: Candidates[Hop] | None = None
    if target.is_a(Via.ENDPOINT):
        hops = target.entities(Firewall)
    elif target.is_a(Via.TRANSIT):
        hops = target.entities(TransitGateway)
    return hops if hops and hops.is_exact and not any(hop.resource.is_stub for hop in hops) else None


def dead_end(start: Hop) -> DeadEnd | None:
    """Where traffic from this gateway is dropped. None if any path reaches the internet, or something out of view."""
    return start.stack.remembered(_search, start)


def _search(start: Hop) -> DeadEnd | None:
    return _Search(start).run()


class _Search:
    """A breadth-first walk from gateway to gateway, by the default route of each one's subnet."""

    def __init__(self, start: Hop) -> None:
        self.hops = [start]
        self.ends: list[DeadEnd] = []
        self.certain = True

    def run(self) -> DeadEnd | None:
        for hop in self.hops:
            # Firewalls and transit gateways have rules of their own that are not modelled.
            self.certain = self.certain and isinstance(hop, NatGateway)
            try:
                if len(self.hops) > _MOST_HOPS or self._leaves(hop):
                    return None
            except Undecided:
                if self.certain:
                    raise
                return None
        if not self.ends:
            return None
        end = min(self.ends, key=lambda end: (end.stop is Stop.LOOP, end.hop.resource.urn, end.subnet.resource.urn))
        return end._replace(certain=self.certain)

    def _leaves(self, hop: Hop) -> bool:
        if isinstance(hop, NatGateway) and hop.is_regional:
            return True
        subnets = (hop.subnet if isinstance(hop, NatGateway) else hop.subnets).at_most()
        return any(self._leaves_by(hop, subnet, table) for subnet in subnets for table in subnet.route_table.at_most())

    def _leaves_by(self, hop: Hop, subnet: Subnet, table: RouteTable) -> bool:
        route = table.default_route(4)
        is_private = isinstance(hop, NatGateway) and hop.is_private
        if route is None:
            if is_private and table.other_exits:
                return True
            stop = Stop.NO_ROUTE
            self.certain = self.certain and not is_private and not any(vpc.hidden for vpc in table.vpc)
        elif route.goes_to(Via.INTERNET):
            if not is_private:
                return True
            stop = Stop.PRIVATE_TO_INTERNET
        elif (hops := next_hops(route)) is None:
            return True
        else:
            stop = Stop.LOOP
            self.hops += (following for following in hops.at_most() if following not in self.hops)
        self.certain = self.certain and not table.other_exits
        self.ends.append(DeadEnd(stop, hop, subnet, table, True))
        return False
