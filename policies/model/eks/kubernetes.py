"""Kubernetes objects in the stack, as far as they show which controllers run and how they are set."""

from __future__ import annotations

from collections import defaultdict
from fnmatch import fnmatchcase

from ...graph import HIDDEN, Candidates, Doubt, Props, Resource, Undecided, any_of, known
from ..core import tokens
from ..core.entity import Entity, flag, once
from ..core.stack import Stack
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from .cluster import Cluster

_SETTING_HOLDERS = ("chart", "name", "values", "metadata", "spec")


class KubernetesObject(Entity):
    @once
    def cluster(self) -> Candidates[Cluster]:
        """The cluster that its provider was computed from, or else any in its stack."""
        graph, provider = self.stack.graph, self.resource.provider
        made = graph.beside(self.resource, provider.urn) if provider else None
        sources = graph.edges(made, "kubeconfig") if made else []
        if component := self.inside(tokens.EKS_COMPONENT):
            sources = [*sources, *graph.descendants(component)]
        clusters = [source for source in sources if source.type == tokens.CLUSTER and not source.is_stub]
        clusters = clusters or self.stack.shared(_clusters_by_origin).get(self.resource.origin, [])
        doubt = HIDDEN.doubt(f"which cluster {self.resource} is in")
        return Candidates.one_of([self.stack.view(Cluster, it) for it in clusters], doubt, complete=bool(clusters))


def _clusters_by_origin(stack: Stack) -> dict[str, list[Resource]]:
    grouped = defaultdict(list)
    for cluster in stack.graph.of_type(tokens.CLUSTER):
        grouped[cluster.origin].append(cluster)
    return grouped


class Workload(KubernetesObject):
    """A chart or an object, read as a flat list of settings."""

    label = "Kubernetes object"
    TYPES = (*tokens.CHARTS, *tokens.CONTROLLERS, tokens.SERVICE, tokens.INGRESS, *tokens.INGRESS_CLASS_PARAMS)

    @once
    def settings(self) -> list[tuple[str, str | None]]:
        keys = known(_SETTING_HOLDERS, lambda key: list(self.props.settings(key)))
        return [(f"{key}." + path, value) for key, settings in keys for path, value in settings]

    @once
    def text(self) -> str:
        """For searching only: it may hold secrets."""
        return "\n".join(
            [self.resource.name, *("=".join((path, value or "")) for path, value in self.settings)]
        ).lower()

    @once
    def product_names(self) -> str:
        """Its names, its chart and its images. For searching only."""
        names = (
            value
            for path, value in self.settings
            if value and path.endswith(("chart.", "name.", "metadata.name", ".image"))
        )
        return "\n".join([self.resource.name, *names]).lower()

    def values_of(self, suffix: str) -> list[str]:
        values = [value for path, value in self.settings if path.endswith(suffix)]
        if None in values:
            raise Undecided(HIDDEN.doubt(f"{suffix} of {self.resource}"))
        return [value for value in values if value]


class Workloads:
    """What the Kubernetes objects in view show."""

    def __init__(self, stack: Stack) -> None:
        self.stack, self._all = stack, stack.all(Workload)

    @staticmethod
    def of(stack: Stack) -> Workloads:
        return stack.shared(Workloads)

    def running(self, product: str) -> list[Workload]:
        return self.stack.remembered(self._running, product)

    def _running(self, product: str) -> list[Workload]:
        return [workload for workload in self._all if product in workload.product_names]

    def mention(self, *phrases: str) -> bool:
        """Some setting, written as `path=value` in lower case, holds one of the phrases."""
        return self.stack.remembered(self._mention, phrases)

    def _mention(self, phrases: tuple[str, ...]) -> bool:
        return any(phrase in workload.text for workload in self._all for phrase in phrases)

    @once
    def _ingresses(self) -> bool:
        return bool(self.stack.graph.of_type(tokens.INGRESS))

    @property
    def name_their_subnets(self) -> bool:
        return self.mention("aws-load-balancer-subnets", "alb.ingress.kubernetes.io/subnets", "spec.subnets.")

    @property
    def need_no_load_balancer(self) -> bool:
        """The stack holds the cluster's Services, and none of them, nor anything else, asks for one."""
        graph = self.stack.graph
        if not graph.of_type(tokens.SERVICE) or graph.of_type(*tokens.CHARTS) or self._ingresses:
            return False
        return not self.mention("loadbalancer", "load-balancer")

    @property
    def use_only_network_load_balancers(self) -> bool:
        return not self._ingresses and self.mention("aws-load-balancer-type=", "aws-load-balancer-nlb-", "/nlb")

    @property
    def bring_another_cni(self) -> bool:
        return any(self.running(product) for product in ("cilium", "calico", "tigera", "flannel", "antrea", "weave"))

    @once
    def have_karpenter(self) -> bool:
        return bool(self.running("karpenter") or self.stack.all(NodeClass))

    @once
    def names_autoscaler(self) -> bool:
        """A role or a policy is named for the Cluster Autoscaler, which is then installed some other way."""
        names = (
            resource.name.lower()
            for resource in self.stack.graph.of_type(tokens.ROLE, tokens.POLICY, tokens.ROLE_POLICY)
        )
        return any("autoscaler" in name for name in names)


class NodeClass(KubernetesObject):
    label = "EC2NodeClass"
    TYPES = tokens.NODE_CLASSES
    gives_public_ip = flag("spec.associatePublicIPAddress")

    def has_selector(self, key: str) -> bool:
        return self.props.block("spec").is_set(key)

    def matches(self, key: str, candidate: Subnet | SecurityGroup) -> bool:
        return any_of(self.props.block("spec").blocks(key), lambda term: _matches(term, candidate))

    def selects_by_id(self, key: str) -> bool:
        return any(term.may_be_set("id") for term in self.props.block("spec").blocks(key))


def _matches(term: Props, candidate: Subnet | SecurityGroup) -> bool:
    if term.may_be_set("id"):
        return term.text("id") == candidate.resource.settled("id")
    if (name := term.text("name")) and not (
        isinstance(candidate, SecurityGroup) and fnmatchcase(candidate.name or "", name)
    ):
        return False
    return all(_has_tag(candidate, key, wanted) for key, wanted in term.entries("tags").items())


def _has_tag(candidate: Subnet | SecurityGroup, key: str, wanted: str | Doubt) -> bool:
    if not candidate.tags.has(key):
        return False
    if isinstance(wanted, Doubt):
        raise Undecided(wanted)
    return wanted == "*" or fnmatchcase(candidate.tags.value(key) or "", wanted)
