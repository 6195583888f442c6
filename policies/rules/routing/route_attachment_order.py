"""A route to a gateway does not wait for that gateway's attachment to the VPC.

Why: Until a transit gateway is attached to the VPC, EC2 answers that it does not exist. The provider retries until its
timeout, so the route is often made in the end, but not when the attachment is slow or must be accepted. The same goes
for an internet or VPN gateway with a separate attachment. The rule looks only at attachments and VPCs that are new.

Example:
    aws.ec2transitgateway.VpcAttachment("hub", vpc_id=vpc.id, transit_gateway_id=hub_id, subnet_ids=private_ids)
    aws.ec2.Route("hub", route_table_id=private.id, destination_cidr_block="10.0.0.0/8", transit_gateway_id=hub_id)

Use instead:
    hub = aws.ec2transitgateway.VpcAttachment("hub", vpc_id=vpc.id, transit_gateway_id=hub_id, subnet_ids=private_ids)
    aws.ec2.Route("hub", route_table_id=private.id, destination_cidr_block="10.0.0.0/8",
                  transit_gateway_id=hub.transit_gateway_id)

Fix: Take the gateway's id from the attachment, or add the attachment to `dependsOn`.

Errors:
    InvalidTransitGatewayID.NotFound
    belong to different networks

References:
    https://github.com/aws-ia/terraform-aws-vpc/issues/101
    https://github.com/terraform-aws-modules/terraform-aws-transit-gateway/pull/144
    https://github.com/giantswarm/aws-operator/issues/634
"""

from collections.abc import Sequence

from ...model import Entity, Route, Via, listed, or_else
from ...model.network import AnyGateway, TransitGateway
from ...model.network.gateway import TransitAccepter
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("route-attachment-order", Level.ADVISORY, __doc__, explained_by=["route-duplicate-destination"])


def _is_new(route: Route) -> bool:
    """An inline route can be new in a table that exists."""
    return route.is_inline or not route.exists


def _subject(route: Route) -> tuple[Entity, str, str]:
    """Where to report, the property, and how to name it. A table's inline routes all wait, or fail, together."""
    field = route.target.field
    return (
        (route.owner, f"routes.{field}", f"A route in {route.owner}") if route.is_inline else (route, field, f"{route}")
    )


def _race(route: Route, attachments: Sequence[Entity], id_key: str, error: str) -> Faults:
    if any(it.exists or not it.is_own or route.depends_on(it, through_parents=True) for it in attachments):
        return
    at, path, name = _subject(route)
    yield violation(
        at,
        f"{name} does not wait for {listed(attachments, 'or')}.",
        effect=f"It may be created first, and fail with {error}.",
        fix=f"take {route.target.field} from the attachment's {id_key}, or add the attachment to dependsOn",
        path=path,
        kind="races-attachment",
    )


@rule.check(Route)
def transit_gateway(route: Route) -> Faults:
    if not _is_new(route) or not route.goes_to(Via.TRANSIT) or route.target.is_misplaced or route.target.non_target:
        return
    vpc, gateways = route.vpc.one(), route.target.entities(TransitGateway)
    exact = [it for gateway in gateways.sure for it in vpc.attachments_to(gateway)] if gateways.is_exact else []
    possible = exact or [
        it
        for it in vpc.transit_attachments.at_most()
        if not or_else(lambda: it.gateway.excludes(gateways), False)  # noqa: B023
    ]
    if any(route.depends_on(accepter) for accepter in route.stack.all(TransitAccepter)):
        return
    if possible:
        yield from _race(route, possible, "transitGatewayId", "InvalidTransitGatewayID.NotFound")
    elif not vpc.exists and not vpc.transit_attachments:
        at, path, name = _subject(route)
        yield violation(
            at,
            f"{name} leads to a transit gateway, and the new {vpc} has no attachment to one.",
            effect="It fails with InvalidTransitGatewayID.NotFound, unless an attachment comes in time from elsewhere.",
            fix="add an ec2transitgateway.VpcAttachment, and take transitGatewayId from it",
            path=path,
            kind="no-attachment",
        )


@rule.check(Route)
def separately_attached_gateway(route: Route) -> Faults:
    for via, id_key in ((Via.INTERNET, "internetGatewayId"), (Via.VPN, "vpnGatewayId")):
        if _is_new(route) and route.target.vias == {via}:
            gateways = route.target.entities(AnyGateway)
            if attachments := [it for gateway in gateways.sure for it in gateway.attachments.sure]:
                yield from _race(route, attachments, id_key, '"belong to different networks"')
