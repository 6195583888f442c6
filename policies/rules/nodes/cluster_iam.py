"""A cluster's role or a Fargate profile's role has the wrong trust or lacks a policy.

Why: EKS assumes the cluster's role, and Fargate assumes a profile's pod execution role. Each refuses a role that does
not trust it, and so does a managed node group that is given an instance profile in place of a role. Those block.
Missing policies only warn, and a custom policy is taken to stand in for any of them. A role whose trust policy is out
of view is not judged. The rule also warns of an EKS or CSI policy's ARN that AWS does not have.

Example:
    role = aws.iam.Role("cluster", assume_role_policy=trusting("ec2.amazonaws.com"))
    aws.eks.Cluster("shop", role_arn=role.arn, ...)

Use instead:
    role = aws.iam.Role("cluster", assume_role_policy=trusting("eks.amazonaws.com"))
    aws.iam.RolePolicyAttachment("cluster", role=role.name, policy_arn="arn:aws:iam::aws:policy/AmazonEKSClusterPolicy")
    aws.eks.Cluster("shop", role_arn=role.arn, ...)

Fix: Trust `eks.amazonaws.com` in the cluster's role and `eks-fargate-pods.amazonaws.com` in a pod execution role.
Attach the policies that the finding names.

Unconfirmed: The list of AWS managed policies can lag behind AWS, so a name that it lacks only warns.

Errors:
    could not be assumed because it does not exist or the trusted entity is not correct
    Misconfigured PodExecutionRole Trust Policy
    does not exist or is not attachable

References:
    https://docs.aws.amazon.com/eks/latest/userguide/cluster-iam-role.html
    https://docs.aws.amazon.com/eks/latest/userguide/auto-cluster-iam-role.html
    https://docs.aws.amazon.com/eks/latest/userguide/pod-execution-role.html
    https://docs.aws.amazon.com/eks/latest/userguide/windows-support.html
    https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateNodegroup.html
"""

from ...model import Cluster, ManagedGroup, Role, listed, or_else, passing
from ...model.core.novelty import is_sent
from ...model.eks.hosts import FargatePods, is_windows
from ...model.identity.documents import TAG_SESSION
from ...model.identity.iam import AnyPolicyGrant, InstanceProfile
from ...model.identity.managed_policies import Action
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("cluster-iam", Level.MANDATORY, __doc__)

_EKS, _FARGATE = "eks.amazonaws.com", "eks-fargate-pods.amazonaws.com"
_CLUSTER_POLICY, _WINDOWS_POLICY = "AmazonEKSClusterPolicy", "AmazonEKSVPCResourceController"
_AUTO_MODE_POLICIES = tuple(f"AmazonEKS{it}Policy" for it in ("Compute", "BlockStorage", "LoadBalancing", "Networking"))


def _trusts(user: Cluster | FargatePods, path: str, service: str, effect: str) -> Faults:
    if user.role and (wrong := user.role.certainly(lambda role: not role.trust.lets(service))):
        yield violation(
            user,
            f"{user} {wrong.uses}, which does not let {service} assume it.",
            effect=effect,
            fix=f"allow sts:AssumeRole to the service {service} in the role's assumeRolePolicy",
            path=path,
            kind="untrusted-service",
            edits=[*(Edit(role, "assumeRolePolicy") for role in wrong.items), Edit(user, path)],
        )


@rule.check(Cluster)
def cluster_trust(cluster: Cluster) -> Faults:
    # The control plane of a cluster on an Outpost runs on EC2 instances, and its role trusts EC2.
    if not cluster.is_on_outpost:
        yield from _trusts(cluster, "roleArn", _EKS, "EKS cannot assume the role, and refuses to create the cluster.")


@rule.check(FargatePods)
def fargate_trust(profile: FargatePods) -> Faults:
    return _trusts(profile, "podExecutionRoleArn", _FARGATE, "EKS refuses the profile, and no pod starts with it.")


def _trusted_role(user: Cluster | FargatePods, service: str) -> Role | None:
    """A role with the wrong trust is most likely the wrong role, whose policies are beside the point."""
    role = user.role.one_or_none()
    return role if role and or_else(lambda: role.trust.lets(service), True) else None


