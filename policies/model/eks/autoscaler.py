"""How an install of the Cluster Autoscaler finds its groups."""

from __future__ import annotations

import re

from ...graph import like
from .cluster import Cluster
from .kubernetes import Workload

TAG_PREFIX = "k8s.io/cluster-autoscaler/"
ENABLED_TAG = f"{TAG_PREFIX}enabled"
_DISCOVERY = re.compile(r"asg:tag=(\S+)")


def discovery_keys(install: Workload, cluster: Cluster) -> list[str]:
    """The tag keys that a group must have. None at all where the install lists its groups by name."""
    if "--nodes" in install.text or "autoscalinggroups" in install.text:
        return []
    tags = install.values_of("autoDiscovery.tags")
    for argument in (*install.values_of(".command"), *install.values_of(".args"), *install.values_of("auto-discovery")):
        if match := _DISCOVERY.search(argument):
            tags += (like(argument, tag) for tag in match[1].split(","))
    if tags:
        return [like(tag, tag.partition("=")[0]) for tag in tags if "{{" not in tag and "$" not in tag]
    [name, *_] = install.values_of("autoDiscovery.clusterName") or [cluster.name]
    return [ENABLED_TAG, TAG_PREFIX + name]
