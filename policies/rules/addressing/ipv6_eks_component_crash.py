"""A route will crash pulumi-eks's subnet lookup.

Why: For Fargate, and for node groups with no subnet lists, pulumi-eks reads each subnet's live route table. It throws
"Invalid net address" on an IPv6 or prefix-list route to an internet or VPN gateway, unless a public IPv4 route comes
first. Once the route exists every preview fails, before any policy runs.

Example:
    aws.ec2.Route("ipv6", route_table_id=private.id, destination_ipv6_cidr_block="::/0", gateway_id=igw.id)
    eks.Cluster("shop", vpc_id=vpc.id, private_subnet_ids=private_ids, fargate=True)

Use instead:
    aws.ec2.Route("ipv6", route_table_id=private.id, destination_ipv6_cidr_block="::/0",
                  egress_only_gateway_id=egress_only.id)
    eks.Cluster("shop", vpc_id=vpc.id, private_subnet_ids=private_ids, fargate=True)

Fix: Use an egress-only gateway for the route, or an `aws.eks.FargateProfile` in place of `fargate`.

Unconfirmed: A dual-stack public table passes. That is safe only if EC2 lists its IPv4 route first.

Errors:
    Invalid net address

References:
    https://github.com/pulumi/pulumi-eks/issues/1520
"""

from ...model import EksComponent, Route, Subnet, passing
from ...model.eks.component import crashing_route
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._shared import subnets_path

rule = Rule("ipv6-eks-component-crash", Level.MANDATORY, __doc__)


def _crashing_route(subnet: Subnet) -> Route | None:
    found = subnet.route_table.certainly(crashing_route)
    return found.answers[0] if found else None


@rule.check(EksComponent)
def crashing_lookup(component: EksComponent) -> Faults:
    lookups = passing(component.lookups(), lambda lookup: lookup.subnets.where(_crashing_route))
    if not lookups:
        return
    lookup, subnets = max(lookups.items(), key=lambda it: it[0].certain and it[1].certain)
    certain = lookup.certain and subnets.certain
    route, path = subnets.answers[0], subnets_path(lookup.caller)
    other_way = "use an aws.eks.FargateProfile in place of fargate" if lookup.for_fargate else "set nodeSubnetIds"
    yield violation(
        lookup.caller,
        f"{component} {'reads' if certain else 'may read'} the routes of {subnets}, and {route} goes to "
        f"{route.target}.",
        effect='Once that route exists, every preview crashes with "Invalid net address".',
        fix=f"send IPv6 to an egress-only gateway, or {other_way}",
        certain=certain,
        path=path,
        edits=[Edit(route, route.target.field), Edit(lookup.caller, path)],
    )
