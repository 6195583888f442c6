"""Whether a self-managed fleet is a pool of nodes, and of which cluster."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ...graph import HIDDEN, PENDING, Candidates, Doubt, Resource, Undecided, any_of, known, or_else
from ..components import NODE_COMPONENTS, clusters_of
from ..core import kinds, tokens
from ..core.tags import CLUSTER_TAG, Tags
from .cluster import Cluster

if TYPE_CHECKING:
    from .fleet import Fleet


class Membership(NamedTuple):
    """The cluster that a fleet joins. It is not `certain` where the fleet may be no pool of nodes at all."""

    cluster: Candidates[Cluster]
    certain: bool


def membership_of(fleet: Fleet) -> Membership | None:
    """Sharing a VPC with a cluster, or depending on it, proves nothing: bastions do both."""
    evidence = _Evidence(fleet)
    if named := evidence.in_view(evidence.bootstrapped):
        return Membership(named, True)
    if tagged := evidence.tagged_cluster():
        return Membership(tagged, True)
    if fleet.is_from_pulumi_eks:
        return Membership(evidence.source_clusters() or evidence.component_cluster(), True)
    if mistaken := evidence.mistaken_clusters():
        return Membership(mistaken, True)
    if evidence.joins_eks:
        return Membership(evidence.outside_cluster(), True)
    if evidence.doubt is None:
        return None
    if (sources := evidence.source_clusters()) and evidence.has_node_role():
        return Membership(sources, False)
    raise Undecided(evidence.doubt)


class _Evidence:
    def __init__(self, fleet: Fleet) -> None:
        self.fleet, self.stack = fleet, fleet.stack
        self.launches = list(fleet.launches)
        self.doubt = None if fleet.launches.is_complete else fleet.launches.doubt
        self.bootstrapped: list[str] = []
        self.joins_eks = False
        for launch in self.launches:
            try:
                self.bootstrapped += launch.bootstrap.cluster_names
                self.joins_eks = self.joins_eks or launch.bootstrap.joins_eks
            except Undecided as undecided:
                self.doubt = undecided.doubt
        templates = [template for _, template in known(self.launches, lambda launch: launch.template)]
        carriers = Tags(fleet.tags, *(template.stranded_tags for template in templates))
        self.tagged = carriers.cluster_names()
        if not self.joins_eks:
            # `shared` marks what merely lives beside a cluster, such as a bastion with the stack's common tags.
            values = known(self.tagged, lambda name: carriers.value(CLUSTER_TAG + name) or "")
            self.tagged = [name for name, value in values if value != "shared"]

    def _clusters(self, resources: Iterable[Resource]) -> Candidates[Cluster]:
        doubt = HIDDEN.doubt(f"which cluster {self.fleet.resource} joins")
        return Candidates.one_of([self.stack.view(Cluster, resource) for resource in resources], doubt)

    def in_view(self, names: Iterable[str]) -> Candidates[Cluster]:
        return self._clusters(
            match for name in names for match in self.stack.graph.find(kinds.CLUSTER, name, self.fleet.resource)
        )

    def _is_agreed(self) -> bool:
        return not set(self.bootstrapped).isdisjoint(self.tagged)

    def _may_be_agreed(self) -> bool:
        """The user data and a tag name the same cluster, or may do once the tags are known."""
        is_open = self.bootstrapped and not self.tagged and or_else(lambda: self.fleet.props.is_pending("tags"), False)
        reason = f"the tags of {self.fleet.resource} are not known yet, and may tie it to another cluster"
        return self._is_agreed() or bool(is_open and self.stack.caveat(Doubt(reason, PENDING.remedy, pending=True)))

    def _holds_endpoint(self, cluster: Cluster) -> bool:
        endpoint = cluster.endpoint
        return endpoint is not None and any_of(self.launches, lambda launch: launch.bootstrap.mentions(endpoint))

    def tagged_cluster(self) -> Candidates[Cluster]:
        # User data and a tag that agree on a cluster elsewhere outweigh a second tag for one in view.
        return Candidates() if self._is_agreed() and not self.mistaken_clusters() else self.in_view(self.tagged)

    def source_clusters(self) -> Candidates[Cluster]:
        """The clusters that the user data, or else the tags, were computed from."""
        edges = [edge for launch in self.launches for edge in launch.user_data_sources]
        if not any(edge.type == tokens.CLUSTER for edge in edges):
            edges = self.stack.graph.edges(self.fleet.resource, "tags")
        return self._clusters(edge for edge in edges if edge.type == tokens.CLUSTER and not edge.is_stub)

    def component_cluster(self) -> Candidates[Cluster]:
        component = self.fleet.inside(tokens.EKS_COMPONENT, *NODE_COMPONENTS)
        named_elsewhere = component and component.type in NODE_COMPONENTS and (self.bootstrapped or self.tagged)
        clusters = clusters_of(self.stack, component) if component and not named_elsewhere else []
        return self._clusters(clusters) or self.outside_cluster()

    def mistaken_clusters(self) -> Candidates[Cluster]:
        """Clusters beside the fleet that it calls by their Pulumi names."""
        names = self.bootstrapped or self.tagged
        meant = [cluster for name in names for cluster in Cluster.mistaken_for(self.stack, name)]
        return self._clusters(cluster.resource for cluster in meant if self._is_beside(cluster))

    def _is_beside(self, cluster: Cluster) -> bool:
        return or_else(lambda: not self.fleet.vpc.excludes(cluster.vpc), False) or self.fleet.depends_on(cluster)

    def outside_cluster(self) -> Candidates[Cluster]:
        # Built from a cluster's outputs, it is that cluster's node, and a name that differs is a mistake.
        sources = self.source_clusters()
        holds_endpoint = or_else(lambda: sources.any(self._holds_endpoint), False)
        if sources and (holds_endpoint or not self._may_be_agreed()):
            return sources
        names = list(dict.fromkeys(self.bootstrapped or self.tagged))
        if len(names) != 1:
            return Candidates.unknown(HIDDEN.doubt(f"which cluster {self.fleet.resource} joins"))
        found = self.stack.graph.lookup(kinds.CLUSTER, names[0], self.fleet.resource)
        return found.map(lambda resource: self.stack.view(Cluster, resource))

    def has_node_role(self) -> bool:
        return or_else(
            lambda: any_of(self.launches, lambda launch: launch.role.any(lambda role: role.is_for_nodes)), False
        )
