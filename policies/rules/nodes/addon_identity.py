"""A Pod Identity association is refused, or an add-on's pods get no AWS credentials.

Why: Pods get a role through Pod Identity, through IRSA (a role on their service account), or from their node's
instance metadata. EKS refuses an association whose role does not trust Pod Identity, and a second one for the same
service account. Those block. The rest deploys and then fails in the pods, and warns: no Pod Identity agent, no OIDC
provider, a trust policy that leaves out the service account, no way to reach the service that hands out credentials,
and an EBS driver or a Load Balancer Controller that relies on instance metadata which it cannot reach.

Example:
    aws.eks.NodeGroup("workers", ami_type="AL2023_x86_64_STANDARD", ...)
    aws.eks.Addon("ebs", cluster_name=cluster.name, addon_name="aws-ebs-csi-driver")

Use instead:
    aws.eks.NodeGroup("workers", ami_type="AL2023_x86_64_STANDARD", ...)
    aws.eks.Addon("agent", cluster_name=cluster.name, addon_name="eks-pod-identity-agent")
    aws.eks.Addon("ebs", cluster_name=cluster.name, addon_name="aws-ebs-csi-driver", pod_identity_associations=[
        {"service_account": "ebs-csi-controller-sa", "role_arn": driver_role.arn},
    ])

Fix: Give each controller a role of its own. For Pod Identity, install the agent, and let `pods.eks.amazonaws.com`
call `sts:AssumeRole` and `sts:TagSession`. For IRSA, create the cluster's OIDC provider, and trust it for the service
account.

Unconfirmed: Whether EKS still asks for `sts:TagSession` under `disableSessionTags`, so that only warns. Which hop limit
a launch template gets when it sets none, so such nodes are not judged.

Errors:
    Trust policy of the role provided is invalid
    Not authorized to perform sts:AssumeRoleWithWebIdentity
    No OpenIDConnect provider found in your account
    failed to fetch VPC ID from instance metadata

References:
    https://docs.aws.amazon.com/eks/latest/userguide/pod-identities.html
    https://docs.aws.amazon.com/eks/latest/userguide/add-ons-iam.html
    https://docs.aws.amazon.com/eks/latest/userguide/ebs-csi.html
    https://docs.aws.amazon.com/eks/latest/userguide/private-clusters.html
    https://docs.aws.amazon.com/eks/latest/APIReference/API_CreatePodIdentityAssociation.html
    https://github.com/hashicorp/terraform-provider-aws/issues/41483
    https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/3937
    https://github.com/nebari-dev/nebari/pull/3213
"""

from collections.abc import Callable

from ...model import Addon, Cluster, Entity, Vpc, Workloads, any_of, either, listed, or_else
from ...model.components import Component
from ...model.core.novelty import is_new
from ...model.eks.hosts import Barrier, FargatePods, Host, Hosts
from ...model.eks.kubernetes import Workload
from ...model.eks.load_balancers import CONTROLLER
from ...model.eks.pod_roles import Association, PodRole, WebIdentity, has_oidc_provider
from ...model.identity.documents import ASSUME_ROLE, TAG_SESSION, WEB_IDENTITY
from ...model.identity.managed_policies import Action
from ...model.reach.credentials import subnets_cut_off_from
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("addon-identity", Level.MANDATORY, __doc__)

_PODS = "pods.eks.amazonaws.com"
_AGENT, _EBS_DRIVER = "eks-pod-identity-agent", "aws-ebs-csi-driver"
_NO_CREDENTIALS = "The pods get no credentials for the role."
_ACCOUNTS_OF_DEPLOYMENTS = ("karpenter", CONTROLLER, "ebs-csi-controller-sa", "cluster-autoscaler", "external-dns")
"""A Fargate profile takes these from the namespace that it selects. It leaves a DaemonSet's pods on their nodes."""


@rule.check(Association)
def untrusted_pod_identity(association: Association) -> Faults:
    role = association.role.one()
    if lacking := [action for action in (ASSUME_ROLE, TAG_SESSION) if not role.trust.lets(_PODS, action)]:
        is_certain = ASSUME_ROLE in lacking or or_else(lambda: association.has_session_tags, False)
        verb = "refuses" if is_certain else "may refuse"
        yield violation(
            association,
            f"{association} uses {role}, which does not let {_PODS} call {listed(lacking, 'or')}.",
            effect=f'EKS {verb} it with "Trust policy of the role provided is invalid".',
            fix=f"allow {ASSUME_ROLE} and {TAG_SESSION} to the service {_PODS} in the role's assumeRolePolicy",
            certain=is_certain,
            path="roleArn",
            edits=[
                Edit(role, "assumeRolePolicy"),
                Edit(association, "podIdentityAssociations" if association.addon else "roleArn"),
            ],
        )


