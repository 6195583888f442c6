"""The Services and Ingresses that ask for an AWS load balancer, and the controller that answers each."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple, TypeVar

from ...graph import HIDDEN, Props, Undecided, known, or_else
from ..core import tokens
from ..core.entity import once
from ..core.stack import Stack
from ..core.tags import INTERNAL_ROLE, PUBLIC_ROLE
from ..network.vpc import Vpc
from .cluster import Cluster
from .kubernetes import KubernetesObject, Workload, Workloads

E = TypeVar("E", bound=KubernetesObject)

CONTROLLER = "aws-load-balancer-controller"
_FIRST_TO_READ_ROUTES = (2, 12, 1)
_AUTO_MODE_CLASSES = ("eks.amazonaws.com/alb", "eks.amazonaws.com/nlb")
_CONTROLLER_CLASSES = ("ingress.k8s.aws/alb", "service.k8s.aws/nlb")
_FOR_SERVICES, _FOR_INGRESSES = "service.beta.kubernetes.io/aws-load-balancer-", "alb.ingress.kubernetes.io/"


class Controller(NamedTuple):
    """What makes a load balancer."""

    name: str
    needs_role_tags: bool
    """It is known to find subnets by their role tags alone, and never by their routes."""


_AUTO_MODE = Controller("Auto Mode", True)
_SOME_CONTROLLER = Controller("The Load Balancer Controller", False)


class _IngressClass(KubernetesObject):
    TYPES = ("kubernetes:networking.k8s.io/v1:IngressClass",)

    @property
    def is_default(self) -> bool:
        return bool(self.annotations.flag("ingressclass.kubernetes.io/is-default-class"))

    @property
    def parameters(self) -> Props | None:
        """The `spec` of its IngressClassParams."""
        reference = self.props.block("spec").block("parameters")
        if not reference.may_be_set("name"):
            return None
        return _named(self, _ClassParameters, reference, "name").props.block("spec")


class _ClassParameters(KubernetesObject):
    TYPES = tokens.INGRESS_CLASS_PARAMS


def _by_name(stack: Stack, cls: type[E]) -> dict[str, list[E]]:
    grouped = defaultdict(list)
    for item, name in known(stack.all(cls), lambda it: it.name):
        grouped[name].append(item)
    return grouped


def _named(referrer: KubernetesObject, cls: type[E], holder: Props, key: str) -> E:
    """The one object of the referrer's cluster that a name refers to, by its edges while the name is unknown."""
    stack = referrer.stack
    if holder.is_pending(key):
        edges = stack.graph.edges(referrer.resource, holder.root)
        found = [stack.view(cls, edge) for edge in edges if edge.type in cls.TYPES]
    else:
        found = stack.remembered(_by_name, stack, cls).get(holder.text(key) or "", [])
    found = [it for it in found if not it.cluster.excludes(referrer.cluster)]
    if len(found) != 1:
        raise Undecided(HIDDEN.doubt(f"what {holder.path}{key} of {referrer.resource} refers to"))
    return found[0]


def _default_classes(stack: Stack) -> dict[Cluster, _IngressClass]:
    defaults = known(stack.all(_IngressClass), lambda it: it.cluster.one() if it.is_default else None)
    return {cluster: ingress_class for ingress_class, cluster in defaults}


