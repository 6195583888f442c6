"""A cluster's VPC or subnets lack its cluster tag, which only old controllers need.

Why: Load Balancer Controller 2.1.1 and older finds subnets by `kubernetes.io/cluster/<name>`. Nothing current
does, so the rule is off unless you turn it on.

Example:
    aws.ec2.Subnet("private", tags={"kubernetes.io/role/internal-elb": "1"}, ...)

Use instead:
    aws.ec2.Subnet("private", tags={
        "kubernetes.io/role/internal-elb": "1", "kubernetes.io/cluster/shop": "shared",
    }, ...)

Fix: Upgrade the controller, or add the tag with the value `shared`.

References:
    https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/deploy/subnet_discovery.md
"""

from ...model import Candidates, Cluster, Subnet, Vpc
from ...model.core.tags import CLUSTER_TAG
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-legacy-cluster", Level.DISABLED, __doc__)


@rule.check(Cluster)
def tagged_network(cluster: Cluster) -> Faults:
    key = CLUSTER_TAG + cluster.name
    network: Candidates[Vpc | Subnet] = Candidates.union([cluster.vpc, cluster.subnets])
    if untagged := network.where(lambda part: not part.tags.has(key)):
        yield violation(
            cluster,
            f"{cluster} {untagged.uses}, with no tag {key}.",
            effect="Load Balancer Controller 2.1.1 and older does not find the subnets.",
            fix="add the tag with the value shared, or upgrade the controller",
            certain=untagged.certain,
            path="vpcConfig.subnetIds",
            kind="no-cluster-tag",
            edits=[Edit(part, "tags") for part in untagged.items],
        )
