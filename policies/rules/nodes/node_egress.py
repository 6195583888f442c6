"""Nodes have no route to the Kubernetes API, the EC2 API or a registry.

Why: They start and never join, and the group fails some twenty minutes later with no cause named. A public
subnet serves only nodes with a public IP. A subnet with no default route needs the private endpoint and VPC
endpoints for `ec2`, `ecr.api`, `ecr.dkr` and `s3`. Transit and peering routes, and signs of a proxy, pass.

Example:
    public = aws.ec2.Subnet("public", vpc_id=vpc.id, cidr_block="10.0.0.0/24")  # no mapPublicIpOnLaunch
    aws.eks.NodeGroup("workers", subnet_ids=[public.id], ...)

Fix: Put the nodes in private subnets whose table sends `0.0.0.0/0` to a NAT gateway.
"""

from ...model import Launch, NodePool
from ...model.reach import Node, Obstacle, route_obstacle
from ..rule import Faults, Level, Rule
from ._obstacles import blocked_nodes

rule = Rule("node-egress", Level.MANDATORY, __doc__)


def _unreported(node: Node) -> Obstacle | None:
    """A broken NAT gateway of this stack is route-nat-egress's to report."""
    obstacle = route_obstacle(node)
    return None if obstacle and obstacle.at and obstacle.at.is_own else obstacle


@rule.check_launches(NodePool)
def route_out(launch: Launch) -> Faults:
    return blocked_nodes(launch, _unreported, "{pool} {uses}, {obstacle}.")
