"""The network plug-in of a cluster's pods: the VPC CNI and its settings, or another one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...graph import HIDDEN, Undecided, like, or_else, passing
from ..core.entity import Entity, once
from .addon import Addon
from .cluster import Cluster
from .kubernetes import OTHER_CNIS, Workload, Workloads, cluster_of

PREFIX_DELEGATION = "ENABLE_PREFIX_DELEGATION"
CUSTOM_NETWORKING = "AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"
WARM_IP_TARGET = "WARM_IP_TARGET"

_ON_TOP_OF_THE_VPC_CNI = ("chainingmode=aws-cni", "cni.type=amazonvpc", "trafficencapmode=networkpolicyonly")
_TRUE = ("true", "t", "1")
"""As Go reads a boolean."""
_PULUMI_EKS_2_ARGUMENTS = {
    PREFIX_DELEGATION: ("enablePrefixDelegation",),
    CUSTOM_NETWORKING: ("cniCustomNetworkCfg", "customNetworkConfig"),
    WARM_IP_TARGET: ("warmIpTarget",),
}


class Variable(NamedTuple):
    """An environment variable of the VPC CNI, with the resource and the property that set it."""

    holder: Entity
    path: str
    value: str

    @property
    def is_on(self) -> bool:
        return self.value.lower() in _TRUE


class _VpcCniResource(Workload):
    """How pulumi-eks 2 installs the VPC CNI."""

    label = "VPC CNI"
    TYPES = ("eks:index:VpcCni",)


class Cni:
    """What gives a cluster's pods their addresses, as far as the stacks in view show it."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._workloads = cluster, Workloads.of(cluster.stack)

    @staticmethod
    def of(cluster: Cluster) -> Cni:
        return cluster.stack.remembered(Cni, cluster)

    @once
    def replacement(self) -> Workload | None:
        """The chart or DaemonSet of another CNI. Cilium or Calico that only enforces network policy is not one."""
        others = [it for product in OTHER_CNIS for it in self._workloads.running_in(self._cluster, product)]
        is_chained = any(phrase in other.text for other in others for phrase in _ON_TOP_OF_THE_VPC_CNI)
        return others[0] if others and not is_chained else None

    @property
    def is_vpc_cni(self) -> bool:
        """No chart, DaemonSet or command in view installs another CNI."""
        return self.replacement is None and not any(map(self._workloads.command_with, OTHER_CNIS))

    @once
    def addons(self) -> list[Addon]:
        """The `vpc-cni` add-ons that may be this cluster's."""
        return [addon for addon in self._cluster.addons if addon.is_named("vpc-cni")]

    @once
    def workloads(self) -> list[Workload]:
        """The VPC CNI's chart, and the `aws-node` DaemonSet or a patch of it."""
        charts = self._workloads.running_in(self._cluster, "aws-vpc-cni")
        named = self._workloads.running_in(self._cluster, "aws-node")
        daemon_sets = [it for it in named if or_else(lambda: it.name, None) == "aws-node"]  # noqa: B023
        legacy = self._cluster.stack.attached(_VpcCniResource, cluster_of, self._cluster.resource)
        return list(dict.fromkeys([*daemon_sets, *charts, *legacy.sure]))

    @property
    def has_prefix_delegation(self) -> bool:
        return self._is_on(PREFIX_DELEGATION)

    @property
    def has_custom_networking(self) -> bool:
        """Pods take their addresses from other subnets than their node's."""
        return self._is_on(CUSTOM_NETWORKING)

    @property
    def has_warm_ip_target(self) -> bool:
        """A node holds a set number of spare addresses, in place of a whole spare interface."""
        variable = self.variable(WARM_IP_TARGET)
        return variable is not None and variable.value != "0"

    def _is_on(self, name: str) -> bool:
        variable = self.variable(name)
        return variable is not None and variable.is_on

    def variable(self, name: str) -> Variable | None:
        """None where nothing in view sets it. A DaemonSet patch is applied last, so it wins over the add-on."""
        cluster = self._cluster
        if command := self._workloads.command_with(name):
            raise Undecided(HIDDEN.doubt(f"what {command} sets {name} to"))
        if found := passing(self._readers(name), lambda read: read()):
            return next(iter(found.values()))
        if cluster.props.doubt and not self.addons and not self.workloads:
            raise Undecided(cluster.props.doubt)
        return None

    def _readers(self, name: str) -> Iterator[Callable[[], Variable | None]]:
        yield from (partial(_from_workload, workload, name) for workload in self.workloads)
        yield from (partial(self._from_addon, addon, name) for addon in self.addons)

    def _from_addon(self, addon: Addon, name: str) -> Variable | None:
        value = addon.setting("env", name)
        if value is None or not addon.cluster.includes(self._cluster):
            return None
        return Variable(addon, "configurationValues", value if isinstance(value, str) else like(value, str(value)))


def _from_workload(workload: Workload, name: str) -> Variable | None:
    if isinstance(workload, _VpcCniResource):
        settings = ((key, value) for key in _PULUMI_EKS_2_ARGUMENTS[name] for value in workload.values_at(key))
        return next((Variable(workload, key, value) for key, value in settings), None)
    if workload.is_chart:
        path, value = f"values.env.{name}", workload.chart_value("env", name)
    else:
        path, value = "spec.template.spec.containers", workload.environment_variable(name)
    return Variable(workload, path, value) if value else None
