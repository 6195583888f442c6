"""An access entry, an access policy or an Auto Mode setting is one that EKS refuses.

Why: Entries and Auto Mode need the authentication mode `API` or `API_AND_CONFIG_MAP`, and a new cluster has neither
unless it is set. A principal can have one entry, and EKS makes one itself for the role of a managed group or of Auto
Mode's built-in pools. Entries for nodes and Fargate take no user name, groups or access policies, and other entries
take no names that Kubernetes or AWS reserve. Auto Mode needs `bootstrapSelfManagedAddons` off, and takes `nodePools`
and `nodeRoleArn` only together. What EKS checks only when it is sent does not block a resource that stays as it is,
such as an imported entry.

Example:
    cluster = aws.eks.Cluster("shop", role_arn=role.arn, vpc_config=...)
    aws.eks.AccessEntry("admins", cluster_name=cluster.name, principal_arn=admins.arn)

Use instead:
    cluster = aws.eks.Cluster("shop", role_arn=role.arn, vpc_config=..., access_config={
        "authentication_mode": "API", "bootstrap_cluster_creator_admin_permissions": True,
    })
    aws.eks.AccessEntry("admins", cluster_name=cluster.name, principal_arn=admins.arn)

Fix: Set `accessConfig.authenticationMode`, declare one entry for each principal, and give permissions with an
`AccessPolicyAssociation` that depends on its entry.

Unconfirmed: That pulumi-aws still sends an unset `bootstrapClusterCreatorAdminPermissions` inside an `accessConfig` as
false, so that only warns.

Errors:
    The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP]
    ResourceInUseException: The specified access entry resource is already in use on this cluster
    The username must not begin with system:
    The principalArn parameter format is not valid
    The specified principalArn is invalid: invalid principal
    The specified principalArn could not be found
    The caller is not allowed to modify access entries with a principalArn value of a Service Linked Role

References:
    https://docs.aws.amazon.com/eks/latest/userguide/creating-access-entries.html
    https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateAccessEntry.html
    https://github.com/pulumi/pulumi-aws/issues/4096
    https://github.com/hashicorp/terraform-provider-aws/issues/40483
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3206
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3241
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3366
"""

from functools import partial

from ...model import Access, AccessEntry, Cluster, Entity, known, listed, or_else
from ...model.core.novelty import is_new, is_sent, was_deployed
from ...model.eks.access import FIXED_ENTRY_TYPES, PolicyAssociation
from ...model.eks.cluster import API_MODES
from ...model.eks.cluster_access import ClusterAccess
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("cluster-access-entries", Level.MANDATORY, __doc__)

_REFUSED = "EKS refuses it, and the update fails."
_IN_USE = "EKS refuses the second with ResourceInUseException."
_CREATOR = "accessConfig.bootstrapClusterCreatorAdminPermissions"
_RESERVED_USER_NAMES = ("system:", "eks:", "aws:", "amazon:", "iam:")
_REFUSED_PRINCIPALS = {
    ":assumed-role/": ("an STS session", "pass the role's own ARN, arn:aws:iam::<account>:role/<path and name>"),
    ":role/aws-service-role/": ("a service-linked role", "remove it: only AWS manages entries for such roles"),
    ":instance-profile/": ("an instance profile", "pass the ARN of the profile's role"),
    ":group/": ("an IAM group", "pass the ARN of a role that the group's users assume"),
}


def _needs_api(at: Entity, cluster: Cluster, what: str) -> Faults:
    if cluster.authentication_mode not in API_MODES:
        yield violation(
            at,
            f"{what} needs an API authentication mode, and {cluster} has {cluster.authentication_mode}.",
            effect=_REFUSED,
            # A running cluster cannot go from CONFIG_MAP straight to API.
            fix=f"set the cluster's accessConfig.authenticationMode to {'API or ' * is_new(cluster)}API_AND_CONFIG_MAP",
            # A cluster that exists may have been switched outside the program.
            certain=cluster.declared_authentication is not None or is_new(cluster),
            kind="needs-api-mode",
            edits=[Edit(cluster, "accessConfig.authenticationMode", "API_AND_CONFIG_MAP")],
        )


@rule.check(Access)
def api_mode(access: Access) -> Faults:
    # An association fails for the same cause as its entry.
    if isinstance(access, AccessEntry) or not any(entry.is_own for entry in or_else(lambda: access.entries, [])):
        yield from _needs_api(access, access.cluster.one(), f"{access}")


@rule.check(Cluster)
def auto_mode(cluster: Cluster) -> Faults:
    if cluster.is_auto_mode:
        yield from _needs_api(cluster, cluster, "Auto Mode")


