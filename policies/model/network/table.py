"""Route tables, with their routes from every source, and their associations."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from ...graph import Candidates, Doubt, Undecided, known, or_else
from .. import network
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, once
from ..core.unused import with_caveat
from .claims import deployed_first
from .made_with_vpc import MadeWithVpc
from .route import Route
from .scripted_routes import scripted_route
from .target import Target, Via
from .vpc import Vpc

if TYPE_CHECKING:
    from ..core.stack import Stack
    from .subnet import Subnet

_TO_INTERNET = frozenset({Via.NAT, Via.INTERNET, Via.INTERFACE})
"""Targets that are given default routes, and hardly any other."""
_TO_OTHER_NETWORKS = frozenset({Via.TRANSIT, Via.PEERING, Via.VPN})
_IPV6_EXITS = frozenset({Via.EGRESS_ONLY, Via.INTERNET, Via.TRANSIT})


def _is_ipv4_default(route: Route) -> bool:
    return route.is_default(4)


class RouteTable(MadeWithVpc):
    """An `ec2.RouteTable`, an `ec2.DefaultRouteTable`, or the main table that AWS makes with a VPC."""

    label = "route table"
    original_label = "main route table"
    TYPES = (tokens.ROUTE_TABLE, tokens.DEFAULT_ROUTE_TABLE)
    KIND = kinds.ROUTE_TABLE
    ADOPTER = (tokens.DEFAULT_ROUTE_TABLE, "defaultRouteTableId", kinds.ORIGINAL_TABLE)

    separate_routes: Attached[Route] = Attached(lambda: Route, lambda it: it.separate_table)
    _propagations: Attached[RoutePropagation] = Attached(lambda: RoutePropagation, lambda it: it.table)

    @once
    def inline_routes(self) -> list[Route]:
        return self.inline(Route, self.props, "routes")

    @property
    def manages_routes(self) -> bool:
        """It sets `routes` inline, so the provider deletes every other route."""
        return self.manages("routes")

    @property
    def is_adopted(self) -> bool:
        """It is a `DefaultRouteTable`, which takes over the table that AWS made."""
        return self.resource.type == tokens.DEFAULT_ROUTE_TABLE

    @once
    def used_fields(self) -> set[str]:
        """The target fields that inline routes set."""
        return {
            target.field for _, targets in known(self.inline_routes, lambda route: route.targets) for target in targets
        }

    @once
    def pending_targets(self) -> dict[str, Target]:
        """For each target field, the one `Target` that all inline routes share while its value is unknown."""
        return {}

    @once
    def pending_fields(self) -> Counter[str]:
        """For each target field, how many inline routes have an unknown value in it."""
        routes = known(self.inline_routes, lambda route: route.targets)
        return Counter(target.field for _, targets in routes for target in targets if target.id is None)

    @once
    def routes(self) -> Candidates[Route]:
        """Its routes, inline and separate. On a cautious model, also those that there is a sign of."""
        routes = self._routes_in_view
        if not routes.is_complete or any(is_default for _, is_default in known(routes.sure, _is_ipv4_default)):
            return self._with_late(routes, _TO_OTHER_NETWORKS)
        return self._with_late(routes, _TO_OTHER_NETWORKS | _TO_INTERNET, self.stack.shared(scripted_route))

    def sign_of_route_to(self, *vias: Via) -> Doubt | None:
        """Why it may get a route to such a target that the program does not show yet. For a warning to mention."""
        return network.late.late_route(self, frozenset(vias))

    def _with_late(
        self, routes: Candidates[Route], vias: frozenset[Via], other: Doubt | None = None
    ) -> Candidates[Route]:
        sign = (network.late.late_route(self, vias) or other) if routes.is_complete else None
        return with_caveat(self.stack, routes, sign)

    @once
    def _routes_in_view(self) -> Candidates[Route]:
        separate = self.separate_routes
        if self.resource.is_observed:
            return self.joined(self._not_among(self.inline_routes, separate), separate, [], "routes")
        recorded = self._not_among(self.recorded(Route, "routes"), separate)
        return self.joined(self.inline_routes, separate, recorded, "routes")

    @staticmethod
    def _not_among(routes: list[Route], declared: Candidates[Route]) -> list[Route]:
        if not routes:
            return routes
        taken = {destination for _, destination in known(declared.sure, lambda route: route.destination)}
        return [route for route in routes if or_else(lambda: route.destination, None) not in taken]  # noqa: B023

    @once
    def by_destination(self) -> dict[object, list[Route]]:
        """For each destination, the declared routes that have the best claim to it."""
        grouped: dict[object, list[Route]] = defaultdict(list)
        declared = [route for route in self._routes_in_view.sure if not route.resource.is_observed]
        for route, destination in known(declared, lambda route: route.destination):
            grouped[destination].append(route)
        return {destination: deployed_first(routes) for destination, routes in grouped.items()}

    def default_route(self, version: int) -> Route | None:
        """Its route to 0.0.0.0/0 or to ::/0. None only where it certainly has none."""
        return self._ipv4_default if version == 4 else self._ipv6_default

    @once
    def _ipv4_default(self) -> Route | None:
        return self._only_route(self.routes, _is_ipv4_default)

    @once
    def _ipv6_default(self) -> Route | None:
        routes = self._with_late(self._routes_in_view, _IPV6_EXITS)
        return self._only_route(routes, lambda route: route.is_default(6))

    def _only_route(self, routes: Candidates[Route], test: Callable[[Route], bool]) -> Route | None:
        match = routes.certainly(test)
        if match is None:
            self._require_no_new_firewall()
            return None
        Candidates(match.items).agree(lambda route: route.target.vias)
        return match.items[0]

    def _require_no_new_firewall(self) -> None:
        """A new firewall's endpoint ids come from a nested output, so its routes are often made inside `apply`."""
        for firewall in (firewall for vpc in self.vpc for firewall in vpc.firewalls):
            if not firewall.exists:
                reason = f"routes to {firewall.resource} may be made inside apply(), which a first preview does not run"
                raise Undecided(Doubt(reason, "preview again once it is deployed", pending=True))

    def reaches_internet_gateway(self, version: int) -> bool:
        return self._ipv4_to_internet if version == 4 else self._to_internet(6)

    @once
    def _ipv4_to_internet(self) -> bool:
        return self._to_internet(4)

    def _to_internet(self, version: int) -> bool:
        routes = self._with_late(self._routes_in_view, frozenset({Via.INTERNET}))
        return routes.any(lambda route: route.goes_to(Via.INTERNET) and route.version == version)

    @once
    def other_exits(self) -> frozenset[Via]:
        """The kinds of target that its IPv4 routes other than 0.0.0.0/0 may lead to."""
        exits = {Via.VPN} if self.is_propagated_to else set()
        for route in self.routes.at_most():
            if or_else(lambda: route.version, None) != 6 and not or_else(lambda: route.is_default(4), False):  # noqa: B023
                exits |= route.target.vias
        return frozenset(exits - {Via.LOCAL})

    @once
    def is_propagated_to(self) -> bool:
        """A VPN gateway or a route server adds routes that no program shows."""
        return bool(self._propagations) or self.lists_vpn_gateways

    @property
    def lists_vpn_gateways(self) -> bool:
        return not self.is_untouched and self.props.may_be_set("propagatingVgws")

    @once
    def subnets(self) -> Candidates[Subnet]:
        """The subnets in view that use it, by association or as the main table."""
        return self.stack.shared(_subnets_by_table).get(self, Candidates())


