"""The ports on which the control plane calls the nodes: the kubelet's, and those of controllers with a webhook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...graph import known, or_else
from ..eks.cluster import Cluster
from ..eks.kubernetes import Workload, Workloads

_METRICS_SERVER_PORT = 10251


class Listener(NamedTuple):
    """A TCP port on the nodes, and what goes wrong when the control plane cannot reach it."""

    port: int
    failure: str


class _Chart(NamedTuple):
    product: str
    port: int
    port_value: tuple[str, ...] = ()
    switch_value: tuple[str, ...] = ()


_CHARTS = (
    _Chart("aws-load-balancer-controller", 9443, ("webhookBindPort",)),
    _Chart("karpenter", 8443, ("webhook", "port"), ("webhook", "enabled")),
    _Chart(
        "ingress-nginx",
        8443,
        ("controller", "admissionWebhooks", "port"),
        ("controller", "admissionWebhooks", "enabled"),
    ),
    _Chart("istiod", 15017),
)


def listeners_in(cluster: Cluster) -> Iterator[Listener]:
    yield Listener(10250, "kubectl logs and exec fail")
    if any(addon.is_named("metrics-server") for addon in cluster.addons.sure):
        yield Listener(_METRICS_SERVER_PORT, "kubectl top and pod autoscaling get no metrics")
    for chart in _CHARTS:
        installs = Workloads.of(cluster.stack).running_in(cluster, chart.product)
        for _, port in known(installs, lambda install: _webhook_port(chart, install, cluster)):  # noqa: B023
            yield Listener(port, f"calls to the webhook of {chart.product} time out")


def _webhook_port(chart: _Chart, install: Workload, cluster: Cluster) -> int | None:
    if not install.is_chart or not install.cluster.includes(cluster):
        return None
    if chart.product == "karpenter" and not _karpenter_has_webhook(install):
        return None
    if chart.switch_value and install.chart_value(*chart.switch_value) == "false":
        return None
    chosen = install.chart_value(*chart.port_value) if chart.port_value else None
    if chosen is None:
        return chart.port
    # A secret port could not be named in a message.
    return int(chosen) if f"{chosen}".isdecimal() and len(chosen) <= len("65535") else None


def _karpenter_has_webhook(install: Workload) -> bool:
    """Version 1.1 removed its webhooks, and the chart of its CRDs never had one."""
    version = or_else(lambda: install.props.text("version"), None)
    is_new = version is not None and not version.removeprefix("v").startswith(("0.", "1.0."))
    return not is_new and "karpenter-crd" not in install.product_names
