"""Where a cluster's pods can run, and whether they can reach instance metadata there."""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from ...graph import HIDDEN, Candidates, Doubt, Undecided, any_of, or_else
from ..compute.image import Family
from ..core import tokens
from ..core.entity import Entity, Link, once
from ..core.stack import Stack
from ..identity.iam import Role
from .cluster import Cluster
from .fleet import Fleet
from .kubernetes import NodeClass, Workloads, hides_metadata
from .launch import Launch
from .node_class import karpenter_classes

_OTHER_NODE_MAKERS = ("aws-native:eks:Nodegroup", "aws-native:eks:FargateProfile", "spotinst:", "castai:")
_REPELLING = ("NO_SCHEDULE", "NO_EXECUTE")
_TOLERATED_BY_COREDNS = ("CriticalAddonsOnly", "node-role.kubernetes.io/control-plane")


class FargatePods(Entity):
    """A Fargate profile, as the place where the pods that it selects run."""

    label = "Fargate profile"
    TYPES = (tokens.FARGATE_PROFILE,)
    role = Link(Role, "podExecutionRoleArn")

    @staticmethod
    def of(cluster: Cluster) -> Candidates[FargatePods]:
        return cluster.fargate_profiles.map(lambda profile: cluster.stack.view(FargatePods, profile.resource))

    def takes(self, namespace: str, *, whole: bool = False) -> bool:
        """It takes pods of the namespace. With `whole`, it takes them whatever their labels are."""
        return any_of(
            self.props.blocks("selectors"),
            lambda it: fnmatchcase(namespace, it.text("namespace") or "") and not (whole and it.is_set("labels")),
        )


class Barrier(NamedTuple):
    """What keeps pods from instance metadata, and the setting that lifts it, where there is one."""

    reason: str
    holder: Entity
    path: str = ""


class Host:
    """One kind of place where pods run: a node group's launch, a node class, a Fargate profile, or Auto Mode."""

    def __init__(self, entity: Entity) -> None:
        self.entity = entity

    @property
    def role(self) -> Candidates[Role]:
        """The role whose credentials instance metadata serves."""
        return Candidates()

    @property
    def metadata_barrier(self) -> Barrier | None:
        """None where pods outside the host network can reach instance metadata."""
        return Barrier(f"{self.entity} gives pods no instance metadata", self.entity)

    @property
    def is_fargate(self) -> bool:
        return isinstance(self.entity, FargatePods)


class _LaunchHost(Host):
    def __init__(self, launch: Launch) -> None:
        super().__init__(launch.fleet)
        self._launch = launch

    @property
    def role(self) -> Candidates[Role]:
        return self._launch.role

    @property
    def metadata_barrier(self) -> Barrier | None:
        launch, pool = self._launch, self._launch.fleet
        layers = [it for it in (pool.own_settings, launch.source) if it]
        if not layers:
            if launch.family is Family.AL2:
                return None
            # With no family, the cluster is new and takes the newest version, whose default is AL2023.
            if launch.family is Family.AL2023 or (launch.family is None and launch.is_amazon_linux):
                reason = f"{pool} has no launch template, so on Amazon Linux 2023 its metadata hop limit is 1"
                return Barrier(reason, pool, "launchTemplate")
            raise Undecided(HIDDEN.doubt(f"the metadata hop limit of {pool.resource}"))
        holder = next((it for it in layers if it.props.is_set("metadataOptions")), layers[0])
        tokens_by_default = "required" if or_else(lambda: launch.family, None) is Family.AL2023 else None
        if hides_metadata(holder.props.block("metadataOptions"), default_tokens=tokens_by_default):
            reason = f"the metadataOptions of {holder} keep pods from instance metadata"
            return Barrier(reason, holder, "metadataOptions.httpPutResponseHopLimit")
        return None


class _KarpenterHost(Host):
    def __init__(self, node_class: NodeClass) -> None:
        super().__init__(node_class)
        self._class = node_class

    @property
    def role(self) -> Candidates[Role]:
        return self._class.role

    @property
    def metadata_barrier(self) -> Barrier | None:
        if not self._class.hides_metadata_from_pods:
            return None
        reason = f"the metadataOptions of {self._class} keep pods from instance metadata"
        return Barrier(reason, self._class, "spec.metadataOptions.httpPutResponseHopLimit")


class Hosts:
    """The places in view where one cluster's pods can run."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster

    @staticmethod
    def of(cluster: Cluster) -> Hosts:
        return cluster.stack.remembered(Hosts, cluster)

    def require_all_in_view(self) -> None:
        """Undecided where something else may give the cluster nodes."""
        cluster = self._cluster
        if doubt := cluster.stack.shared(_unplaced_nodes):
            raise Undecided(doubt)
        if cluster.props.may_be_set("remoteNetworkConfig"):
            raise Undecided(HIDDEN.doubt(f"which hybrid nodes join {cluster.resource}"))

    @once
    def linux_pools(self) -> list[Fleet]:
        return [pool for pool in self._cluster.pools if not is_windows(pool)]

    @property
    def grow_on_demand(self) -> bool:
        """Auto Mode or Karpenter starts nodes for pods that have none."""
        cluster = self._cluster
        has_karpenter = Workloads.of(cluster.stack).running_in(cluster, "karpenter") or karpenter_classes(cluster)
        return bool(has_karpenter) or cluster.is_auto_mode

    def for_namespace(self, namespace: str) -> list[Host]:
        """Where a Deployment for Linux can run."""
        cluster, profiles = self._cluster, FargatePods.of(self._cluster)
        if taking_all := profiles.certainly(lambda profile: profile.takes(namespace, whole=True)):
            return [Host(profile) for profile in taking_all.items]
        self.require_all_in_view()
        return [
            *(_LaunchHost(launch) for pool in self.linux_pools for launch in pool.launches.at_most()),
            *(_KarpenterHost(node_class) for node_class in karpenter_classes(cluster).at_most()),
            *(Host(profile) for profile in profiles.at_most() if profile.takes(namespace)),
            *([_AutoModeHost(cluster)] if cluster.is_auto_mode else []),
        ]


class _AutoModeHost(Host):
    @property
    def metadata_barrier(self) -> Barrier | None:
        return Barrier("Auto Mode keeps pods from instance metadata", self.entity)


def is_windows(pool: Fleet) -> bool:
    """False where the image does not give its family away."""
    return or_else(lambda: pool.launches.agree(lambda launch: launch.family is Family.WINDOWS), False)


def taints_against_coredns(pool: Fleet) -> Iterable[str]:
    """The keys of a managed group's taints that CoreDNS does not tolerate by default."""
    taints = pool.props.blocks("taints") if pool.is_managed else []
    keys = (taint.text("key") or "" for taint in taints if taint.text("effect") in _REPELLING)
    # A CNI or a driver removes its start-up taint once it runs, such as node.cilium.io/agent-not-ready.
    return [key for key in keys if key not in _TOLERATED_BY_COREDNS and not key.endswith("not-ready")]


def _unplaced_nodes(stack: Stack) -> Doubt | None:
    for fleet in stack.all(Fleet):
        try:
            fleet.cluster.at_most()
        except Undecided as undecided:
            return undecided.doubt
    makers = stack.graph.of_type(*stack.graph.types_from(*_OTHER_NODE_MAKERS))
    return HIDDEN.doubt(f"which nodes {makers[0]} starts") if makers else None
