"""A node role lacks the trust or the policies that nodes need.

Why: The role must trust EC2, and allow what `AmazonEKSWorkerNodePolicy` and `AmazonEC2ContainerRegistryPullOnly`
allow. The VPC CNI needs `AmazonEKS_CNI_Policy` too, on the nodes' role or on a role of its own that exists before they
do. On an IPv6 cluster it needs `ec2:AssignIpv6Addresses` instead, which that policy lacks. The rule also judges the
roles of Auto Mode, and of Karpenter's and Auto Mode's node classes.

Example:
    role = aws.iam.Role("nodes", assume_role_policy=trusting("ec2.amazonaws.com"))
    aws.eks.NodeGroup("workers", node_role_arn=role.arn, ...)

Use instead:
    role = aws.iam.Role("nodes", assume_role_policy=trusting("ec2.amazonaws.com"))
    for name in ("AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKS_CNI_Policy"):
        aws.iam.RolePolicyAttachment(name, role=role.name, policy_arn=f"arn:aws:iam::aws:policy/{name}")
    aws.eks.NodeGroup("workers", node_role_arn=role.arn, ...)

Fix: Attach the policies that the finding names, and trust `ec2.amazonaws.com`.

Errors:
    NodeCreationFailure: Instances failed to join the kubernetes cluster
    NodeCreationFailure: Unhealthy nodes in the kubernetes cluster
    NetworkPluginNotReady: cni plugin not initialized

References:
    https://docs.aws.amazon.com/eks/latest/userguide/create-node-role.html
    https://docs.aws.amazon.com/eks/latest/userguide/cni-iam-role.html
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1910
    https://github.com/pulumi/pulumi-eks/pull/1519
"""

from collections.abc import Mapping

from ...model import (
    Candidates,
    Cluster,
    Entity,
    Launch,
    NodeClass,
    NodePool,
    Role,
    Stack,
    any_of,
    listed,
    or_else,
    passing,
)
from ...model.eks.cni import Cni
from ...model.eks.node_class import AutoNodeClass
from ...model.eks.pod_roles import PodRole
from ...model.identity.iam import CNI_POLICY, EC2_SERVICE, WORKER_POLICY
from ...model.identity.managed_policies import Action
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-iam", Level.ADVISORY, __doc__)

_REGISTRY = {Action.PULL_IMAGE: "AmazonEC2ContainerRegistryPullOnly"}
_NEEDS = {Action.DESCRIBE_CLUSTER: WORKER_POLICY, **_REGISTRY}
_AUTO_MODE_NEEDS = {Action.POD_IDENTITY: "AmazonEKSWorkerNodeMinimalPolicy", **_REGISTRY}
_NEVER_JOINS = "Nodes with this role fail to join."


def _trusts_ec2(role: Role) -> Faults:
    if not role.trusts_ec2:
        yield violation(
            role,
            f"{role} is a node role, and does not trust {EC2_SERVICE}.",
            effect=_NEVER_JOINS,
            fix="add that service to its assumeRolePolicy",
            path="assumeRolePolicy",
            kind="no-ec2-trust",
        )


def _has_policies(role: Role, needs: Mapping[Action, str]) -> Faults:
    if lacking := passing(needs, lambda action: not role.may(action)):
        yield violation(
            role,
            f"{role} is a node role, and lacks {listed(needs[action] for action in lacking)}.",
            effect=_NEVER_JOINS,
            fix="attach what it lacks",
            kind="missing-policy",
            detail="auto-mode" if needs is _AUTO_MODE_NEEDS else "",
        )


@rule.check_launches(NodePool)
def trust(launch: Launch) -> Faults:
    if launch.role:
        yield from _trusts_ec2(launch.role.one())
    elif not launch.fleet.is_managed:
        yield violation(
            launch.fleet,
            f"{launch.fleet} launches nodes with no instance profile.",
            effect="They fail to join.",
            fix="set iamInstanceProfile to a profile with the node role",
            kind="no-instance-profile",
            edits=[Edit(launch.source or launch.fleet, "iamInstanceProfile")],
        )


