"""Managed node groups."""

from __future__ import annotations

from ...graph import Candidates, or_else
from ..compute.image import Family, family_of_ami_type
from ..core import tokens
from ..core.entity import Link, number, text, texts
from ..identity.iam import Role
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from .cluster import Cluster
from .fleet import NodePool
from .membership import Membership
from .version import Version

_FIRST_AL2023_DEFAULT = (1, 30)


class ManagedGroup(NodePool):
    """An `aws.eks.NodeGroup`."""

    label = "managed node group"
    TYPES = (tokens.NODE_GROUP,)
    DEFAULT_INSTANCE_TYPE = "t3.medium"
    is_managed = True

    ami_type = text("amiType")
    capacity_type = text("capacityType")
    template_version = text("launchTemplate.version")
    _version = text("version")
    _desired = number("scalingConfig.desiredSize")
    _instance_types = texts("instanceTypes")
    _cluster = Link(Cluster, "clusterName")
    _listed_subnets = Link(Subnet, "subnetIds")
    _role = Link(Role, "nodeRoleArn")

    def _subnets(self) -> Candidates[Subnet]:
        return self._listed_subnets

    def _component_clusters(self) -> Candidates[Cluster]:
        return self._cluster

    def _membership(self) -> Membership:
        return Membership(self._cluster, True)

    @property
    def desired_size(self) -> int | None:
        return self._desired

    @property
    def has_no_subnets(self) -> bool:
        return self.props.declares("subnetIds") and not self.props.is_set("subnetIds")

    @property
    def label_keys(self) -> list[str]:
        return list(self.props.entries("labels"))

    def sets(self, key: str) -> bool:
        """The input is given. Outputs fill these fields in, so they are not read."""
        value = self.props.raw(key)
        if key == "version" and self.props.is_pending(key):
            sources = self.stack.graph.edges(self.resource, key)
            if sources and all(source.type == tokens.CLUSTER for source in sources):
                return True  # a cluster's version is never nothing
        return self.props.is_set(key) and value != 0

    @property
    def version(self) -> Version | None:
        """None for the newest, which a new cluster with no version gets."""
        if self._follows_cluster_version or self._version is None:
            return self._cluster.agree(lambda cluster: cluster.version)
        return Version.parse(self._version)

    @property
    def _follows_cluster_version(self) -> bool:
        """Its version is unknown, and nothing but a cluster shows as its source."""
        sources = self.stack.graph.edges(self.resource, "version")
        is_from_cluster = not sources or any(it.type in (tokens.CLUSTER, tokens.EKS_COMPONENT) for it in sources)
        return self.props.is_pending("version") and is_from_cluster

    @property
    def effective_ami_type(self) -> str | None:
        """None where EKS has yet to choose."""
        return self.ami_type or (or_else(lambda: self.resource.outputs.text("amiType"), None) if self.exists else None)

    def listed_instance_types(self) -> list[str]:
        return self._instance_types

    def declared_family(self) -> Family | None:
        return family_of_ami_type(self.ami_type or "")

    def default_family(self) -> Family | None:
        if ami_type := self.effective_ami_type:
            return family_of_ami_type(ami_type)
        if version := or_else(lambda: self.version, None):
            return Family.AL2023 if version.number >= _FIRST_AL2023_DEFAULT else Family.AL2
        return None

    @property
    def has_default_image(self) -> bool:
        return self.effective_ami_type is None

    def own_role(self) -> Candidates[Role]:
        return self._role

    def default_security_groups(self) -> Candidates[SecurityGroup]:
        return self._cluster.map(lambda cluster: cluster.own_security_group)
