"""The two ways in which pods get an IAM role: Pod Identity associations, and IRSA."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self

from ...graph import Candidates, Props, known, or_else
from ..core import tokens
from ..core.entity import Entity, once, refers
from ..core.stack import Stack
from ..identity.iam import Role
from .addon import Addon
from .cluster import Cluster
from .kubernetes import KubernetesObject, Workload, Workloads

SERVICE_ACCOUNTS = {
    "vpc-cni": "aws-node",
    "aws-ebs-csi-driver": "ebs-csi-controller-sa",
    "aws-efs-csi-driver": "efs-csi-controller-sa",
}
"""The service account that calls AWS for each add-on. All three are in kube-system by default."""
_ANNOTATION = "eks.amazonaws.com/role-arn"
_SERVICE_ACCOUNT_TYPES = ("kubernetes:core/v1:ServiceAccount", "kubernetes:core/v1:ServiceAccountPatch")


class PodRole(Entity):
    """Something that gives the pods of one service account a role."""

    addon: Addon | None = None
    """The add-on that declares it, if one does."""

    @property
    def cluster(self) -> Candidates[Cluster]:
        raise NotImplementedError

    @property
    def role(self) -> Candidates[Role]:
        raise NotImplementedError

    @property
    def account_name(self) -> str | None:
        """None where an add-on or a chart chooses it."""
        raise NotImplementedError

    @property
    def namespace(self) -> str | None:
        """None where an add-on or a provider chooses it."""
        addon = self.addon
        if addon is None:
            return None
        default = "kube-system" if addon.name in SERVICE_ACCOUNTS else None
        return addon.props.block("namespaceConfig").text("namespace") or default

    @property
    def service_account(self) -> str | None:
        """`namespace:name`, where the program shows both."""
        namespace, name = self.namespace, self.account_name
        return namespace + ":" + name if namespace and name else None

    @classmethod
    def of(cls, cluster: Cluster) -> Candidates[Self]:
        return cluster.stack.attached(cls, _cluster_of, cluster.resource)

    @staticmethod
    def for_addon(cluster: Cluster, addon_name: str) -> list[PodRole]:
        """Whatever may give a role to the service account of this add-on, or of its chart."""
        name = SERVICE_ACCOUNTS[addon_name]

        def may_be_for_it(binding: PodRole) -> bool:
            if binding.addon:
                return binding.addon.name == addon_name
            if binding.account_name is None and isinstance(binding, WebIdentity) and binding.chart:
                return addon_name in binding.chart.product_names
            return binding.account_name == name

        bindings: list[PodRole] = [*Association.of(cluster).at_most(), *WebIdentity.of(cluster).at_most()]
        return [binding for binding in bindings if or_else(lambda: may_be_for_it(binding), True)]  # noqa: B023


def _cluster_of(binding: PodRole) -> Candidates[Cluster]:
    return binding.cluster


class Association(PodRole):
    """An `eks.PodIdentityAssociation`, or an entry of an add-on's `podIdentityAssociations`."""

    label = "Pod Identity association"
    TYPES = (tokens.POD_IDENTITY,)

    @classmethod
    def find(cls, stack: Stack) -> Iterator[Self]:
        yield from super().find(stack)
        for addon in stack.all(Addon):
            for entry in addon.inline(cls, addon.props, "podIdentityAssociations"):
                entry.addon = addon
                yield entry

    def __str__(self) -> str:
        return f"the {self.label} of {self.addon}" if self.addon else self.title

    @property
    def identity(self) -> str:
        return f"podIdentityAssociations[{or_else(lambda: self.account_name, '')}]" if self.addon else ""

    @refers
    def cluster(self) -> Candidates[Cluster]:
        return self.addon.cluster if self.addon else self.refer(Cluster, self.props, "clusterName")

    @refers
    def role(self) -> Candidates[Role]:
        return self.refer(Role, self.props, "roleArn")

    @property
    def account_name(self) -> str | None:
        return self.props.text("serviceAccount")

    @property
    def namespace(self) -> str | None:
        return super().namespace if self.addon else self.props.text("namespace")

    @property
    def has_session_tags(self) -> bool:
        return self.addon is not None or not self.props.flag("disableSessionTags")

    @property
    def has_session_policy(self) -> bool:
        return self.addon is None and self.props.is_set("policy")

    @property
    def has_fallback(self) -> bool:
        """Its add-on also has a role through IRSA, which it uses where the agent does not run."""
        return self.addon is not None and self.addon.props.may_be_set("serviceAccountRoleArn")

    @property
    def rivals(self) -> list[Association]:
        """The associations for the same cluster and service account, this one among them."""
        return self.stack.shared(_by_service_account).get(_key(self), [self])


