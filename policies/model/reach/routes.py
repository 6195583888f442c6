"""Whether a node's route table takes it to the internet, or else to VPC endpoints for everything that it needs."""

from __future__ import annotations

from ...graph import either, listed, or_else
from ..compute.settings import LaunchTemplate
from ..network.gateway import NatGateway, TransitAttachment, TransitGateway
from ..network.path import dead_end, next_hops
from ..network.route import Route
from ..network.subnet import Subnet
from ..network.table import RouteTable
from ..network.target import BEYOND_VIEW, Via
from .node import Client, Node, Proxy
from .obstacle import FixAt, Obstacle, public_ip_setting, subnets_setting
from .private import remedies, unmet_needs
from .tiers import sharing_a_zone

_TO_SHARED_SERVICES = frozenset({Via.PEERING, Via.TRANSIT, Via.CORE_NETWORK})
_USE_PRIVATE_SUBNETS = "use private subnets with a NAT gateway"


def route_obstacle(node: Client) -> Obstacle | None:
    """Its `cause` follows the name of the subnet."""
    tables = node.subnet.route_table
    found = tables.where(lambda table: _obstacle(node, table))
    if found and not found.complete:
        raise tables.undecided()
    return min(found.answers, key=lambda obstacle: obstacle.certain) if found else None


def _obstacle(node: Client, table: RouteTable) -> Obstacle | None:
    route = table.default_route(4)
    if route is None:
        return _unless_served(node, table, _outside_transit_zones(node, table) or _no_default_route(node, table))
    if route.goes_to(Via.INTERNET):
        return _without_public_ip(node, table) if isinstance(node, Node) else None
    if route.target.vias <= {Via.LOCAL, Via.EGRESS_ONLY}:
        return None  # the routing rules report the route itself
    obstacle = (_outside_transit_zones(node, table) if route.goes_to(Via.TRANSIT) else None) or _dead_end(node, route)
    return _unless_served(node, table, obstacle) if obstacle else None


def _no_default_route(node: Client, table: RouteTable) -> Obstacle:
    culprits: tuple[FixAt, ...] = (FixAt(table, "routes"),)
    fix = "route 0.0.0.0/0 to a NAT gateway"
    if table.is_untouched:
        culprits = (FixAt(node.subnet), *culprits)
        fix = "associate the subnet with a table that routes 0.0.0.0/0 to a NAT gateway"
    cause = f"where {table} has no route to 0.0.0.0/0"
    return Obstacle("no-default-route", cause, fix, culprits, (subnets_setting(node.user),))


def _without_public_ip(node: Node, table: RouteTable) -> Obstacle | None:
    subnets, on_subnet = subnets_setting(node.pool), FixAt(node.subnet, "mapPublicIpOnLaunch", True)
    cause, fix = f"where {table} leads to an internet gateway and ", _USE_PRIVATE_SUBNETS
    if node.pool.is_managed and not node.subnet.maps_public_ip:
        # EKS checks the subnet itself. Whether anything lifts that check is unconfirmed.
        may_pass = or_else(lambda: bool(node.launch.public_ip) or node.cluster.has_private_endpoint, True)
        return Obstacle(
            "subnet-gives-no-public-ip",
            cause + "mapPublicIpOnLaunch is off",
            f"{fix}, or set mapPublicIpOnLaunch on these",
            (on_subnet,),
            (subnets,),
            not may_pass,
            "EKS fails the group with Ec2SubnetInvalidConfiguration.",
        )
    if node.has_public_ip:
        return None
    source = node.launch.source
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
    # With the API public and the default route taken, nothing that a running update may still add can help.
    is_settled = node.pool.stack.is_deploying and not node.cluster.has_private_endpoint
    if is_settled and not table.routes.is_complete:
        return _unless_endpoints(node, table, obstacle, frozenset())
    return _unless_served(node, table, obstacle)


def _dead_end(node: Client, route: Route) -> Obstacle | None:
    hops = next_hops(route)
    ends = hops.where(dead_end) if hops else None
    if not ends or not ends.complete:
        return None
    end = ends.answers[0]
    kind, culprits = "dead-end", [FixAt(end.table, "routes")]
    if isinstance(end.hop, NatGateway):
        kind, culprits = "broken-nat-gateway", [FixAt(end.hop, "subnetId"), *culprits]
    cause, certain = f"whose way out is broken: {end.cause}", all(it.certain for it in ends.answers)
    return Obstacle(kind, cause, end.fix, tuple(culprits), (subnets_setting(node.user),), certain)


