"""Auto Mode's node classes, which select subnets and security groups as Karpenter's do."""

from __future__ import annotations

from ...graph import Candidates
from ..core.entity import flag
from .cluster import Cluster
from .kubernetes import NodeClass, cluster_of


class AutoNodeClass(NodeClass):
    """A `NodeClass` of EKS Auto Mode."""

    label = "NodeClass"
    TYPES = ("kubernetes:eks.amazonaws.com/v1:NodeClass",)
    launcher = "Auto Mode"
    gives_public_ip = flag("spec.advancedNetworking.associatePublicIPAddress")


def karpenter_classes(cluster: Cluster) -> Candidates[NodeClass]:

    return cluster.stack.attached(NodeClass, cluster_of, cluster.resource)
