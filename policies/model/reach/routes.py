"""The routing hop: a default route that works, or else endpoints for everything."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...graph import listed, or_else
from ..compute.settings import LaunchTemplate
from ..network.endpoint import Endpoint
from ..network.gateway import NatGateway
from ..network.path import dead_end, next_hops
from ..network.route import Route
from ..network.table import RouteTable
from ..network.target import BEYOND_VIEW, Via
from .node import INTERFACE_SERVICES, Client, Node, Proxy, serves_name
from .obstacle import FixAt, Obstacle, public_ip_setting, subnets_setting

_TO_SHARED_SERVICES = frozenset({Via.PEERING, Via.TRANSIT, Via.CORE_NETWORK})


def route_obstacle(node: Client) -> Obstacle | None:
    tables = node.subnet.route_table
    found = tables.where(lambda table: _obstacle(node, table))
    if found and not found.complete:
        raise tables.undecided()
    return min(found.answers, key=lambda obstacle: obstacle.certain) if found else None


def _obstacle(node: Client, table: RouteTable) -> Obstacle | None:
    route = table.default_route(4)
    if route is None:
        return _unless_served(node, table, _no_default_route(node, table))
    if route.goes_to(Via.INTERNET):
        return _without_public_ip(node, table) if isinstance(node, Node) else None
    if route.target.vias <= {Via.LOCAL, Via.EGRESS_ONLY}:
        return None  # a fault of the route itself
    return _on_the_way(node, table, route)


def _no_default_route(node: Client, table: RouteTable) -> Obstacle:
    culprits: tuple[FixAt, ...] = (FixAt(table, "routes"),)
    fix = "route 0.0.0.0/0 to a NAT gateway"
    if table.is_untouched:
        culprits = (FixAt(node.subnet), *culprits)
    cause = f"where {table} has no route to 0.0.0.0/0"
    return Obstacle("no-default-route", cause, fix, culprits, (subnets_setting(node.user),))


def _without_public_ip(node: Node, table: RouteTable) -> Obstacle | None:
    subnets, on_subnet = subnets_setting(node.pool), FixAt(node.subnet, "mapPublicIpOnLaunch", True)
    if node.pool.is_managed and not node.subnet.maps_public_ip:
        # EKS checks the subnet itself. Whether anything lifts that check is unconfirmed.
        may_pass = or_else(lambda: bool(node.launch.public_ip) or node.cluster.has_private_endpoint, True)
        return Obstacle(
            "subnet-gives-no-public-ip",
            f"where {table} leads to an internet gateway and mapPublicIpOnLaunch is off",
            "use private subnets with a NAT gateway, or set mapPublicIpOnLaunch on these",
            (on_subnet,),
            (subnets,),
            not may_pass,
            "EKS fails the group with Ec2SubnetInvalidConfiguration.",
        )
    if node.has_public_ip:
        return None
    source, fix = node.launch.source, "use private subnets with a NAT gateway"
    cause = f"where {table} leads to an internet gateway and "
    if isinstance(source, LaunchTemplate) and source.has_several_interfaces:
        cause += "a node with several interfaces gets no public IP"
        obstacle = Obstacle("several-interfaces", cause, fix, (subnets,), (FixAt(source, "networkInterfaces"),))
    else:
        cause, on_node = cause + "the nodes get no public IP", public_ip_setting(node.launch)
        if node.launch.public_ip is None:
            fix += ", or turn on mapPublicIpOnLaunch on the subnets"
            obstacle = Obstacle("subnet-gives-no-public-ip", cause, fix, (on_subnet,), (subnets, on_node))
        else:
            fix += ", or turn on associatePublicIpAddress"
            obstacle = Obstacle("public-ip-turned-off", cause, fix, (on_node,), (subnets,))
    return _unless_served(node, table, obstacle)


def _on_the_way(node: Client, table: RouteTable, route: Route) -> Obstacle | None:
    hops = next_hops(route)
    ends = hops.where(dead_end) if hops else None
    if not ends or not ends.complete:
        return None
    end = ends.answers[0]
    certain = all(it.certain for it in ends.answers)
    culprits: tuple[FixAt, ...] = (FixAt(end.table, "routes"),)
    if isinstance(end.hop, NatGateway):
        culprits = (FixAt(end.hop, "subnetId"), *culprits)
    kind = "broken-nat-gateway" if isinstance(end.hop, NatGateway) else "dead-end"
    cause = f"whose way out is broken: {end.cause}"
    return _unless_served(node, table, Obstacle(kind, cause, end.fix, culprits, (subnets_setting(node.user),), certain))


def _unless_served(node: Client, table: RouteTable, obstacle: Obstacle) -> Obstacle | None:
    """With no way to the internet over IPv4, a node can still be served in other ways."""
    exits = table.other_exits
    if (
        node.proxy is Proxy.YES
        or exits & _TO_SHARED_SERVICES
        or table.is_propagated_to
        or _has_ipv6_egress(node, table)
    ):
        return None
    if not (lacking := _lacking(node, table)):
        return None
    certain = obstacle.certain and node.proxy is Proxy.NO and not exits & (BEYOND_VIEW | {Via.NAT, Via.VPN})
    if Via.INTERNET in exits and or_else(lambda: node.has_public_ip, True):
        certain = False
    return obstacle._replace(
        fix=f"{obstacle.fix}. To do without the internet instead, add {listed(lacking)}", certain=certain
    )


def _has_ipv6_egress(node: Client, table: RouteTable) -> bool:
    return table.default_route(6) is not None and node.cluster.is_ipv6


def _lacking(node: Client, table: RouteTable) -> list[str]:
    """What is certainly missing for a node with no internet access. Undecided only if nothing is."""

    def reaches_s3(endpoint: Endpoint) -> bool:
        return serves_name(endpoint) or (endpoint.type == "Gateway" and endpoint.tables.includes(table))

    def has_interface(service: str) -> bool:
        return node.endpoints(service).any(serves_name)

    needs: dict[str, Callable[[], bool]] = {
        "endpointPrivateAccess on the cluster": lambda: node.cluster.has_private_endpoint,
        **{service: partial(has_interface, service) for service in node.services},
        "an s3 gateway endpoint on the nodes' route table": lambda: node.endpoints("s3").any(reaches_s3),
    }
    missing = [need for need, is_met in needs.items() if not or_else(is_met, True)]
    if not missing:
        for is_met in needs.values():
            is_met()
    interfaces = [need for need in missing if need in INTERFACE_SERVICES]
    others = [need for need in missing if need not in INTERFACE_SERVICES]
    return [*others, f"interface endpoints with private DNS for {', '.join(interfaces)}"] if interfaces else others