@rule.check(Association)
def duplicate_association(association: Association) -> Faults:
    if (first := association.stack.first_claimant(association.rivals)) is not association:
        yield violation(
            association,
            f"{association} and {first} are both for the service account {association.service_account}.",
            effect="A service account has one association, and EKS refuses the second.",
            fix="keep one of them",
            path="serviceAccount",
            edits=[Edit(association), Edit(first)],
        )


@rule.check(Association, local=True)
def policy_with_session_tags(association: Association) -> Faults:
    if association.has_session_policy and association.has_session_tags:
        yield violation(
            association,
            f"{association} has a policy, and does not set disableSessionTags.",
            effect="EKS takes a session policy only without session tags, and refuses it.",
            fix="set disableSessionTags to true, or move the policy to the role",
            path="policy",
            edits=[Edit(association, "disableSessionTags", True), Edit(association, "policy")],
        )


def _only_on_fargate_or_windows(association: Association, cluster: Cluster) -> str | None:
    profiles, namespace = FargatePods.of(cluster), association.namespace
    is_deployment = association.account_name in _ACCOUNTS_OF_DEPLOYMENTS
    if namespace and is_deployment and (taking := profiles.certainly(lambda it: it.takes(namespace, whole=True))):
        return f"{taking} runs its pods on Fargate"
    hosts = Hosts.of(cluster)
    if hosts.linux_pools or not (profiles.sure or cluster.pools) or hosts.grow_on_demand:
        return None
    hosts.require_all_in_view()
    return f"{cluster} has only {'Windows nodes' if cluster.pools else 'Fargate profiles'}"


@rule.check(Association)
def no_agent(association: Association) -> Faults:
    if association.has_fallback:
        return
    cluster = association.cluster.one()
    if where := or_else(lambda: _only_on_fargate_or_windows(association, cluster), None):
        cause = f"{association} needs the Pod Identity agent, which runs only on Linux nodes, and {where}."
        fix = "give the service account its role through IRSA, or run the pods on Linux nodes"
        yield warning(association, cause, effect=_NO_CREDENTIALS, fix=fix, kind="agent-cannot-run")
    elif not cluster.stack.remembered(_has_agent, cluster):
        yield warning(
            cluster,
            f"{cluster} has Pod Identity associations, and nothing in view installs the Pod Identity agent.",
            effect="The pods get no credentials for their roles.",
            fix=f"add an eks.Addon with the addonName {_AGENT}",
            edits=[Edit(association)],
        )


def _has_agent(cluster: Cluster) -> bool:
    return either(
        lambda: cluster.addons.any(lambda addon: addon.name == _AGENT),
        lambda: cluster.is_auto_mode,
        lambda: Workloads.of(cluster.stack).may_install(cluster, "pod-identity-agent"),
    )


@rule.check(WebIdentity)
def no_oidc_provider(binding: WebIdentity) -> Faults:
    if (
        not binding.is_only_a_fallback
        and is_new(cluster := binding.cluster.one())
        and not has_oidc_provider(cluster.stack)
    ):
        component = Component.that_made(cluster)
        yield warning(
            cluster,
            f"{cluster} has service accounts with a role through IRSA, and no IAM OIDC provider.",
            effect="STS does not accept their tokens, so the pods get no credentials.",
            fix="set createOidcProvider to true" if component else "add an iam.OpenIdConnectProvider for its issuer",
            edits=[Edit(component, "createOidcProvider", True) if component else Edit(cluster)],
        )


@rule.check(WebIdentity)
def untrusted_service_account(binding: WebIdentity) -> Faults:
    if binding.is_only_a_fallback:
        return
    role = binding.role.one()
    if not role.trust.has_web_identity:
        problem: str | None = f"does not allow {WEB_IDENTITY} to an OIDC provider"
    else:
        problem = role.trust.refusal_of(or_else(lambda: binding.service_account, None))
    if problem:
        yield warning(
            binding,
            f"{binding} uses {role} through IRSA, and the role's trust policy {problem}.",
            effect=_NO_CREDENTIALS,
            fix=f"allow {WEB_IDENTITY} to the cluster's OIDC provider, on the condition that <issuer without "
            "https://>:sub is system:serviceaccount:<namespace>:<name>",
            path=binding.path,
            edits=[Edit(role, "assumeRolePolicy"), Edit(binding, binding.path)],
        )