@rule.check(Cluster)
def auto_mode_with_default_addons(cluster: Cluster) -> Faults:
    if is_new(cluster) and cluster.installs_default_addons and cluster.is_auto_mode:
        yield violation(
            cluster,
            f"{cluster} is new and uses Auto Mode, and its bootstrapSelfManagedAddons is not false.",
            effect=_REFUSED,
            fix="set bootstrapSelfManagedAddons to false. Left out, it is sent as true",
            path="bootstrapSelfManagedAddons",
            edits=[Edit(cluster, "bootstrapSelfManagedAddons", False)],
        )


@rule.check(Cluster)
def node_pools_and_role(cluster: Cluster) -> Faults:
    if (
        cluster.is_auto_mode
        and (has_role := ClusterAccess.of(cluster).has_auto_mode_role) != cluster.has_built_in_pools
    ):
        given, lacking = ("nodeRoleArn", "nodePools") if has_role else ("nodePools", "nodeRoleArn")
        yield violation(
            cluster,
            f"The computeConfig of {cluster} has {given} and no {lacking}.",
            effect="EKS takes the two only together, and refuses to create or change the cluster that way.",
            fix=f"set {lacking} too, or leave both out and use node classes of your own",
            certain=is_sent(cluster, "computeConfig"),
            path=f"computeConfig.{lacking}",
        )


@rule.check(Cluster)
def creator_locked_out(cluster: Cluster) -> Faults:
    access = ClusterAccess.of(cluster)
    if not is_new(cluster) or access.creator_is_admin:
        return
    is_explicit = access.creator_is_admin is False
    setting = f"sets {_CREATOR} to false" if is_explicit else f"leaves out {_CREATOR}, which may be sent as false"
    fault = partial(violation, cluster, path=_CREATOR, edits=[Edit(cluster, _CREATOR, True)])
    if cluster.authentication_mode == "CONFIG_MAP":
        # An entry or Auto Mode shows that another mode was meant, which has a finding of its own.
        is_auto_mode = or_else(lambda: cluster.is_auto_mode, False)
        if is_explicit or not (is_auto_mode or cluster.access_entries.sure):
            yield fault(
                f"{cluster} has the authentication mode CONFIG_MAP, and {setting}.",
                effect="EKS refuses to create a cluster that nobody could enter.",
                fix="set it to true, or use the mode API with an access entry for your own role",
                certain=is_explicit,
            )
        return
    objects = [it for it in access.kubernetes_objects if is_explicit or it.provider_clusters]
    if objects and not cluster.access_entries.any(lambda entry: entry.type == "STANDARD"):
        yield fault(
            f"{cluster} has no access entry of type STANDARD, and {setting}.",
            effect=f"Nobody can then create {listed(objects)} in it.",
            fix="set it to true, or add an access entry with an admin policy for the role that deploys",
            certain=False,
            kind="nobody-admitted",
        )


@rule.check(AccessEntry)
def duplicate_entry(entry: AccessEntry) -> Faults:
    if (first := entry.stack.first_claimant(entry.entries)) is not entry:
        is_certain = entry.is_principal_certain and first.is_principal_certain
        yield violation(
            entry,
            f"{entry} and {first} {'are' if is_certain else 'seem to be'} both for {entry.principal.one()}.",
            effect=_IN_USE,
            fix="keep one of them",
            certain=is_certain,
            path="principalArn",
            edits=[Edit(entry), Edit(first)],
        )


@rule.check(AccessEntry)
def already_entered(entry: AccessEntry) -> Faults:
    if not is_new(entry) or was_deployed(entry):
        return
    cluster, role = entry.cluster.one(), entry.principal.one()
    groups = ClusterAccess.of(cluster).groups_by_role.get(role, [])
    fault = partial(violation, entry, effect=_IN_USE, path="principalArn")
    if earlier := next((group for group in groups if entry.depends_on(group)), None):
        cause = f"{entry} is for {role}, and is created after {earlier}, for whose role EKS makes an entry itself."
        yield fault(cause, fix="remove the entry", certain=entry.is_principal_certain)
    elif existing := next((group for group in groups if group.exists), None):
        cause = f"{entry} is new, and EKS has most likely made an entry for {role} already, for {existing}."
        yield fault(cause, fix="remove the entry, or import the one that EKS made", certain=False)
    elif cluster.auto_mode_role.includes(role) and cluster.has_built_in_pools:
        cause = (
            f"{entry} is for {role}, for which EKS makes an entry itself, as the role of Auto Mode's built-in pools."
        )
        yield fault(cause, fix="remove the entry", certain=entry.is_principal_certain)


