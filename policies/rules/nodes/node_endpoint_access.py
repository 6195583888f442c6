"""A cluster's endpoint settings are ones that EKS refuses, or may lock its own nodes out.

Why: EKS refuses a cluster with both endpoints off, and a private range in `publicAccessCidrs`. With the private
endpoint off, nodes call the API from their public or NAT addresses, and `publicAccessCidrs` must hold those. A preview
rarely knows the addresses, so the rule warns unless it can see that they are listed.

Example:
    aws.eks.Cluster("shop", vpc_config={"public_access_cidrs": [office], "subnet_ids": ...})

Use instead:
    aws.eks.Cluster("shop", vpc_config={"public_access_cidrs": [office], "endpoint_private_access": True,
                                        "subnet_ids": ...})

Fix: Turn on `endpointPrivateAccess`, and list only public addresses in `publicAccessCidrs`.

Errors:
    The following CIDRs are not allowed in publicAccessCidrs
    NodeCreationFailure: Instances failed to join the kubernetes cluster

References:
    https://docs.aws.amazon.com/eks/latest/userguide/cluster-endpoint.html
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2149
"""

from ...model import Candidates, Cluster, NodePool, Subnet, listed
from ...model.reach.api import allow_list_for_nodes, has_public_endpoint, leave_from, private_ranges_listed
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("node-endpoint-access", Level.MANDATORY, __doc__)

_PRIVATE, _PUBLIC = "vpcConfig.endpointPrivateAccess", "vpcConfig.endpointPublicAccess"
_LIST = "vpcConfig.publicAccessCidrs"


@rule.check(Cluster, local=True)
def both_endpoints_off(cluster: Cluster) -> Faults:
    if not has_public_endpoint(cluster) and not cluster.has_private_endpoint:
        yield violation(
            cluster,
            f"{cluster} has endpointPublicAccess off, and endpointPrivateAccess is off too, as it is by default.",
            effect="EKS refuses it, since nothing could reach the API.",
            fix="turn on endpointPrivateAccess",
            path=_PRIVATE,
            edits=[Edit(cluster, _PRIVATE, True), Edit(cluster, _PUBLIC, True)],
        )


@rule.check(Cluster, local=True)
def private_range_listed(cluster: Cluster) -> Faults:
    if private := private_ranges_listed(cluster):
        yield violation(
            cluster,
            f"{cluster} has private addresses in publicAccessCidrs: {listed(private)}.",
            effect="EKS refuses it. Callers reach the public endpoint from public addresses.",
            fix="remove them, and turn on endpointPrivateAccess for callers inside the network",
            path=_LIST,
        )


def _not_listed(cluster: Cluster, subnets: Candidates[Subnet]) -> Faults:
    allowed = allow_list_for_nodes(cluster)
    if allowed and not private_ranges_listed(cluster) and not leave_from(subnets, allowed):
        yield warning(
            cluster,
            f"{cluster} has no private endpoint, and its publicAccessCidrs are not known to hold the nodes' "
            "public addresses.",
            effect='Nodes whose address is not listed fail with "Instances failed to join".',
            fix="turn on endpointPrivateAccess, or list the address of each NAT gateway",
            path=_LIST,
            kind="nodes-not-listed",
            edits=[Edit(cluster, _PRIVATE, True), Edit(cluster, _LIST)],
        )


@rule.check(NodePool)
def admits_nodes(pool: NodePool) -> Faults:
    return _not_listed(pool.cluster.one(), pool.subnets)


@rule.check(Cluster)
def admits_serverless_nodes(cluster: Cluster) -> Faults:
    if allow_list_for_nodes(cluster) and cluster.has_serverless_compute:
        yield from _not_listed(cluster, cluster.fargate_profiles.then(lambda it: it.subnets) or cluster.subnets)