def _key(association: Association) -> tuple[Cluster, str] | None:
    account = association.service_account
    return (association.cluster.one(), account) if account else None


def _by_service_account(stack: Stack) -> dict[object, list[Association]]:
    grouped: dict[object, list[Association]] = defaultdict(list)
    for association, key in known(stack.all(Association), _key):
        grouped[key].append(association)
    return grouped


class WebIdentity(PodRole):
    """A role given through IRSA: an add-on's `serviceAccountRoleArn`, or the annotation on a service account."""

    TYPES: ClassVar[tuple[str, ...]] = _SERVICE_ACCOUNT_TYPES
    label = "service account"
    chart: Workload | None = None
    """The chart whose values hold the annotation, if one does."""

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Any]:
        found = [cls(stack, it, it.inputs.block("metadata")) for it in stack.graph.of_type(*_SERVICE_ACCOUNT_TYPES)]
        for addon in stack.all(Addon):
            found.append(cls(stack, addon.resource))
            found[-1].addon = found[-1].holder = addon
        for chart in (workload for workload in stack.all(Workload) if workload.is_chart):
            values = chart.props.block("values")
            for slot, holder in enumerate((values, values.block("controller"))):
                found.append(cls(stack, chart.resource, holder.block("serviceAccount"), str(slot)))
                found[-1].chart = found[-1].holder = chart
        return [it for it in found if or_else(lambda: it._role_holder.may_be_set(it._role_key), False)]  # noqa: B023

    def __str__(self) -> str:
        return str(self.holder) if self.holder else self.title

    @property
    def _role_holder(self) -> Props:
        return self.props if self.addon else self.props.block("annotations")

    @property
    def _role_key(self) -> str:
        return "serviceAccountRoleArn" if self.addon else _ANNOTATION

    @property
    def path(self) -> str:
        """The property that names the role."""
        return self._role_key if self.addon else self._role_holder.path.removesuffix(".")

    @property
    def cluster(self) -> Candidates[Cluster]:
        return (self.addon or self.stack.view(KubernetesObject, self.resource)).cluster

    @once
    def role(self) -> Candidates[Role]:
        return self.refer(Role, self._role_holder, self._role_key)

    @property
    def account_name(self) -> str | None:
        return SERVICE_ACCOUNTS.get(self.addon.name or "") if self.addon else self.props.text("name")

    @property
    def namespace(self) -> str | None:
        if self.addon:
            return super().namespace
        return self.chart.namespace if self.chart else self.props.text("namespace")

    @property
    def is_only_a_fallback(self) -> bool:
        """Its add-on prefers a Pod Identity association."""
        return self.addon is not None and self.addon.props.may_be_set("podIdentityAssociations")


def has_oidc_provider(stack: Stack) -> bool:
    """Something in view declares an IAM OIDC provider, or may do so by a command."""
    graph = stack.graph
    makers = (tokens.OIDC_PROVIDER, "aws-native:iam:OidcProvider", tokens.CLOUD_CONTROL)
    return bool(graph.of_type(*makers) or Workloads.of(stack).command_with("oidc"))