def _subnets_by_table(stack: Stack) -> dict[RouteTable, Candidates[Subnet]]:
    named = [subnet for association in stack.all(TableAssociation) for subnet in association.subnet.sure]
    users: dict[RouteTable, tuple[list[Subnet], list[Subnet]]] = defaultdict(lambda: ([], []))
    doubts: dict[RouteTable, Doubt | None] = {}
    for subnet in dict.fromkeys([*stack.all(network.Subnet), *named]):
        tables = subnet.route_table
        for table in tables.sure:
            users[table][0].append(subnet)
        for table in tables.unsure:
            users[table][1].append(subnet)
            doubts[table] = tables.doubt
    return {table: Candidates.perhaps(maybe, doubts.get(table), sure=sure) for table, (sure, maybe) in users.items()}


class TableAssociation(Entity):
    """An `ec2.RouteTableAssociation`, which gives a table to a subnet or to a gateway."""

    label = "association"
    TYPES = (tokens.TABLE_ASSOCIATION,)
    _table = Link(RouteTable, "routeTableId")
    subnet: Link[network.Subnet] = Link(lambda: network.Subnet, "subnetId")
    gateway: Link[network.AnyGateway] = Link(lambda: network.AnyGateway, "gatewayId")

    @once
    def table(self) -> Candidates[RouteTable]:
        return RouteTable.unless_looked_up(self._table)

    def first_among(self, associations: Candidates[TableAssociation]) -> TableAssociation | None:
        """Of the associations for one subnet or gateway, the one that takes effect. Each other one clashes with it."""
        rivals = self.stack.remembered(_best_claims, associations)
        return self.stack.first_claimant(rivals) if rivals else None

    @once
    def is_from_awsx(self) -> bool:
        return self.inside(tokens.AWSX_VPC) is not None


def _best_claims(associations: Candidates[TableAssociation]) -> list[TableAssociation]:
    """The associations with the best claim to a subnet. One that awsx made comes first: a user cannot remove it."""
    declared = [association for association in associations.sure if not association.resource.is_observed]
    return [association for association in declared if association.is_from_awsx][:1] or deployed_first(declared)


class MainTableAssociation(Entity):
    """An `ec2.MainRouteTableAssociation`, which sets the table for a VPC's subnets that have no association."""

    label = "main table association"
    TYPES = (tokens.MAIN_TABLE_ASSOCIATION,)
    table = Link(RouteTable, "routeTableId")
    vpc = Link(Vpc, "vpcId")


class RoutePropagation(Entity):
    """Lets a VPN gateway or a route server add routes to a table."""

    TYPES = (tokens.ROUTE_PROPAGATION, tokens.ROUTE_SERVER_PROPAGATION)
    table = Link(RouteTable, "routeTableId")
