"""The settings of a cluster that decide who gets in from the start."""

from __future__ import annotations

from collections import defaultdict

from ...graph import known
from ..components import maker_of
from ..core import tokens
from ..core.entity import Entity, flag, is_set, once
from ..core.stack import Stack
from ..identity.iam import Role
from .cluster import Cluster
from .fleet import Fleet
from .kubernetes import KubernetesObject


class ClusterAccess(Entity):
    """A cluster, as what admits its creator and the roles for which EKS makes access entries itself."""

    label = "cluster"
    TYPES = (tokens.CLUSTER,)
    has_access_config = is_set("accessConfig")
    has_auto_mode_role = once(lambda it: it.props.block("computeConfig").may_be_set("nodeRoleArn"))
    _admits_creator = flag("accessConfig.bootstrapClusterCreatorAdminPermissions", default=True)

    @staticmethod
    def of(cluster: Cluster) -> ClusterAccess:
        return cluster.stack.view(ClusterAccess, cluster.resource)

    @property
    def creator_is_admin(self) -> bool | None:
        """None where an `accessConfig` leaves it unset, which the provider has been seen to send as false."""
        is_declared = self.props.block("accessConfig").declares("bootstrapClusterCreatorAdminPermissions")
        # pulumi-eks has no argument for it, and always admits the creator.
        is_settled = is_declared or not self.has_access_config or maker_of(self.stack, self.resource)
        return self._admits_creator if is_settled else None

    @property
    def kubernetes_objects(self) -> list[KubernetesObject]:
        """What this stack creates in the cluster through the Kubernetes provider."""
        return self.stack.shared(_objects_by_cluster).get(self.stack.view(Cluster, self.resource), [])

    def has_managed_group_with(self, role: Role) -> bool:
        """A role that is out of view is matched by its name."""
        is_named = role.resource.is_stub and role.name in self._managed_role_names
        return is_named or self.stack.view(Cluster, self.resource).managed_roles.includes(role)

    @once
    def _managed_role_names(self) -> set[str]:
        return {name for _, name in known(self.groups_by_role, lambda role: role.name)}

    @once
    def groups_by_role(self) -> dict[Role, list[Fleet]]:
        """Its managed node groups."""
        cluster, grouped = self.stack.view(Cluster, self.resource), defaultdict(list)
        certain = (pool for pool in cluster.pools if pool.is_managed and cluster in pool.cluster.sure)
        for group, role in known(certain, lambda pool: pool.own_role().one()):
            grouped[role].append(group)
        return grouped


def _objects_by_cluster(stack: Stack) -> dict[Cluster, list[KubernetesObject]]:
    grouped = defaultdict(list)
    resources = stack.graph.of_type(*stack.graph.types_from("kubernetes:"))
    objects = (stack.view(KubernetesObject, it) for it in resources if it.origin == stack.origin)
    for item, cluster in known(objects, lambda it: it.cluster.one()):
        grouped[cluster].append(item)
    return grouped
