"""Who a cluster admits: access entries, and the `aws-auth` ConfigMap."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from ...graph import HIDDEN, Candidates, Undecided, known, or_else
from ..core import kinds, safe_yaml, tokens
from ..core.entity import Entity, Link, is_set, once, text
from ..core.stack import Stack
from ..identity.iam import Role
from .cluster import Cluster
from .kubernetes import KubernetesObject

NODE_ENTRY_TYPES = ("EC2_LINUX", "EC2_WINDOWS", "EC2")
FIXED_ENTRY_TYPES = ("EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX")
NODE_GROUPS = ("system:bootstrappers", "system:nodes")


class Access(Entity):
    """An access entry, or a policy association of one."""

    label = "access policy association"
    TYPES: ClassVar[tuple[str, ...]] = (tokens.ACCESS_ENTRY, tokens.ACCESS_POLICY)
    cluster = Link(Cluster, "clusterName")
    principal = Link(Role, "principalArn", kind=kinds.PRINCIPAL)

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Any]:
        if cls is not Access:
            return super().find(stack)
        return [*stack.all(AccessEntry), *stack.all(PolicyAssociation)]

    def is_for(self, role: Role) -> bool:
        return self.principal.any(role.is_same_as)

    @property
    def entries(self) -> list[AccessEntry]:
        """The entries for the same principal on the same cluster."""
        return self.stack.shared(_entries).get((self.cluster.one(), self.principal.one()), [])


class PolicyAssociation(Access):
    """Gives the principal of an access entry one of EKS's access policies."""

    TYPES = (tokens.ACCESS_POLICY,)
    policy_arn = text("policyArn")
    scope = text("accessScope.type")
    has_namespaces = is_set("accessScope.namespaces")


class AccessEntry(Access):
    """Admits one IAM principal to a cluster."""

    label = "access entry"
    TYPES = (tokens.ACCESS_ENTRY,)
    has_user_name = is_set("userName")
    has_groups = is_set("kubernetesGroups")
    user_name = text("userName")
    principal_arn = text("principalArn")
    _type = text("type")

    @property
    def type(self) -> str:
        return self._type or "STANDARD"

    @property
    def known_groups(self) -> list[str]:
        return [group for group in self.props.elements("kubernetesGroups") if isinstance(group, str)]

    @property
    def is_principal_certain(self) -> bool:
        """False for an unknown ARN that is computed from more than IAM resources, and so may be any principal's."""
        edges = self.stack.graph.edges(self.resource, "principalArn") if self.props.is_pending("principalArn") else []
        return all(edge.is_component or edge.type.startswith("aws:iam/") for edge in edges)

    @staticmethod
    def possibly_for(cluster: Cluster, role: Role) -> Candidates[AccessEntry]:
        """The cluster's entries, less those that are for a role of another name."""
        entries = cluster.access_entries
        if not (name := or_else(lambda: role.name, None)):
            return entries
        by_name = cluster.stack.remembered(_by_role_name, entries)
        return entries.with_sure([*by_name.get(name, ()), *by_name.get(None, ())])


def policy_associations(cluster: Cluster) -> Candidates[PolicyAssociation]:
    return cluster.stack.attached(PolicyAssociation, _cluster_of, cluster.resource)


def _cluster_of(access: Access) -> Candidates[Cluster]:
    return access.cluster


def _by_role_name(entries: Candidates[AccessEntry]) -> dict[str | None, list[AccessEntry]]:
    names = dict(known(entries.sure, lambda entry: entry.principal.one().name))
    grouped = defaultdict(list)
    for entry in entries.sure:
        grouped[names.get(entry)].append(entry)
    return grouped


def _entries(stack: Stack) -> dict[tuple[Cluster, Role], list[AccessEntry]]:
    grouped = defaultdict(list)
    for entry, key in known(stack.all(AccessEntry), lambda entry: (entry.cluster.one(), entry.principal.one())):
        grouped[key].append(entry)
    return grouped


class RoleMapping(NamedTuple):
    """A row of `mapRoles`."""

    arn: str
    groups: list[str]

    @property
    def name(self) -> str:
        return self.arn.rpartition("/")[2]

    @property
    def is_of_profile(self) -> bool:
        return ":instance-profile/" in self.arn

    @property
    def has_path(self) -> bool:
        return self.arn.count("/") > 1


class AuthMap(KubernetesObject):
    """A ConfigMap. The one named `aws-auth` in kube-system maps IAM roles to Kubernetes groups."""

    label = "ConfigMap"
    TYPES = tokens.CONFIG_MAPS

    @property
    def is_aws_auth(self) -> bool:
        metadata = self.props.block("metadata")
        return or_else(
            lambda: metadata.text("name") == "aws-auth" and metadata.text("namespace") == "kube-system", False
        )

    @once
    def mappings(self) -> list[RoleMapping]:
        data = self.props.block("data")
        documents = safe_yaml.load_all(data.text("mapRoles") or "")
        rows = [
            data.nested("mapRoles", row)
            for document in documents
            for row in (document if isinstance(document, list) else [HIDDEN])
        ]
        return [RoleMapping(row.text("rolearn") or row.text("roleARN") or "", row.texts("groups")) for row in rows]

    def mappings_of(self, role: Role) -> list[RoleMapping]:
        """The rows whose ARN ends with the role's name."""
        data = self.props.block("data")
        if data.is_pending("mapRoles") and not role.exists:
            # A new role's ARN cannot be in the value without an edge to the role, unless it is spelt out.
            sources = self.stack.graph.edges(self.resource, "data")
            others = [source for source in sources if source.type == tokens.ROLE]
            if others and role.resource not in others and all(":iam/role" in source.type for source in sources):
                return []
        if role.name is None:
            raise Undecided(role.props.doubt_about("name", HIDDEN))
        return [mapping for mapping in self.mappings if mapping.name == role.name and not mapping.is_of_profile]

    @staticmethod
    def of(cluster: Cluster) -> Candidates[AuthMap]:
        return cluster.stack.shared(_auth_maps).get(cluster, Candidates())


def _auth_maps(stack: Stack) -> dict[Cluster, Candidates[AuthMap]]:
    found: dict[Cluster, list[Candidates[AuthMap]]] = defaultdict(list)
    for config in stack.all(AuthMap):
        if config.is_aws_auth:
            for cluster in config.cluster.sure:
                found[cluster].append(Candidates([config]))
            for cluster in config.cluster.unsure:
                found[cluster].append(Candidates.perhaps([config], config.cluster.doubt))
    return {cluster: Candidates.union(configs) for cluster, configs in found.items()}
