"""A node role lacks the trust or the policies that nodes need.

Why: The role must trust EC2, and allow what `AmazonEKSWorkerNodePolicy` and
`AmazonEC2ContainerRegistryPullOnly` allow. The VPC CNI needs `AmazonEKS_CNI_Policy` too, on the nodes' role or
on a role of its own that exists before they do.

Example:
    role = aws.iam.Role("nodes", assume_role_policy=trust_ec2)
    aws.eks.NodeGroup("workers", node_role_arn=role.arn, ...)

Fix: Attach the policies that the finding names, and trust `ec2.amazonaws.com`.
"""

from ...model import Cluster, Launch, NodePool, Role, Workloads, listed, passing
from ...model.eks.addon import PodIdentity
from ...model.identity.iam import CNI_POLICY, WORKER_POLICY
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-iam", Level.ADVISORY, __doc__)

_MINIMAL_POLICY = "AmazonEKSWorkerNodeMinimalPolicy"
_REGISTRY = tuple(
    f"AmazonEC2ContainerRegistry{access}" for access in ("PullOnly", "ReadOnly", "PowerUser", "FullAccess")
)
_NEEDS = (("eks:DescribeCluster", (WORKER_POLICY,)), ("ecr:BatchGetImage", _REGISTRY))
_AUTO_MODE_NEEDS = (("eks-auth:AssumeRoleForPodIdentity", (_MINIMAL_POLICY, WORKER_POLICY)), _NEEDS[1])
_NEVER_JOINS = "Nodes with this role fail to join."


def _trusts_ec2(role: Role) -> Faults:
    if not role.trusts_ec2:
        cause = f"{role} is a node role, and does not trust ec2.amazonaws.com."
        yield violation(
            role,
            cause,
            effect=_NEVER_JOINS,
            fix="add that service to its assumeRolePolicy",
            path="assumeRolePolicy",
            kind="no-ec2-trust",
        )


def _has_policies(role: Role, needs: tuple[tuple[str, tuple[str, ...]], ...]) -> Faults:
    if lacking := passing(needs, lambda need: not role.may(need[0], *need[1])):
        names = listed(policies[0] for _, policies in lacking)
        yield violation(
            role,
            f"{role} is a node role, and lacks {names}.",
            effect=_NEVER_JOINS,
            fix="attach what it lacks",
            kind="missing-policy",
        )


@rule.check_launches(NodePool)
def trust(launch: Launch) -> Faults:
    if launch.role:
        yield from _trusts_ec2(launch.role.one())
    elif not launch.fleet.is_managed:
        fix = "set iamInstanceProfile to a profile with the node role"
        yield violation(
            launch.fleet,
            f"{launch.fleet} launches nodes with no instance profile.",
            effect="They fail to join.",
            fix=fix,
            kind="no-instance-profile",
            edits=[Edit(launch.source or launch.fleet, "iamInstanceProfile")],
        )


@rule.check_launches(NodePool)
def policies(launch: Launch) -> Faults:
    if launch.role:
        yield from _has_policies(launch.role.one(), _NEEDS)


@rule.check(Cluster)
def auto_mode_role(cluster: Cluster) -> Faults:
    if cluster.auto_mode_role:
        yield from _has_policies(cluster.auto_mode_role.one(), _AUTO_MODE_NEEDS)
        yield from _trusts_ec2(cluster.auto_mode_role.one())


@rule.check_launches(NodePool)
def cni_policy(launch: Launch) -> Faults:
    pool = launch.fleet
    if not launch.role or (role := launch.role.one()).may("ec2:AssignPrivateIpAddresses", CNI_POLICY):
        return
    cluster = pool.cluster.one()
    if cluster.is_ipv6 or Workloads.of(pool.stack).bring_another_cni:
        return
    addons = [addon for addon in cluster.addons if addon.is_named("vpc-cni")]
    if late := [addon for addon in addons if addon.has_own_role and addon.depends_on(pool)]:
        why = f"{late[0]}, which has a role for it, is created only after the nodes"
    elif (
        cluster.exists
        or not cluster.installs_default_addons
        or pool.stack.all(PodIdentity)
        or any(it.has_own_role for it in addons)
    ):
        return  # the CNI may have a role of its own
    else:
        why = "nothing else in the stack gives it to the VPC CNI"
    cause = f"{role} lacks {CNI_POLICY}, and {why}."
    yield violation(
        role,
        cause,
        effect="The nodes never become ready.",
        fix="attach it, or give the vpc-cni add-on a role before the nodes start",
        kind="no-cni-policy",
        edits=[Edit(role), *(Edit(addon, "serviceAccountRoleArn") for addon in addons)],
    )