@rule.check_launches(NodePool)
def policies(launch: Launch) -> Faults:
    if launch.role:
        yield from _has_policies(launch.role.one(), _NEEDS)


@rule.check(Cluster)
def auto_mode_role(cluster: Cluster) -> Faults:
    if role := cluster.auto_mode_role.one_or_none():
        yield from _has_policies(role, _AUTO_MODE_NEEDS)
        yield from _trusts_ec2(role)


@rule.check(AutoNodeClass)
@rule.check(NodeClass)
def node_class_role(node_class: NodeClass) -> Faults:
    if role := node_class.role.one_or_none():
        yield from _has_policies(role, _AUTO_MODE_NEEDS if isinstance(node_class, AutoNodeClass) else _NEEDS)
        yield from _trusts_ec2(role)


def _has_role_for_pods(stack: Stack, action: Action) -> bool:
    """A role that nodes cannot assume allows the action, so a service account out of view may have it."""
    return any(or_else(lambda: it.may(action) and not _is_for_a_service(it), True) for it in stack.all(Role))  # noqa: B023


def _is_for_a_service(role: Role) -> bool:
    return or_else(lambda: role.trusts_ec2 or role.trust.lets("eks.amazonaws.com"), False)


def _cni_fault(role: Role, action: Action, why: str, edits: list[Edit]) -> Fault:
    if action is Action.ASSIGN_IPV6:
        cause = f"{role} does not allow {action}, which the VPC CNI needs under IPv6, and {why}."
        effect = "Pods get no addresses, and the coredns add-on stays DEGRADED."
        fix = f"attach a custom policy that allows it, since {CNI_POLICY} covers only IPv4"
    else:
        cause, effect = f"{role} lacks {CNI_POLICY}, and {why}.", "The nodes never become ready."
        fix = "attach it, or give the vpc-cni add-on a role with it before the nodes start"
    return violation(role, cause, effect=effect, fix=fix, kind="no-cni-policy", edits=[Edit(role), *edits])


def _cni_has_permissions(nodes: Entity, role: Role, cluster: Cluster) -> Faults:
    if not Cni.of(cluster).is_vpc_cni:
        return
    action = Action.ASSIGN_IPV6 if cluster.is_ipv6 else Action.ASSIGN_IPV4
    own = cluster.stack.remembered(PodRole.for_addon, cluster, "vpc-cni")
    if own and not or_else(lambda: any_of(own, lambda binding: binding.role.one().may(action)), True):
        yield _cni_fault(own[0].role.one(), action, "it is the VPC CNI's own role", [])
    elif role.may(action):
        return
    elif late := [it for it in own if isinstance(nodes, NodePool) and it.depends_on(nodes)]:
        why = f"{late[0]}, which has a role for the VPC CNI, is created only after the nodes"
        yield _cni_fault(role, action, why, [Edit(late[0], "dependsOn")])
    elif not own and not _may_have_role_out_of_view(role, cluster, action):
        edits = [Edit(addon, "serviceAccountRoleArn") for addon in Cni.of(cluster).addons]
        yield _cni_fault(role, action, "nothing else in the stack gives the VPC CNI a role", edits)


def _may_have_role_out_of_view(node_role: Role, cluster: Cluster, action: Action) -> bool:
    if cluster.stack.remembered(_has_role_for_pods, cluster.stack, action):
        return True
    if not cluster.installs_default_addons and not Cni.of(cluster).addons:
        return True
    # With the IPv4 policy on the nodes' role, the CNI was evidently meant to use that role.
    return cluster.exists and not node_role.attaches(CNI_POLICY)


def _cni_on(nodes: Entity, role: Role | None, clusters: Candidates[Cluster]) -> Faults:
    if role and (clusters.is_exact or not role.may(Action.ASSIGN_IPV4)):
        yield from _cni_has_permissions(nodes, role, clusters.one())


@rule.check_launches(NodePool)
def cni_on_group(launch: Launch) -> Faults:
    return _cni_on(launch.fleet, launch.role.one_or_none(), launch.fleet.cluster)


@rule.check(NodeClass)
def cni_on_node_class(node_class: NodeClass) -> Faults:
    return _cni_on(node_class, node_class.role.one_or_none(), node_class.cluster)