def _outside_transit_zones(node: Client, table: RouteTable) -> Obstacle | None:
    """A transit gateway takes traffic only from the zones in which the VPC's attachment has a subnet."""
    attachments = node.subnet.stack.remembered(_attachments_out_of_reach, node.subnet, table)
    if not attachments:
        return None
    zone = node.subnet.zone
    return Obstacle(
        "transit-attachment-zone",
        f"whose way out is a transit gateway, and {listed(attachments)} has no subnet in zone {zone}",
        f"add a subnet in {zone} to the attachment's subnetIds",
        tuple(FixAt(attachment, "subnetIds") for attachment in attachments),
        (subnets_setting(node.user),),
    )


def _attachments_out_of_reach(subnet: Subnet, table: RouteTable) -> list[TransitAttachment]:
    """The attachments that the table's transit routes use, if all are known to have no subnet in this one's zone."""

    def attachment_for(gateway: TransitGateway) -> TransitAttachment | None:
        """A VPC can have only one for a gateway."""
        attachments = subnet.vpc.one().transit_attachments.sure
        return next((it for it in attachments if gateway in it.gateway.sure), None)

    def find() -> list[TransitAttachment]:
        routes = [route for route in table.routes if route.goes_to(Via.TRANSIT)]
        if not routes or subnet.zone.is_edge or subnet.is_on_outpost:
            return []
        gateways = dict.fromkeys(it for route in routes for it in route.target.entities(TransitGateway).at_most())
        attachments = [attachment for gateway in gateways if (attachment := attachment_for(gateway))]
        if any(it.subnets.is_exact and sharing_a_zone(it.subnets) for it in attachments):
            return []  # EC2 refuses such an attachment, so its list has to change anyway
        zones = [other.zone for attachment in attachments for other in attachment.subnets.at_most()]
        is_out_of_reach = zones and len(attachments) == len(gateways) and not any(map(subnet.zone.same_as, zones))
        return attachments if is_out_of_reach else []

    return or_else(find, [])


def _unless_served(node: Client, table: RouteTable, obstacle: Obstacle) -> Obstacle | None:
    """With no IPv4 route to the internet, a node may still be served by another VPC, a proxy or IPv6."""
    exits = table.other_exits - ({Via.TRANSIT} if obstacle.kind == "transit-attachment-zone" else set())
    if exits & _TO_SHARED_SERVICES or table.is_propagated_to:
        return None
    return _unless_endpoints(node, table, obstacle, exits)


def _unless_endpoints(node: Client, table: RouteTable, obstacle: Obstacle, exits: frozenset[Via]) -> Obstacle | None:
    if node.proxy is Proxy.YES or _has_ipv6_egress(node, table) or not (needs := unmet_needs(node, table)):
        return None
    has_other_way = (
        node.proxy is Proxy.MAYBE
        or exits & (BEYOND_VIEW | {Via.NAT, Via.VPN})
        or (Via.INTERNET in exits and or_else(lambda: node.has_public_ip, True))
    )
    certain = obstacle.certain and not has_other_way and any(need.certain for need in needs)
    if obstacle.kind != "no-default-route" or not any(node.endpoints(service).sure for service in node.services):
        fix = f"{obstacle.fix}. To do without the internet instead, {remedies(needs)}"
        return obstacle._replace(fix=fix, certain=certain)
    # The endpoints that the VPC has show that this cluster is meant to do without the internet.
    return obstacle._replace(
        kind="endpoints-incomplete",
        cause=f"{obstacle.cause}, and the VPC's endpoints do not make up for that",
        fix=f"{remedies(needs)}. To use the internet instead, {obstacle.fix}",
        culprits=(*(need.place for need in needs if need.place), *obstacle.culprits),
        certain=certain,
    )


def _has_ipv6_egress(node: Client, table: RouteTable) -> bool:
    return not either(lambda: table.default_route(6) is None, lambda: not node.cluster.is_ipv6)
