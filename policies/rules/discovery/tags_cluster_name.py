"""A cluster tag holds the cluster's Pulumi name in place of its real name.

Why: Unless `name` is set, Pulumi adds a suffix to it, so the tag names a cluster that does not exist. On nodes
that is the same as no tag, and blocks. On a subnet it is worse than none: controllers drop subnets that are
tagged only for other clusters.

Example:
    cluster = aws.eks.Cluster("shop", ...)  # named shop-1a2b3c4
    aws.ec2.Subnet("private", tags={"kubernetes.io/cluster/shop": "shared"}, ...)

Use instead:
    cluster = aws.eks.Cluster("shop", name="shop", ...)
    aws.ec2.Subnet("private", tags={"kubernetes.io/cluster/shop": "shared"}, ...)

Fix: Build the key from the cluster's `name` output, or give the cluster a fixed `name`.

Errors:
    AWS cloud failed to find ClusterID
    tagged for other clusters

References:
    https://docs.aws.amazon.com/eks/latest/userguide/worker.html
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/deploy/subnet_discovery.md
    https://github.com/kubernetes/cloud-provider-aws/blob/master/pkg/providers/v1/tags.go
"""

from ...model import Candidates, Cluster, Entity, Launch, NodePool, SecurityGroup, Subnet, Tags, Vpc
from ...model.core.tags import CLUSTER_TAG
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule
from ._cluster_tag import effect_on_nodes, mistaken_name

rule = Rule("tags-cluster-name", Level.MANDATORY, __doc__)


def _wrong_name(at: Entity, name: str, cluster: Cluster, effect: str, *, certain: bool) -> Fault:
    return violation(
        at,
        f"{at} has the tag {CLUSTER_TAG}{name}, but {cluster} is named {cluster.name} in AWS.",
        effect=effect,
        fix="build the key from the cluster's name output, or give the cluster a fixed name",
        certain=certain,
        path="tags",
        kind="pulumi-name-in-tag",
        edits=[Edit(at, "tags"), Edit(cluster, "name")],
    )


@rule.check_launches(NodePool)
def on_nodes(launch: Launch) -> Faults:
    pool = launch.fleet
    if (
        not pool.is_managed
        and launch.tags.cluster_names()
        and (name := mistaken_name(launch.tags, cluster := pool.cluster.one()))
    ):
        yield _wrong_name(pool, name, cluster, effect_on_nodes(cluster), certain=True)


def _in_vpc(at: Entity, tags: Tags, vpcs: Candidates[Vpc], effect: str) -> Faults:
    for name in tags.cluster_names():
        for cluster in Cluster.mistaken_for(at.stack, name):
            if not vpcs.excludes(cluster.vpc) and mistaken_name(tags, cluster) == name:
                yield _wrong_name(at, name, cluster, effect, certain=False)


@rule.check(Subnet)
def on_subnet(subnet: Subnet) -> Faults:
    return _in_vpc(
        subnet, subnet.tags, subnet.vpc, "Load balancer controllers drop the subnet, as tagged for another cluster."
    )


@rule.check(SecurityGroup)
def on_security_group(group: SecurityGroup) -> Faults:
    return _in_vpc(group, group.tags, group.vpc, "Load balancer controllers do not take it for the nodes' group.")


@rule.check(Vpc)
def on_vpc(vpc: Vpc) -> Faults:
    return _in_vpc(vpc, vpc.tags, Candidates([vpc]), "Tools that look the VPC up by this tag do not find it.")