def _new_endpoint(vpc: Vpc) -> Edit:
    component = Component.that_made(vpc)
    return Edit(component, "vpcEndpointSpecs") if component else Edit(vpc)


def _reaches(binding: PodRole, service: str, mechanism: str) -> Faults:
    cluster = binding.cluster.one()
    if subnets := subnets_cut_off_from(service, cluster):
        yield warning(
            cluster,
            f"{cluster} uses {mechanism}, and runs pods in {listed(subnets)}, with no way out and no "
            f"endpoint for {service}.",
            effect="The pods cannot fetch credentials for their roles.",
            fix=f"add an interface endpoint with private DNS for com.amazonaws.<region>.{service}",
            kind="no-credentials-endpoint",
            detail=service,
            edits=[_new_endpoint(vpc) for vpc in cluster.vpc.sure],
        )


@rule.check(Association)
def reaches_eks_auth(association: Association) -> Faults:
    return _reaches(association, "eks-auth", "Pod Identity")


@rule.check(WebIdentity)
def reaches_sts(binding: WebIdentity) -> Faults:
    if not binding.is_only_a_fallback:
        yield from _reaches(binding, "sts", "IRSA")


def _no_node_credentials(host: Host) -> Barrier | None:
    """What keeps the EBS driver from working with its node's role."""
    role = or_else(host.role.one_or_none, None)
    if role and not or_else(lambda: role.may(Action.ATTACH_VOLUME), True):
        return or_else(lambda: host.metadata_barrier, None) or Barrier(f"{role} lacks AmazonEBSCSIDriverPolicy", role)
    return host.metadata_barrier


def _on_every_host(hosts: list[Host], test: Callable[[Host], Barrier | None]) -> Barrier | None:
    """The first host's barrier, if each has one."""
    return test(hosts[0]) if hosts and not any_of(hosts, lambda host: test(host) is None) else None


def _driver_has_credentials(driver: Entity, cluster: Cluster, path: str) -> Faults:
    if PodRole.for_addon(cluster, _EBS_DRIVER):
        return
    if barrier := _on_every_host(Hosts.of(cluster).for_namespace("kube-system"), _no_node_credentials):
        yield warning(
            driver,
            f"{driver} installs the EBS CSI driver with no role of its own, and {barrier.reason}.",
            effect="Its controller cannot call EC2. It crashes, and volume claims stay pending.",
            fix="give the service account ebs-csi-controller-sa a role with AmazonEBSCSIDriverPolicy, through Pod "
            "Identity or IRSA",
            path=path,
            kind="driver-without-credentials",
            edits=[Edit(driver, path), Edit(barrier.holder, barrier.path)],
        )


@rule.check(Addon)
def driver_addon(addon: Addon) -> Faults:
    if addon.is_named(_EBS_DRIVER):
        yield from _driver_has_credentials(addon, addon.cluster.one(), "podIdentityAssociations")


def _cluster_of_install(workload: Workload, product: str) -> Cluster | None:
    if product not in workload.product_names:
        return None
    cluster = workload.cluster.one()
    return cluster if Workloads.of(workload.stack).install_of(cluster, product) is workload else None


@rule.check(Workload)
def driver_chart(chart: Workload) -> Faults:
    cluster = _cluster_of_install(chart, _EBS_DRIVER)
    if cluster and not chart.sets("role-arn", "hostnetwork=true", "values.awsaccesssecret"):
        yield from _driver_has_credentials(chart, cluster, "values" if chart.is_chart else "spec")


@rule.check(Workload)
def controller_without_vpc_id(install: Workload) -> Faults:
    cluster = _cluster_of_install(install, CONTROLLER)
    if not cluster or install.sets("vpcid", "vpctags", "aws-vpc-id", "aws-vpc-tags", "hostnetwork=true"):
        return
    hosts = Hosts.of(cluster).for_namespace(install.namespace or "default")
    if barrier := _on_every_host(hosts, lambda host: host.metadata_barrier):
        path = "values.vpcId" if install.is_chart else "spec.template.spec.containers"
        yield warning(
            install,
            f"{install} gives the Load Balancer Controller no VPC id, and {barrier.reason}.",
            effect="The controller looks for the id in instance metadata, and crashes as it starts.",
            fix="set the chart's values vpcId and region",
            path=path,
            edits=[Edit(install, path), Edit(barrier.holder, barrier.path)],
        )