class LoadBalancerRequest(KubernetesObject):
    """A Service or an Ingress."""

    TYPES = (tokens.SERVICE, tokens.INGRESS)

    def __str__(self) -> str:
        return str(self.stack.view(Workload, self.resource))

    @property
    def _is_ingress(self) -> bool:
        return self.resource.type == tokens.INGRESS

    def _annotation(self, name: str) -> str:
        return (_FOR_INGRESSES if self._is_ingress else _FOR_SERVICES) + name

    @once
    def _class_name(self) -> tuple[Props, str] | None:
        places = ((self.props.block("spec"), "ingressClassName"), (self.annotations, "kubernetes.io/ingress.class"))
        return next(((holder, key) for holder, key in places if holder.may_be_set(key)), None)

    @once
    def _class(self) -> _IngressClass | None:
        """None where it is out of view, as the one that the controller's chart makes is."""
        if not self._is_ingress:
            return None
        if place := self._class_name:
            return or_else(lambda: _named(self, _IngressClass, *place), None)
        return self.stack.shared(_default_classes).get(self.cluster.one())

    @once
    def controller(self) -> Controller | None:
        """None where it gets no load balancer, or gets one from the built-in controller, which needs no tags."""
        spec = self.props.block("spec")
        if self._is_ingress:
            if self._class:
                return self._controller_for(self._class.props.block("spec").text("controller"))
            place = self._class_name
            return self._installed if place and place[0].text(place[1]) == "alb" else None
        if spec.text("type") != "LoadBalancer":
            return None
        if name := spec.text("loadBalancerClass"):
            return self._controller_for(name)
        if self.cluster.one().is_auto_mode and not self._install:
            return _AUTO_MODE
        if self.annotations.text(self._annotation("type")) in ("external", "nlb-ip"):
            return self._installed
        # The controller's webhook claims other Services, but only those that are created after it.
        return _SOME_CONTROLLER if self._install else None

    def _controller_for(self, class_name: str | None) -> Controller | None:
        if class_name in _AUTO_MODE_CLASSES:
            return _AUTO_MODE
        return self._installed if class_name in _CONTROLLER_CLASSES else None

    @property
    def _install(self) -> Workload | None:
        return Workloads.of(self.stack).install_of(self.cluster.one(), CONTROLLER)

    @property
    def _installed(self) -> Controller:
        install = self._install
        version = or_else(lambda: _version_of(install), None) if install else None
        if install is None or version is None or version >= _FIRST_TO_READ_ROUTES:
            return _SOME_CONTROLLER
        if any(setting in install.text for setting in ("ingressclassparams.spec", "balancerscheme", "balancer-scheme")):
            return _SOME_CONTROLLER  # it may be given subnets or another default scheme
        return Controller(f"The Load Balancer Controller of {install}, which is older than 2.12.1,", True)

    @property
    def role(self) -> str | None:
        """The role tag by which its subnets are found. None where it names them."""
        annotations, parameters = self.annotations, self._class.parameters if self._class else None
        if annotations.may_be_set(self._annotation("subnets")) or (parameters and parameters.may_be_set("subnets")):
            return None
        scheme = (parameters and parameters.text("scheme")) or annotations.text(self._annotation("scheme"))
        is_grouped = annotations.may_be_set(self._annotation("group.name")) or (
            parameters and parameters.may_be_set("group")
        )
        if is_grouped and (not scheme or Workloads.of(self.stack).name_their_subnets):
            raise Undecided(HIDDEN.doubt(f"what the other Ingresses in the group of {self.resource} set"))
        if not scheme and annotations.text(self._annotation("internal")) == "false":
            return PUBLIC_ROLE
        return PUBLIC_ROLE if scheme == "internet-facing" else INTERNAL_ROLE


def _version_of(install: Workload) -> tuple[int, ...] | None:
    """Chart 1.x installs controller 2.x, and later charts share their controller's number."""
    tag = install.chart_value("image", "tag") if install.is_chart else install.images[0].rpartition(":")[2]
    match = re.fullmatch(r"v?(\d{1,3})\.(\d{1,3})\.(\d{1,3})", tag or install.props.text("version") or "")
    if not match:
        return None
    major, minor, patch = map(int, match.groups())
    return (2, minor, patch) if major == 1 and not tag else (major, minor, patch)


def may_be_tagged_later(vpc: Vpc) -> bool:
    """awsx gives its subnet ids as one list, so programs tag them inside `apply()`, which a first preview skips."""
    return vpc.inside(tokens.AWSX_VPC) is not None or bool(Workloads.of(vpc.stack).command_with("create-tags"))
