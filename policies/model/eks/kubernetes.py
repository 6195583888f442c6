"""Kubernetes objects in the stack, as far as they show which controllers run and how they are set."""

from __future__ import annotations

from collections import defaultdict
from fnmatch import fnmatchcase
from typing import ClassVar

from ...graph import HIDDEN, Candidates, Doubt, Props, Resource, Undecided, any_of, known
from ..core import tokens
from ..core.entity import Entity, flag, once, text
from ..core.stack import Stack
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from .cluster import Cluster

_SETTING_HOLDERS = ("chart", "name", "values", "metadata", "spec")
_PATCHES = ("kubernetes:apps/v1:DaemonSetPatch", "kubernetes:apps/v1:DeploymentPatch")


class KubernetesObject(Entity):
    """A resource of the Kubernetes provider."""

    name = text("metadata.name")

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
    """A Helm chart, a Deployment, a DaemonSet, a Service or an Ingress, read as a flat list of settings."""

    label = "Kubernetes object"
    TYPES: ClassVar[tuple[str, ...]] = (
        *tokens.CHARTS,
        *tokens.CONTROLLERS,
        *_PATCHES,
        tokens.SERVICE,
        tokens.INGRESS,
        *tokens.INGRESS_CLASS_PARAMS,
    )

    def __str__(self) -> str:
        kind = "chart" if self.is_chart else self.resource.type.rpartition(":")[2]
        return kind + self.title.removeprefix(self.label)

    @property
    def is_chart(self) -> bool:
        return self.resource.type in tokens.CHARTS

    def chart_value(self, *path: str) -> str | None:
        """One of a chart's `values`. Undecided where it may come from a file, or the engine does not show them."""
        holder = self.props.block("values").at(path)
        if holder.may_be_set(path[-1]):
            return next((value for _, value in holder.settings(path[-1])), None) or holder.text(path[-1])
        if self.props.may_be_set("valueYamlFiles") or not self.props.declares("chart"):
            raise Undecided(HIDDEN.doubt(f"{'.'.join(path)} in the values of {self.resource}"))
        return None

    def environment_variable(self, name: str) -> str | None:
        """Its value in one of the containers of a Deployment or a DaemonSet."""
        containers = self.props.block("spec").block("template").block("spec").blocks("containers")
        variables = (variable for container in containers for variable in container.blocks("env"))
        return next((it.text("value") for it in variables if it.text("name") == name), None)

    def values_at(self, key: str) -> list[str]:
        """Every value under one of its properties."""
        values = [value for _, value in self.props.settings(key)]
        if None in values:
            raise Undecided(self.props.doubt_about(key, HIDDEN))
        return [value for value in values if value]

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

    def running_in(self, cluster: Cluster, product: str) -> list[Workload]:
        """The installs of a product that may be in this cluster."""
        by_cluster = self.stack.remembered(self._by_cluster, product)
        return [*by_cluster.get(cluster, ()), *by_cluster.get(None, ())]

    def _by_cluster(self, product: str) -> dict[Cluster | None, list[Workload]]:
        """Those whose cluster is out of view come under None."""
        grouped: dict[Cluster | None, list[Workload]] = defaultdict(list)
        for workload in self.running(product):
            for cluster in tuple(workload.cluster) or (None,):
                grouped[cluster].append(workload)
        return grouped

    def command_with(self, phrase: str) -> Resource | None:
        """A command that holds the phrase, such as `kubectl set env` or `helm install`."""
        return self.stack.remembered(self._command_with, phrase)

    def _command_with(self, phrase: str) -> Resource | None:
        scripts = known(self.stack.graph.of_type(tokens.COMMAND), lambda command: command.inputs.text("create"))
        return next((command for command, script in scripts if phrase in script), None)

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
