"""A NAT gateway or a NAT instance has no way out itself.

Why: A NAT gateway forwards by the route table of its own subnet. If that table leads nowhere, or back to the gateway,
everything deploys and then all outbound traffic is dropped. A public NAT gateway also fails to create in a VPC with
no internet gateway. The rule warns about a NAT instance that has no public IP, leaves `sourceDestCheck` on, or routes
to itself.

Example:
    nat = aws.ec2.NatGateway("nat", allocation_id=eip.id, subnet_id=private.id)
    aws.ec2.Route("out", route_table_id=private_table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id)

Use instead:
    nat = aws.ec2.NatGateway("nat", allocation_id=eip.id, subnet_id=public.id)
    aws.ec2.Route("out", route_table_id=private_table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=nat.id)

Fix: Put the NAT gateway in a public subnet, whose table sends `0.0.0.0/0` to an internet gateway. Moving a deployed
one replaces it, so give it a new Elastic IP or set `deleteBeforeReplace`.

Errors:
    Gateway.NotAttached

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/vpc-nat-gateway.html
    https://docs.aws.amazon.com/vpc/latest/userguide/nat-gateway-troubleshooting.html
    https://docs.aws.amazon.com/vpc/latest/userguide/work-with-nat-instances.html
    https://www.pulumi.com/registry/packages/aws/api-docs/ec2/natgateway/
"""

from collections.abc import Iterator

from ...model import Instance, Interface, Match, NatGateway, Route, Via, Vpc, or_else
from ...model.network.path import dead_end
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("route-nat-egress", Level.MANDATORY, __doc__)

_REPLACED = ". Changing the gateway replaces it, so give it a new Elastic IP or set deleteBeforeReplace"
_IS_TARGET = "is the target of a route to 0.0.0.0/0"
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
                fix=end.fix + (_REPLACED if end.hop is gateway and gateway.exists and not gateway.is_private else ""),
                certain=end.certain,
                path="subnetId",
                edits=[Edit(*place) for place in end.places],
            )


def _without_internet_gateway(gateway: NatGateway) -> Match[Vpc, bool] | None:
    return or_else(lambda: gateway.vpc.certainly(lambda vpc: not vpc.has_internet_gateway), None)


def _nat_instances(route: Route) -> Iterator[tuple[Interface, Instance]]:
    if route.goes_to(Via.INTERFACE, Via.INSTANCE) and route.is_default(4):
        for interface in route.target.entities(Interface).sure:
            if instance := Instance.behind(interface):
                yield interface, instance


@rule.check(Route)
def nat_instance_address(route: Route) -> Faults:
    for _, instance in _nat_instances(route):
        if instance.is_public_without_address():
            # Setting associatePublicIpAddress replaces an instance.
            yield warning(
                instance,
                f"{instance} {_IS_TARGET}, and is in a public subnet with no public IP.",
                effect=_DROPPED,
                fix="give it an Elastic IP" + ("" if instance.exists else ", or set associatePublicIpAddress"),
                path="associatePublicIpAddress",
            )


@rule.check(Route)
def nat_instance_source_check(route: Route) -> Faults:
    for interface, instance in _nat_instances(route):
        if interface.drops_forwarded_traffic:
            yield warning(
                instance,
                f"{instance} {_IS_TARGET}, and has sourceDestCheck on, as it is by default.",
                effect=_DROPPED,
                fix="set sourceDestCheck to false",
                path="sourceDestCheck",
                edits=[Edit(instance, "sourceDestCheck", False)],
            )


@rule.check(Route)
def nat_instance_loop(route: Route) -> Faults:
    # With a second interface, an instance can leave by another subnet.
    for _, instance in () if route.stack.all(Interface) else _nat_instances(route):
        table = route.table.one()
        if instance.subnets.one().route_table.includes(table):
            yield warning(
                instance,
                f"{instance} {_IS_TARGET} in {table}, which is also the table of its own subnet.",
                effect=_DROPPED,
                fix="put it in a subnet whose table sends 0.0.0.0/0 to an internet gateway",
                path="subnetId",
            )
