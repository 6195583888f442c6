"""An access entry, or Auto Mode, is something that the cluster refuses.

Why: Entries and Auto Mode need the authentication mode `API` or `API_AND_CONFIG_MAP`, and a new cluster has
neither unless it is set. A principal can have one entry. Entries for nodes and Fargate take no user name,
groups or access policies.

Example:
    cluster = aws.eks.Cluster("shop", role_arn=role.arn, vpc_config=...)
    aws.eks.AccessEntry("admins", cluster_name=cluster.name, principal_arn=admins.arn)

Fix: Set `accessConfig.authenticationMode`, and declare one entry for each principal.
"""

from ...model import Access, AccessEntry, Cluster, Entity, known, listed, or_else
from ...model.eks.access import FIXED_ENTRY_TYPES
from ...model.eks.cluster import API_MODES
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("cluster-access-entries", Level.MANDATORY, __doc__)

_REFUSED = "EKS refuses it, and the update fails."


def _needs_api(at: Entity, cluster: Cluster, what: str) -> Faults:
    if cluster.authentication_mode not in API_MODES:
        yield violation(
            at,
            f"{what} needs an API authentication mode, and {cluster} has {cluster.authentication_mode}.",
            effect=_REFUSED,
            fix="set the cluster's accessConfig.authenticationMode to API or API_AND_CONFIG_MAP",
            # A cluster that exists may have been switched outside the program.
            certain=cluster.declared_authentication is not None or not cluster.exists,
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


@rule.check(AccessEntry)
def one_entry(entry: AccessEntry) -> Faults:
    if (first := entry.stack.first_claimant(entry.entries)) is not entry:
        cause = f"{entry} and {first} are both for {entry.principal.one()}."
        yield violation(
            entry,
            cause,
            effect="EKS refuses the second with ResourceInUseException.",
            fix="keep one of them",
            path="principalArn",
            kind="duplicate-entry",
            edits=[Edit(entry), Edit(first)],
        )


@rule.check(AccessEntry, local=True)
def fixed_identity(entry: AccessEntry) -> Faults:
    if entry.type in FIXED_ENTRY_TYPES:
        settings = {"userName": lambda: entry.has_user_name, "kubernetesGroups": lambda: entry.has_groups}
        if given := [name for name, is_set in known(settings, lambda name: settings[name]()) if is_set]:
            cause = f"{entry} is of type {entry.type}, and sets {listed(given)}."
            yield violation(
                entry,
                cause,
                effect=_REFUSED,
                fix="leave that out: EKS sets it for this type",
                kind="identity-on-node-entry",
                edits=[Edit(entry, name) for name in given],
            )


@rule.check(Access)
def no_policy_for_nodes(association: Access) -> Faults:
    if (
        not isinstance(association, AccessEntry)
        and (entries := association.entries)
        and all(it.type in FIXED_ENTRY_TYPES for it in entries)
    ):
        cause = f"{association} is for {entries[0]}, which is of type {entries[0].type}."
        yield violation(
            association,
            cause,
            effect=_REFUSED,
            fix="remove it: entries of this type take no access policy",
            kind="policy-on-node-entry",
        )
