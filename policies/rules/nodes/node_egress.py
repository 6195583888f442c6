"""Nodes have no route to the Kubernetes API, the EC2 API or a registry.

Why: They start and never join, and the group fails some twenty minutes later with no cause named. A public
subnet serves only nodes with a public IP. A subnet with no default route needs the private endpoint and VPC
endpoints for `ec2`, `ecr.api`, `ecr.dkr` and `s3`. Transit and peering routes, and signs of a proxy, pass.

Example:
    public = aws.ec2.Subnet("public", vpc_id=vpc.id, cidr_block="10.0.0.0/24")  # no mapPublicIpOnLaunch
    aws.eks.NodeGroup("workers", subnet_ids=[public.id], ...)

Fix: Put the nodes in private subnets whose table sends `0.0.0.0/0` to a NAT gateway.
"""

from ...model import Candidates, Cluster, FargateProfile, Launch, NodePool
from ...model.reach import Client, route_obstacle
from ..fault import Faults
from ..rule import Level, Rule
from ._obstacles import blocked, blocked_nodes

rule = Rule("node-egress", Level.MANDATORY, __doc__, explained_by=["route-nat-egress"])

_CAUSE = "{pool} {uses}, {obstacle}."


@rule.check_launches(NodePool)
def route_out(launch: Launch) -> Faults:
    return blocked_nodes(launch, route_obstacle, _CAUSE)


@rule.check(FargateProfile)
def fargate_route_out(profile: FargateProfile) -> Faults:
    # Whether Fargate needs the EC2 API is unconfirmed, and so is exactly which endpoints are enough for it.
    clients = profile.subnets.map(lambda subnet: Client(profile, subnet, profile.cluster, ("ecr.api", "ecr.dkr")))
    for fault in blocked(profile, clients, route_obstacle, _CAUSE):
        has_endpoints = any(vpc.known_endpoints for subnet in profile.subnets for vpc in subnet.vpc)
        yield fault._replace(effect="Pods there cannot pull their images.", certain=fault.certain and not has_endpoints)


@rule.check(Cluster)
def auto_mode_route_out(cluster: Cluster) -> Faults:
    # The built-in pools use the cluster's subnets. A NodeClass may put other nodes elsewhere, so this only warns.
    if cluster.is_auto_mode and cluster.has_built_in_pools:
        clients = cluster.subnets.map(lambda subnet: Client(cluster, subnet, Candidates([cluster])))
        for fault in blocked(cluster, clients, route_obstacle, "Auto Mode in " + _CAUSE):
            yield fault._replace(certain=False)
