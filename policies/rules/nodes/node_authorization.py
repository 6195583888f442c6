"""A cluster does not admit the role of its self-managed, Karpenter or Auto Mode nodes.

Why: The kubelet then logs `Unauthorized`. The role needs an access entry of a node type, or a row in `aws-auth` with
its ARN, without any path, and the two node groups. An Auto Mode `NodeClass` with a role of its own needs an entry of
type `EC2` with `AmazonEKSAutoNodePolicy`. EKS does all this itself for managed groups, Fargate and Auto Mode's built-in
pools. A cluster whose `aws-auth` is kept outside the stack passes.

Example:
    aws.eks.AccessEntry("nodes", cluster_name=cluster.name, principal_arn=node_role.arn)

Use instead:
    aws.eks.AccessEntry("nodes", cluster_name=cluster.name, principal_arn=node_role.arn, type="EC2_LINUX")

Fix: Add an `aws.eks.AccessEntry` of type `EC2_LINUX` or `EC2_WINDOWS` for the role. With pulumi-eks, list the role in
the cluster's `instanceRoles`, or in its `accessEntries` with that type.

Errors:
    Unable to register node with API server: Unauthorized
    Node not registered with cluster
    NodeCreationFailure: Instances failed to join the kubernetes cluster

References:
    https://docs.aws.amazon.com/eks/latest/userguide/creating-access-entries.html
    https://docs.aws.amazon.com/eks/latest/userguide/create-node-class.html
    https://github.com/aws/karpenter-provider-aws/issues/7558
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/2124
"""

from ...model import (
    HIDDEN,
    AccessEntry,
    AuthMap,
    Candidates,
    Cluster,
    Entity,
    Launch,
    NodeClass,
    NodePool,
    Role,
    Stack,
    Undecided,
    listed,
    or_else,
)
from ...model.components import Component
from ...model.eks.access import NODE_ENTRY_TYPES, NODE_GROUPS, policy_associations
from ...model.eks.cluster import API_MODES
from ...model.eks.cluster_access import ClusterAccess
from ...model.eks.node_class import AutoNodeClass
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-authorization", Level.ADVISORY, __doc__)

_UNAUTHORIZED = "The kubelet logs Unauthorized, and the nodes never join."
_AUTO_NODE_POLICY = "AmazonEKSAutoNodePolicy"


def _wrong_type(entry: AccessEntry, role: Role, right_type: str = "EC2_LINUX") -> Fault:
    return violation(
        entry,
        f"{entry} is of type {entry.type}, and is for {role}, a node role.",
        effect=_UNAUTHORIZED,
        fix=("make its type EC2" if right_type == "EC2" else "make its type EC2_LINUX or EC2_WINDOWS, with no groups")
        + ". That replaces the entry, and a role can have only one, so set deleteBeforeReplace" * entry.exists,
        path="type",
        kind="wrong-entry-type",
        edits=[Edit(entry, "type", right_type)],
    )


def _not_admitted(nodes: Entity, cause: str, fix: str, edits: list[Edit]) -> Fault:
    return violation(nodes, cause, effect=_UNAUTHORIZED, fix=fix, kind="role-not-admitted", edits=edits)


def _entries_for(role: Role, cluster: Cluster) -> list[AccessEntry]:
    found = AccessEntry.possibly_for(cluster, role).certainly(lambda entry: entry.is_for(role))
    return found.items if found else []


@rule.check(AutoNodeClass)
def auto_mode_class(node_class: AutoNodeClass) -> Faults:
    role, cluster = node_class.role.one(), node_class.cluster.one()
    if cluster.auto_mode_role.any(role.is_same_as):
        return
    if not (entries := _entries_for(role, cluster)):
        cause = f"{node_class} runs its nodes as {role}, which has no access entry in {cluster}."
        fix = f"add an AccessEntry of type EC2 for the role, and associate {_AUTO_NODE_POLICY} with it"
        yield _not_admitted(node_class, cause, fix, [Edit(node_class, "spec.role")])
    elif all(entry.type != "EC2" for entry in entries):
        yield _wrong_type(entries[0], role, "EC2")
    elif not policy_associations(cluster).any(
        lambda it: (it.policy_arn or "").endswith(_AUTO_NODE_POLICY) and it.is_for(role)
    ):
        yield violation(
            entries[0],
            f"{entries[0]} admits the nodes of {node_class}, and is not associated with {_AUTO_NODE_POLICY}.",
            effect="The nodes lack permissions in the cluster, and never become ready.",
            fix="add an AccessPolicyAssociation for the role, with that policy and the scope cluster",
            kind="no-auto-node-policy",
        )


