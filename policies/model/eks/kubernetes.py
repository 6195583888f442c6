"""Kubernetes objects in the stack, as far as they show which controllers run and how they are set."""

from __future__ import annotations

from collections import defaultdict
from fnmatch import fnmatchcase
from typing import ClassVar

from ...graph import HIDDEN, Candidates, Doubt, Props, Resource, Undecided, any_of, known
from ..core import tokens
from ..core.entity import Entity, Link, flag, once, text
from ..core.stack import Stack
from ..identity.iam import InstanceProfile, Role
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from .cluster import Cluster

OTHER_CNIS = ("cilium", "calico", "tigera", "flannel", "antrea", "weave-net", "kube-router", "kube-ovn")
_SETTING_HOLDERS = ("chart", "name", "values", "metadata", "spec")
_PATCHES = ("kubernetes:apps/v1:DaemonSetPatch", "kubernetes:apps/v1:DeploymentPatch")


class KubernetesObject(Entity):
    """A resource of the Kubernetes provider."""

    label = "Kubernetes object"
    name = text("metadata.name")

    @property
    def annotations(self) -> Props:
        return self.props.block("metadata").block("annotations")

    @once
    def provider_clusters(self) -> list[Resource]:
        """The clusters that its provider's kubeconfig was computed from, or that of the component around it."""
        graph, provider = self.stack.graph, self.resource.provider
        made = graph.beside(self.resource, provider.urn) if provider else None
        sources = graph.edges(made, "kubeconfig") if made else []
        if component := self.inside(tokens.EKS_COMPONENT):
            sources = [*sources, *graph.descendants(component)]
        return [source for source in sources if source.type == tokens.CLUSTER and not source.is_stub]

    @once
    def cluster(self) -> Candidates[Cluster]:
        """The cluster of its provider, or else any in its stack."""
        clusters = self.provider_clusters or self.stack.shared(_clusters_by_origin).get(self.resource.origin, [])
        doubt = HIDDEN.doubt(f"which cluster {self.resource} is in")
        return Candidates.one_of([self.stack.view(Cluster, it) for it in clusters], doubt, complete=bool(clusters))


def cluster_of(item: KubernetesObject) -> Candidates[Cluster]:
    return item.cluster


def _clusters_by_origin(stack: Stack) -> dict[str, list[Resource]]:
    grouped = defaultdict(list)
    for cluster in stack.graph.of_type(tokens.CLUSTER):
        grouped[cluster.origin].append(cluster)
    return grouped


