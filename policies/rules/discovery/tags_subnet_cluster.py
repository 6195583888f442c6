"""A cluster's subnets are tagged only for another cluster.

Why: Load balancer controllers drop a subnet that has a `kubernetes.io/cluster/` tag but not this cluster's. A
subnet with no such tag is fine, and so are subnets that are kept for the other cluster.

Example:
    shared = aws.ec2.Subnet("shared", tags={"kubernetes.io/cluster/blue": "shared"}, ...)
    aws.eks.Cluster("green", name="green", vpc_config={"subnet_ids": [shared.id, ...]})

Use instead:
    tags = {"kubernetes.io/cluster/blue": "shared", "kubernetes.io/cluster/green": "shared"}
    shared = aws.ec2.Subnet("shared", tags=tags, ...)
    aws.eks.Cluster("green", name="green", vpc_config={"subnet_ids": [shared.id, ...]})

Fix: Add this cluster's tag too, with the value `shared`, or remove the cluster tags from the subnets.

Errors:
    tagged for other clusters

References:
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/deploy/subnet_discovery.md
    https://github.com/aws-quickstart/quickstart-amazon-eks/issues/382
"""

from ...model import Candidates, Cluster, Subnet, Vpc, Workloads, listed, or_else
from ...model.core.tags import CLUSTER_TAG, INTERNAL_ROLE, PUBLIC_ROLE
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._cluster_tag import mistaken_name

rule = Rule("tags-subnet-cluster", Level.ADVISORY, __doc__)


def _tier(vpc: Vpc, role: str) -> list[Subnet]:
    return [subnet for subnet in vpc.subnets.exactly() if subnet.has_role(role)]


@rule.check(Cluster)
def not_only_for_others(cluster: Cluster) -> Faults:
    def other_clusters(subnet: Subnet) -> list[str]:
        keys = [key for key in subnet.tags.known_keys() if key.startswith(CLUSTER_TAG)]
        if (
            not keys
            or subnet.tags.has(CLUSTER_TAG + cluster.name)
            or (subnet.is_own and mistaken_name(subnet.tags, cluster))
        ):
            return []
        return keys

    def whole_tier(role: str) -> Candidates[Subnet]:
        """The VPC's subnets for one kind of load balancer, if the cluster can use none of them."""
        tier = cluster.stack.remembered(_tier, cluster.vpc.one(), role)
        return Candidates(tier if all(map(other_clusters, tier)) else ())

    tiers = or_else(lambda: [whole_tier(PUBLIC_ROLE), whole_tier(INTERNAL_ROLE)], [])
    found = Candidates.union([cluster.subnets, *tiers]).certainly(other_clusters)
    if found and not Workloads.of(cluster.stack).mention("subnetsclustertagcheck=false"):
        yield violation(
            cluster,
            f"{cluster} needs {found}, tagged only {listed(found.answers[0])}.",
            effect="Its load balancer controller drops them, as tagged for other clusters.",
            fix=f"add the tag {CLUSTER_TAG}{cluster.name} with the value shared",
            path="vpcConfig.subnetIds",
            kind="tagged-for-another-cluster",
            edits=[Edit(subnet, "tags") for subnet in found.items],
        )
