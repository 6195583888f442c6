"""Nodes have no route to the Kubernetes API, the EC2 API or a registry.

Why: They start and never join, and the group fails some twenty minutes later with no cause named. A public
subnet serves only nodes with a public IP. A subnet with no default route needs the cluster's private endpoint and VPC
endpoints for `ec2`, `ecr.api`, `ecr.dkr` and `s3`, found by private DNS or by a private zone of the VPC. A transit
gateway serves only the zones in which the VPC's attachment has a subnet. Peering routes, and signs of a proxy, pass.

Example:
    public = aws.ec2.Subnet("public", vpc_id=vpc.id, cidr_block="10.0.0.0/24")  # no mapPublicIpOnLaunch
    aws.eks.NodeGroup("workers", subnet_ids=[public.id], ...)

Use instead:
    private = aws.ec2.Subnet("private", vpc_id=vpc.id, cidr_block="10.0.10.0/24")
    aws.ec2.RouteTableAssociation("private", subnet_id=private.id, route_table_id=table_with_nat_route.id)
    aws.eks.NodeGroup("workers", subnet_ids=[private.id], ...)

Fix: Put the nodes in private subnets whose table sends `0.0.0.0/0` to a NAT gateway.

Unconfirmed: Whether a launch template's public IP, or a private cluster endpoint, lifts EKS's check of
`mapPublicIpOnLaunch` for a managed group. Which endpoints are enough for Fargate. Which FIPS endpoints ECR has.

Errors:
    NodeCreationFailure: Instances failed to join the kubernetes cluster
    Ec2SubnetInvalidConfiguration
    does not automatically assign public IP addresses to instances launched into it

References:
    https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html
    https://docs.aws.amazon.com/eks/latest/userguide/private-clusters.html
    https://docs.aws.amazon.com/vpc/latest/tgw/tgw-vpc-attachments.html
    https://github.com/sassoftware/viya4-iac-aws/issues/271
    https://github.com/bottlerocket-os/bottlerocket/issues/4372
"""

from ...model import Cluster, FargateProfile, Launch, NodePool
from ...model.reach import auto_mode_nodes_of, fargate_pods_of, route_obstacle
from ..fault import Faults
from ..rule import Level, Rule
from ._obstacles import blocked, blocked_nodes

rule = Rule("node-egress", Level.MANDATORY, __doc__, explained_by=["route-nat-egress", "endpoint-settings"])

_CAUSE = "{pool} {uses}, {obstacle}."


@rule.check_launches(NodePool)
def route_out(launch: Launch) -> Faults:
    return blocked_nodes(launch, route_obstacle, _CAUSE)


@rule.check(FargateProfile)
def fargate_route_out(profile: FargateProfile) -> Faults:
    for fault in blocked(profile, fargate_pods_of(profile), route_obstacle, _CAUSE):
        # Exactly which endpoints are enough for Fargate is unconfirmed.
        has_endpoints = any(vpc.known_endpoints for subnet in profile.subnets for vpc in subnet.vpc)
        yield fault._replace(effect="Pods there cannot pull their images.", certain=fault.certain and not has_endpoints)


@rule.check(Cluster)
def auto_mode_route_out(cluster: Cluster) -> Faults:
    # A NodeClass may put the nodes that matter in other subnets, so this only warns.
    for fault in blocked(cluster, auto_mode_nodes_of(cluster), route_obstacle, "Auto Mode in " + _CAUSE):
        yield fault._replace(certain=False)
