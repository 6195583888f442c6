"""A subnet has DNS64, and no route from `64:ff9b::/96` to a NAT gateway.

Why: DNS64 answers for IPv4-only names with addresses in that range. With no route to a NAT gateway, connections to
those names hang. A transit gateway or an appliance may lead to one, and passes.

Example:
    aws.ec2.Subnet("dual", vpc_id=vpc.id, cidr_block="10.0.1.0/24", ipv6_cidr_block=block, enable_dns64=True)

Use instead:
    aws.ec2.Subnet("dual", vpc_id=vpc.id, cidr_block="10.0.1.0/24", ipv6_cidr_block=block, enable_dns64=True)
    aws.ec2.Route("nat64", route_table_id=table.id, destination_ipv6_cidr_block="64:ff9b::/96", nat_gateway_id=nat.id)

Fix: Route `64:ff9b::/96` to a NAT gateway, or turn `enableDns64` off. EKS pods do not need it.

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/nat-gateway-nat64-dns64.html
    https://docs.aws.amazon.com/eks/latest/userguide/cni-ipv6.html
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/972
"""

from ...model import RouteTable, Subnet, Via
from ...model.cidr import NAT64
from ...model.network.target import BEYOND_VIEW
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._shared import unless_made_in_apply

rule = Rule("ipv6-nat64-route", Level.ADVISORY, __doc__)


def _lacks_translation(table: RouteTable) -> bool:
    return not table.routes.any(lambda route: route.goes_to(Via.NAT, *BEYOND_VIEW) and route.covers(NAT64))


@rule.check(Subnet)
def no_nat64_route(subnet: Subnet) -> Faults:
    if subnet.has_dns64 and subnet.has_block(6) and (tables := subnet.route_table.certainly(_lacks_translation)):
        yield violation(
            subnet,
            f"{subnet} has enableDns64, and {tables} has no route from {NAT64} to a NAT gateway.",
            effect=unless_made_in_apply("Connections to IPv4-only names hang.", tables.items, Via.NAT),
            fix="add that route, or turn enableDns64 off",
            path="enableDns64",
            edits=[*(Edit(table, "routes") for table in tables.items), Edit(subnet, "enableDns64", False)],
        )