@rule.check(FargatePods)
def fargate_cannot_pull(profile: FargatePods) -> Faults:
    if (role := _trusted_role(profile, _FARGATE)) and not role.may(Action.PULL_IMAGE):
        yield warning(
            role,
            f"{role} is a pod execution role, and cannot pull images from ECR.",
            effect="Pods whose images are in ECR, such as CoreDNS, do not start on Fargate.",
            fix="attach AmazonEKSFargatePodExecutionRolePolicy",
        )


def _has_policies(cluster: Cluster, names: tuple[str, ...], purpose: str, effect: str) -> Faults:
    if cluster.is_on_outpost or not (role := _trusted_role(cluster, _EKS)):
        return
    if lacking := passing(names, lambda name: not role.may_do_the_work_of(name)):
        cause = f"{role} is the role of {purpose}, and lacks {listed(lacking)}."
        yield warning(role, cause, effect=effect, fix="attach what it lacks, or a custom policy that allows the same")


@rule.check(Cluster)
def no_cluster_policy(cluster: Cluster) -> Faults:
    return _has_policies(cluster, (_CLUSTER_POLICY,), "a cluster", "Kubernetes cannot look up or manage its nodes.")


@rule.check(Cluster)
def no_windows_policy(cluster: Cluster) -> Faults:
    if any(map(is_windows, cluster.pools)):
        effect = "Pods on the Windows nodes get no IP addresses."
        yield from _has_policies(cluster, (_WINDOWS_POLICY,), "a cluster with Windows nodes", effect)


@rule.check(Cluster)
def no_auto_mode_policy(cluster: Cluster) -> Faults:
    if cluster.role and cluster.is_auto_mode:
        effect = "Auto Mode cannot create the nodes, volumes or load balancers that these cover."
        yield from _has_policies(cluster, _AUTO_MODE_POLICIES, "an Auto Mode cluster", effect)


@rule.check(Cluster)
def no_session_tags(cluster: Cluster) -> Faults:
    if (role := _trusted_role(cluster, _EKS)) and not role.trust.lets(_EKS, TAG_SESSION) and cluster.is_auto_mode:
        yield warning(
            role,
            f"{role} is the role of an Auto Mode cluster, and does not let {_EKS} call {TAG_SESSION}.",
            effect="Auto Mode cannot assume the role, and launches no nodes.",
            fix=f"add {TAG_SESSION} to the actions in its assumeRolePolicy",
            path="assumeRolePolicy",
        )


@rule.check(ManagedGroup)
def instance_profile_as_role(group: ManagedGroup) -> Faults:
    # While the ARN is unknown, the program may still be looking the role up by its profile.
    profile = InstanceProfile.behind(group, "nodeRoleArn")
    if profile or InstanceProfile.is_named_in(group, "nodeRoleArn"):
        holds = f"comes from {profile}, and so seems to hold" if profile else "holds"
        yield violation(
            group,
            f"The nodeRoleArn of {group} {holds} the ARN of an instance profile.",
            effect="EKS takes only a role there, and refuses the group.",
            fix="pass the ARN of the role. EKS makes the instance profile itself",
            certain=profile is None,
            path="nodeRoleArn",
        )


@rule.check(AnyPolicyGrant)
def no_such_policy(grant: AnyPolicyGrant) -> Faults:
    key = grant.arn_key or ""
    for policy in dict.fromkeys(it for it in grant.managed_policies if it.is_for_eks):
        listed_policy = policy.as_listed
        # A name that AWS has already attached is only newer than the table.
        if (listed_policy.path == policy.path) if listed_policy else not is_sent(grant, key):
            continue
        meant = listed_policy or policy.nearest
        problem = f"has under the path {listed_policy.path}" if listed_policy else "does not seem to have"
        yield warning(
            grant,
            f"{grant} attaches policy{policy.path}{policy.name}, which AWS {problem}.",
            effect="IAM answers that the policy does not exist, and the update fails.",
            fix=f"end the ARN with policy{meant.path}{meant.name}" if meant else "check the name in the IAM console",
            path=key,
            detail=policy.name,
        )
