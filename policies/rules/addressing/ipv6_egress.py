"""An IPv6 cluster's nodes have no IPv6 way out.

Why: Pod IPv6 traffic is not translated, so node subnets need `::/0` to reach IPv6 hosts. An awsx VPC adds no such
route. Subnets with no internet access at all, and those behind a transit gateway or a firewall, pass.

Example:
    aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[{"cidr_block": "0.0.0.0/0", "nat_gateway_id": nat.id}])

Use instead:
    aws.ec2.RouteTable("private", vpc_id=vpc.id, routes=[
        {"cidr_block": "0.0.0.0/0", "nat_gateway_id": nat.id},
        {"ipv6_cidr_block": "::/0", "egress_only_gateway_id": egress_only.id},
    ])

Fix: Add an `EgressOnlyInternetGateway`, and route `::/0` to it.

References:
    https://docs.aws.amazon.com/eks/latest/userguide/cni-ipv6.html
    https://github.com/pulumi/pulumi-awsx/issues/2143
    https://github.com/aws-ia/terraform-aws-eks-blueprints/pull/1584
"""

from ...model import NodePool, RouteTable, Subnet, Via
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._shared import subnets_path, unless_made_in_apply

rule = Rule("ipv6-egress", Level.ADVISORY, __doc__)


def _serves_ipv4_alone(table: RouteTable) -> bool:
    ipv4 = table.default_route(4)
    return table.default_route(6) is None and ipv4 is not None and ipv4.goes_to(Via.NAT, Via.INTERNET)


def _is_stranded(subnet: Subnet) -> bool:
    return subnet.has_block(6) and subnet.route_table.any(_serves_ipv4_alone)


@rule.check(NodePool)
def no_ipv6_route(pool: NodePool) -> Faults:
    if pool.cluster.one().is_ipv6 and (subnets := pool.subnets.where(_is_stranded)):
        tables = dict.fromkeys(table for subnet in subnets.items for table in subnet.route_table)
        yield violation(
            pool,
            f"{pool} is in an IPv6 cluster and {subnets.uses}, with no route to ::/0.",
            effect=unless_made_in_apply(
                "Nodes and pods cannot reach IPv6 hosts, and nodes may fail to join.", tables, Via.EGRESS_ONLY
            ),
            fix="route ::/0 to an egress-only internet gateway",
            certain=subnets.certain,
            path=subnets_path(pool),
            edits=[Edit(table, "routes") for table in tables],
        )
