"""A NAT gateway has no way out itself.

Why: A NAT gateway forwards by the route table of its own subnet. If that table leads nowhere, or back to the
gateway, everything deploys and then all outbound traffic is dropped. A public NAT gateway also fails to
create in a VPC with no internet gateway.

Example:
    nat = aws.ec2.NatGateway("nat", allocation_id=eip.id, subnet_id=private.id)
    aws.ec2.Route("out", route_table_id=private_table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id)

Fix: Put the NAT gateway in a public subnet, whose table sends `0.0.0.0/0` to an internet gateway.
"""

from ...model import Instance, Interface, Match, NatGateway, Route, Via, Vpc, or_else
from ...model.network.path import dead_end
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("route-nat-egress", Level.MANDATORY, __doc__)

_DROPPED = "It deploys, and then outbound traffic from the subnets behind it is dropped."


@rule.check(NatGateway)
def no_way_out(gateway: NatGateway) -> Faults:
    if gateway.is_regional:
        return
    if not gateway.is_private and (closed := _without_internet_gateway(gateway)):
        cause = f"public {gateway} is in {closed}, with no internet gateway."
        yield violation(
            gateway,
            cause,
            effect="AWS fails to create it.",
            fix="attach an internet gateway to the VPC",
            path="subnetId",
            kind="no-internet-gateway",
            edits=[*map(Edit, closed.items), Edit(gateway, "subnetId")],
        )
    elif (end := dead_end(gateway)) and gateway.is_default_target:
        # Where the path breaks at another gateway of this stack, that one is reported.
        is_anothers = end.hop is not gateway and isinstance(end.hop, NatGateway) and end.hop.is_own
        if not is_anothers:
            cause = end.cause if end.hop is gateway else f"{gateway} has no way out: {end.cause}"
            yield violation(
                gateway,
                f"{cause}.",
                effect=_DROPPED,
                fix=end.fix,
                certain=end.certain,
                path="subnetId",
                edits=[Edit(*place) for place in end.places],
            )


def _without_internet_gateway(gateway: NatGateway) -> Match[Vpc, bool] | None:
    return or_else(lambda: gateway.vpc.certainly(lambda vpc: not vpc.has_internet_gateway), None)


@rule.check(Route)
def nat_instance_address(route: Route) -> Faults:
    if not route.goes_to(Via.INTERFACE, Via.INSTANCE) or not route.is_default(4):
        return
    for interface in route.target.entities(Interface).sure:
        if (instance := Instance.behind(interface)) and instance.is_public_without_address():
            yield warning(
                instance,
                f"{instance} is the target of a route to 0.0.0.0/0, and is in a public subnet with no public IP.",
                effect=_DROPPED,
                fix="set associatePublicIpAddress, or give it an Elastic IP",
                path="associatePublicIpAddress",
                edits=[Edit(instance, "associatePublicIpAddress", True)],
            )
