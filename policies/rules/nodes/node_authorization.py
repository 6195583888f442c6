"""A cluster does not admit the role of its self-managed nodes.

Why: The kubelet then logs `Unauthorized`. The role needs an access entry of a node type, or a row in `aws-auth`
with its ARN, without any path, and the two node groups. EKS does this itself for managed groups and Fargate. A
cluster whose `aws-auth` is kept outside the stack passes.

Example:
    aws.eks.AccessEntry("nodes", cluster_name=cluster.name, principal_arn=node_role.arn, type="STANDARD")

Fix: Add an `aws.eks.AccessEntry` of type `EC2_LINUX` or `EC2_WINDOWS` for the role.
"""

from ...model import HIDDEN, AccessEntry, AuthMap, Launch, NodePool, Role, Undecided, listed
from ...model.eks.access import NODE_ENTRY_TYPES, NODE_GROUPS
from ...model.eks.cluster import API_MODES
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-authorization", Level.ADVISORY, __doc__)

_UNAUTHORIZED = "The kubelet logs Unauthorized, and the nodes never join."
_ADD_ENTRY = "add an AccessEntry of type EC2_LINUX for the role"


def _wrong_type(entry: AccessEntry, role: Role) -> Fault:
    cause = f"{entry} is of type {entry.type}, and is for {role}, a node role."
    return violation(
        entry,
        cause,
        effect=_UNAUTHORIZED,
        fix="make its type EC2_LINUX or EC2_WINDOWS, with no groups",
        path="type",
        kind="wrong-entry-type",
        edits=[Edit(entry, "type", "EC2_LINUX")],
    )


@rule.check(AccessEntry)
def entry_type(entry: AccessEntry) -> Faults:
    """Also covers nodes that are not in the stack, such as Karpenter's."""
    if entry.type == "STANDARD" and (role := entry.principal.one()).is_for_nodes and role.trusts_ec2:
        yield _wrong_type(entry, role)


@rule.check_launches(NodePool)
def admitted(launch: Launch) -> Faults:
    pool = launch.fleet
    if pool.is_managed or not launch.role:
        return
    role, cluster = launch.role.one(), pool.cluster.one()
    mode = cluster.authentication_mode
    if cluster.managed_roles.includes(role):
        return
    if mode in API_MODES and (entries := AccessEntry.possibly_for(cluster, role).certainly(lambda it: it.is_for(role))):
        if not any(entry.type in NODE_ENTRY_TYPES for entry in entries.items):
            yield _wrong_type(entries.items[0], role)
        return
    configs = AuthMap.of(cluster).exactly() if mode != "API" else ()
    if cluster.resource.is_observed or (mode == "CONFIG_MAP" and not configs):
        raise Undecided(HIDDEN.doubt(f"who {cluster.resource} admits"))
    if not configs:
        yield violation(
            pool,
            f"{pool} runs as {role}, which has no access entry in {cluster}.",
            effect=_UNAUTHORIZED,
            fix=_ADD_ENTRY,
            kind="role-not-admitted",
            edits=[Edit(cluster, "accessConfig")],
        )
    elif problem := _mapping_problem(configs, role):
        yield violation(
            pool,
            f"{pool} runs as {role}, and aws-auth {problem[0]}.",
            effect=_UNAUTHORIZED,
            fix=problem[1],
            kind="role-not-admitted",
            edits=[Edit(config, "data.mapRoles") for config in configs],
        )


def _mapping_problem(configs: tuple[AuthMap, ...], role: Role) -> tuple[str, str] | None:
    mappings = [mapping for config in configs for mapping in config.mappings_of(role)]
    if not mappings:
        return "has no row with that role's ARN", "add the ARN of the role, not of its instance profile, to mapRoles"
    if not (plain := [mapping for mapping in mappings if not mapping.has_path]):
        return "gives its ARN with the path in it", "remove the path from rolearn"
    if not any(set(NODE_GROUPS) <= set(mapping.groups) for mapping in plain):
        return "does not put it in both node groups", f"give its row the groups {listed(NODE_GROUPS)}"
    return None