@rule.check(AccessEntry)
def identity_on_node_entry(entry: AccessEntry) -> Faults:
    # EKS reports the name and the groups that it gave, so an import carries both.
    if entry.type in FIXED_ENTRY_TYPES and is_sent(entry, "userName", "kubernetesGroups"):
        settings = {"userName": lambda: entry.has_user_name, "kubernetesGroups": lambda: entry.has_groups}
        if given := [name for name, is_set in known(settings, lambda name: settings[name]()) if is_set]:
            yield violation(
                entry,
                f"{entry} is of type {entry.type}, and sets {listed(given)}.",
                effect=_REFUSED,
                fix="leave that out: EKS sets it for this type",
                edits=[Edit(entry, name) for name in given],
            )


@rule.check(AccessEntry)
def reserved_group(entry: AccessEntry) -> Faults:
    reserved = [group for group in entry.known_groups if group.startswith("system:")]
    if reserved and entry.type == "STANDARD" and is_sent(entry, "kubernetesGroups"):
        yield violation(
            entry,
            f"{entry} has the group {listed(reserved)}, and Kubernetes reserves names that start with system:.",
            effect=_REFUSED,
            fix="for nodes, use the type EC2_LINUX. For administrators, associate AmazonEKSClusterAdminPolicy",
            path="kubernetesGroups",
        )


@rule.check(AccessEntry)
def reserved_user_name(entry: AccessEntry) -> Faults:
    if (
        entry.type == "STANDARD"
        and is_sent(entry, "userName")
        and (entry.user_name or "").startswith(_RESERVED_USER_NAMES)
    ):
        yield violation(
            entry,
            f"{entry} has the userName {entry.user_name}, whose prefix is reserved.",
            effect=_REFUSED,
            fix=f"leave userName out, or use one that does not start with any of {' '.join(_RESERVED_USER_NAMES)}",
            path="userName",
        )


@rule.check(AccessEntry)
def refused_principal(entry: AccessEntry) -> Faults:
    if not is_new(entry) or not (arn := or_else(lambda: entry.principal_arn, None)):
        return
    for part, (what, fix) in _REFUSED_PRINCIPALS.items():
        if part in arn:
            yield violation(entry, f"{entry} is for {what}.", effect=_REFUSED, fix=fix, path="principalArn")
            return
    if ":role/AWSReservedSSO_" in arn:
        yield warning(
            entry,
            f"{entry} is for an IAM Identity Center role, and its ARN lacks the role's path.",
            effect="Unlike aws-auth, an entry needs the whole ARN, and EKS answers that the principal is invalid.",
            fix="pass the ARN as IAM gives it, with aws-reserved/sso.amazonaws.com/ in it",
            path="principalArn",
        )


@rule.check(PolicyAssociation)
def policy_on_node_entry(association: PolicyAssociation) -> Faults:
    if (entries := association.entries) and all(it.type in FIXED_ENTRY_TYPES for it in entries):
        cause = f"{association} is for {entries[0]}, which is of type {entries[0].type}."
        yield violation(
            association, cause, effect=_REFUSED, fix="remove it: entries of this type take no access policy"
        )


@rule.check(PolicyAssociation, local=True)
def not_an_access_policy(association: PolicyAssociation) -> Faults:
    if association.policy_arn and ":cluster-access-policy/" not in association.policy_arn:
        yield violation(
            association,
            f"{association} has the policyArn {association.policy_arn}, which is not one of EKS's access policies.",
            effect=_REFUSED,
            fix="use an ARN such as arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy, not an IAM policy's",
            path="policyArn",
        )


@rule.check(PolicyAssociation, local=True)
def no_namespaces(association: PolicyAssociation) -> Faults:
    if association.scope == "namespace" and not association.has_namespaces:
        yield violation(
            association,
            f"{association} has the scope namespace, and lists no namespaces.",
            effect=_REFUSED,
            fix="list them in accessScope.namespaces, or use the scope cluster",
            path="accessScope.namespaces",
        )


@rule.check(PolicyAssociation)
def races_its_entry(association: PolicyAssociation) -> Faults:
    if not is_new(association):
        return
    entries = [entry for entry in association.entries if entry.is_own and is_new(entry)]
    if entries and not any(association.depends_on(entry, through_parents=True) for entry in entries):
        yield warning(
            association,
            f"{association} does not wait for {entries[0]}.",
            effect="If it is created first, EKS answers that the principal could not be found.",
            fix="take principalArn from the entry's output, or add the entry to dependsOn",
            path="principalArn",
        )
