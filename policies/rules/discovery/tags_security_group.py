"""A node has several security groups, and not exactly one of them has the cluster tag.

Why: Load balancer controllers add their rules to the one tagged group, and give up with none or with two. The
nodes join either way. The group that EKS makes is always tagged.

Example:
    own = aws.ec2.SecurityGroup("nodes", tags={"kubernetes.io/cluster/shop": "owned"}, ...)
    aws.ec2.LaunchTemplate("nodes", vpc_security_group_ids=[cluster.vpc_config.cluster_security_group_id, own.id])

Use instead:
    own = aws.ec2.SecurityGroup("nodes", ...)
    aws.ec2.LaunchTemplate("nodes", vpc_security_group_ids=[cluster.vpc_config.cluster_security_group_id, own.id])

Fix: Leave the tag on exactly one of the groups.

Errors:
    expected exactly one securityGroup tagged with
    Multiple tagged security groups found
    Multiple untagged security groups found

References:
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1594
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1986
"""

from ...model import Launch, NodePool, Workloads, listed
from ...model.core.tags import CLUSTER_TAG
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-security-group", Level.ADVISORY, __doc__)

_OWN_RULES = (
    "servicetargetenisgtags",
    "service-target-eni-security-group-tags",
    "manage-backend-security-group-rules=false",
)


@rule.check_launches(NodePool)
def one_tagged_group(launch: Launch) -> Faults:
    pool = launch.fleet
    for listed_groups in launch.interface_groups:
        # An edge to the VPC never means its default group here, nor, in pulumi-eks, one to the cluster its group.
        groups = [
            it
            for it in listed_groups
            if it in listed_groups.sure or not (it.is_untouched or (it.is_made_by_eks and pool.is_from_pulumi_eks))
        ]
        if len(groups) < 2:
            continue
        key = CLUSTER_TAG + pool.cluster.one().name
        tagged = [group for group in groups if group.tags.has(key)]
        if not tagged:
            listed_groups.at_most()
        if len(tagged) != 1 and not Workloads.of(pool.stack).mention(*_OWN_RULES):
            has = f"{listed(tagged)}, each with" if tagged else f"{listed(groups)}, none of them with"
            yield violation(
                pool,
                f"{pool} {'has' if listed_groups.is_exact else 'may have'} {has} the tag {key}.",
                effect="Load balancer controllers expect exactly one, and fail to open the nodes to a load balancer.",
                fix="leave the tag on exactly one of the groups",
                certain=listed_groups.is_exact,
                kind="several-tagged-groups" if tagged else "no-tagged-group",
                edits=[Edit(group, "tags") for group in tagged or groups if not group.is_made_by_eks],
            )
            return