@rule.check(AccessEntry)
def entry_type(entry: AccessEntry) -> Faults:
    """Also covers nodes that are not in the stack, such as Karpenter's."""
    if entry.type != "STANDARD" or not entry.is_principal_certain:
        return
    if (role := entry.principal.one()).is_for_nodes and role.trusts_ec2:
        yield _wrong_type(entry, role)


def _auth_maps(cluster: Cluster) -> tuple[AuthMap, ...]:
    """The `aws-auth` ConfigMaps that the cluster reads. Undecided where they must be out of view."""
    mode = cluster.authentication_mode
    configs = AuthMap.of(cluster).exactly() if mode != "API" else ()
    if cluster.resource.is_observed or (mode == "CONFIG_MAP" and not configs):
        raise Undecided(HIDDEN.doubt(f"who {cluster.resource} admits"))
    return configs


def _admits(cluster: Cluster, role: Role, nodes: Entity) -> Faults:
    if ClusterAccess.of(cluster).has_managed_group_with(role):
        return
    if cluster.authentication_mode in API_MODES and (entries := _entries_for(role, cluster)):
        if not any(entry.type in NODE_ENTRY_TYPES for entry in entries):
            yield _wrong_type(entries[0], role)
    elif not (configs := _auth_maps(cluster)):
        cause = f"{nodes} runs as {role}, which has no access entry in {cluster}."
        yield _not_admitted(nodes, cause, *_add_entry(cluster))
    elif problem := _mapping_problem(configs, role):
        cause = f"{nodes} runs as {role}, and aws-auth {problem[0]}."
        yield _not_admitted(nodes, cause, problem[1], [Edit(config, "data.mapRoles") for config in configs])


def _add_entry(cluster: Cluster) -> tuple[str, list[Edit]]:
    if component := Component.that_made(cluster):
        return "add the role to accessEntries, with the type EC2_LINUX", [
            Edit(component, "accessEntries"),
            Edit(cluster),
        ]
    return "add an AccessEntry of type EC2_LINUX for the role", [Edit(cluster)]


def _mapping_problem(configs: tuple[AuthMap, ...], role: Role) -> tuple[str, str] | None:
    mappings = [mapping for config in configs for mapping in config.mappings_of(role)]
    if not mappings:
        return "has no row with that role's ARN", "add the ARN of the role, not of its instance profile, to mapRoles"
    if not (plain := [mapping for mapping in mappings if not mapping.has_path]):
        return "gives its ARN with the path in it", "remove the path from rolearn"
    if not any(set(NODE_GROUPS) <= set(mapping.groups) for mapping in plain):
        return "does not put it in both node groups", f"give its row the groups {listed(NODE_GROUPS)}"
    return None


def _admits_some_node(cluster: Cluster, nodes: Entity) -> Faults:
    """Which role the nodes have does not matter where the cluster admits none."""
    is_admitting = cluster.managed_roles or cluster.access_entries.any(
        lambda entry: entry.type in NODE_ENTRY_TYPES or or_else(lambda: entry.principal.one().is_for_nodes, False)
    )
    configs = () if is_admitting else _auth_maps(cluster)
    if is_admitting or any("system:nodes" in row.groups for config in configs for row in config.mappings):
        return
    fix, edits = _add_entry(cluster)
    if configs:
        fix, edits = "add the ARN of the nodes' role to mapRoles", [Edit(it, "data.mapRoles") for it in configs]
    yield _not_admitted(
        nodes, f"{nodes} needs its role admitted, and {cluster} admits no node role at all.", fix, edits
    )


def _has_node_role(stack: Stack) -> bool:
    return any(role.is_for_nodes for role in stack.all(Role))


def _admitted(nodes: Entity, roles: Candidates[Role], cluster: Cluster) -> Faults:
    # With no node role in view, the stack that has the role may have its entry too.
    if not roles.is_exact and nodes.stack.shared(_has_node_role):
        yield from (fault._replace(certain=False) for fault in _admits_some_node(cluster, nodes))
    yield from _admits(cluster, roles.one(), nodes)


@rule.check_launches(NodePool)
def self_managed(launch: Launch) -> Faults:
    if not launch.fleet.is_managed and launch.role:
        yield from _admitted(launch.fleet, launch.role, launch.fleet.cluster.one())


@rule.check(NodeClass)
def karpenter_class(node_class: NodeClass) -> Faults:
    if node_class.role:
        yield from _admitted(node_class, node_class.role, node_class.cluster.one())
