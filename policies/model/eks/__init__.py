"""Clusters, the fleets that may be their nodes, and the Kubernetes objects that run on them.

A cluster knows its nodes and a node its cluster. So a module names a class from a later one as `eks.Fleet`, which is
looked up on first use.
"""

from .access import Access, AccessEntry, AuthMap
from .addon import Addon, PodIdentity
from .cluster import Cluster, FargateProfile
from .component import EksComponent
from .fleet import Fleet, NodePool
from .instance import Instance
from .kubernetes import KubernetesObject, NodeClass, Workload, Workloads
from .launch import Launch
from .managed_group import ManagedGroup
from .scaling_group import ScalingGroup, ScalingTag
from .version import Version

__all__ = [
    "Access",
    "AccessEntry",
    "Addon",
    "AuthMap",
    "Cluster",
    "EksComponent",
    "FargateProfile",
    "Fleet",
    "Instance",
    "KubernetesObject",
    "Launch",
    "ManagedGroup",
    "NodeClass",
    "NodePool",
    "PodIdentity",
    "ScalingGroup",
    "ScalingTag",
    "Version",
    "Workload",
    "Workloads",
]