class Workload(KubernetesObject):
    """A Helm chart, a Deployment, a DaemonSet, a Service or an Ingress, read as a flat list of settings."""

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

    @property
    def namespace(self) -> str | None:
        return (self.props if self.is_chart else self.props.block("metadata")).text("namespace")

    @property
    def _containers(self) -> list[Props]:
        return self.props.block("spec").block("template").block("spec").blocks("containers")

    @property
    def images(self) -> list[str]:
        return [container.text("image") or "" for container in self._containers]

    def installs(self, product: str) -> bool:
        """It is the product's chart, or a Deployment of its image."""
        if self.is_chart:
            chart = (self.props.text("chart") or "").rpartition("/")[2]
            return chart.startswith(product) and "crd" not in chart
        return self.resource.type.endswith(":Deployment") and any(product in image for image in self.images)

    def sets(self, *phrases: str) -> bool:
        """One of its settings, written as `path=value` in lower case, holds one of the phrases."""
        if any(phrase in self.text for phrase in phrases):
            return True
        # These raise where a setting could be out of view.
        if self.is_chart:
            self.chart_value(phrases[0])
        else:
            for container in self._containers:
                container.is_set("args")
        return False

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
        variables = (variable for container in self._containers for variable in container.blocks("env"))
        return next((it.text("value") for it in variables if it.text("name") == name), None)

    def values_at(self, key: str) -> list[str]:
        """Every value under one of its properties."""
        values = [value for _, value in self.props.settings(key)]
        if None in values:
            raise Undecided(self.props.doubt_about(key, HIDDEN))
        return [value for value in values if value]

    @once
    def settings(self) -> list[tuple[str, str | None]]:
        """Each value by its dotted path, such as `values.image.tag`. An unknown one is None."""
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
        """The values of the settings whose path ends with the suffix."""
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
        """Those that have the product's name in their own name, their chart or their image."""
        return self.stack.remembered(self._running, product)

    def _running(self, product: str) -> list[Workload]:
        return [workload for workload in self._all if product in workload.product_names]

    def running_in(self, cluster: Cluster, product: str) -> list[Workload]:
        """The installs of a product that may be in this cluster."""
        by_cluster = self.stack.remembered(self._by_cluster, product)
        return [*by_cluster.get(cluster, ()), *by_cluster.get(None, ())]

    def install_of(self, cluster: Cluster, product: str) -> Workload | None:
        """The product's Deployment in this cluster, or else its chart."""
        return self.stack.remembered(self._install_of, cluster, product)

    def _install_of(self, cluster: Cluster, product: str) -> Workload | None:
        found = known(self.running_in(cluster, product), lambda it: it.installs(product) or None)
        return min((install for install, _ in found), key=lambda it: it.is_chart, default=None)

    def may_install(self, cluster: Cluster, *products: str) -> bool:
        """A chart, an object or a command names one of the products. Undecided beside manifests that are not shown."""
        if any(self.running_in(cluster, product) or self.command_with(product) for product in products):
            return True
        if self._unexpanded:
            raise Undecided(HIDDEN.doubt(f"what {self._unexpanded} installs"))
        return False

    @once
    def _unexpanded(self) -> Resource | None:
        """The provider reads manifests only once it can reach the cluster."""
        graph = self.stack.graph
        manifests = graph.of_type(*graph.types_from("kubernetes:yaml", "kubernetes:kustomize"))
        return next((it for it in manifests if not graph.descendants(it)), None)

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
    def _has_ingress(self) -> bool:
        return bool(self.stack.graph.of_type(tokens.INGRESS))

    @property
    def name_their_subnets(self) -> bool:
        """A Service, an Ingress or an IngressClassParams lists its load balancer's subnets."""
        return self.mention("aws-load-balancer-subnets", "alb.ingress.kubernetes.io/subnets", "spec.subnets.")

    @property
    def need_no_load_balancer(self) -> bool:
        """The stack holds the cluster's Services, and none of them, nor anything else, asks for one."""
        graph = self.stack.graph
        if not graph.of_type(tokens.SERVICE) or graph.of_type(*tokens.CHARTS) or self._has_ingress:
            return False
        return not self.mention("loadbalancer", "load-balancer")

    @property
    def use_only_network_load_balancers(self) -> bool:
        return not self._has_ingress and self.mention("aws-load-balancer-type=", "aws-load-balancer-nlb-", "/nlb")

    @property
    def bring_another_cni(self) -> bool:
        """In any cluster, even on top of the VPC CNI. `Cni` answers for one cluster."""
        return any(map(self.running, OTHER_CNIS))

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


def hides_metadata(options: Props, *, default_tokens: str | None = None, default_limit: int | None = None) -> bool:
    """Whether `metadataOptions` keep out pods. A pod is a second hop, and only IMDSv2's tokens have a hop limit."""
    if options.text("httpEndpoint") == "disabled":
        return True
    limit = options.number("httpPutResponseHopLimit") or default_limit
    http_tokens = options.text("httpTokens") or default_tokens
    if http_tokens == "optional" or (limit and limit > 1):
        return False
    if not limit or not http_tokens:
        raise Undecided(HIDDEN.doubt(f"the metadata options that AWS picks for {options.resource}"))
    return True


class NodeClass(KubernetesObject):
    """Karpenter's `EC2NodeClass`: the role, the subnets and the security groups of the nodes that it launches."""

    label = "EC2NodeClass"
    TYPES: ClassVar[tuple[str, ...]] = tokens.NODE_CLASSES
    launcher = "Karpenter"
    gives_public_ip = flag("spec.associatePublicIPAddress")
    _role = Link(Role, "spec.role")
    _profile = Link(InstanceProfile, "spec.instanceProfile")

    @property
    def role(self) -> Candidates[Role]:
        return self._role or self._profile.then(lambda profile: profile.role)

    @property
    def hides_metadata_from_pods(self) -> bool:
        """Karpenter 1.0 lowered the default hop limit from 2 to 1."""
        options = self.props.block("spec").block("metadataOptions")
        limit = 2 if "/v1beta1:" in self.resource.type else 1
        return hides_metadata(options, default_tokens="required", default_limit=limit)

    def has_selector(self, key: str) -> bool:
        return self.props.block("spec").is_set(key)

    def matches(self, key: str, candidate: Subnet | SecurityGroup) -> bool:
        """One of the terms under `key`, such as `subnetSelectorTerms`, selects the candidate."""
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
