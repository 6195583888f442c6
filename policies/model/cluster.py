"""Clusters, and what belongs to one besides its nodes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from ..graph import HIDDEN, Candidates, Undecided, known, or_else
from . import kinds, tokens
from .cidr import CidrField
from .entity import CLASSES, Attached, Entity, Link, flag, is_set, once, settled, text
from .iam import Role
from .security_group import SecurityGroup
from .subnet import Subnet
from .vpc import Vpc

if TYPE_CHECKING:
    from .access import AccessEntry
    from .fleet import Fleet
    from .stack import Stack

_VERSION = re.compile(r"(\d{1,3})\.(\d{1,3})")
API_MODES = ("API", "API_AND_CONFIG_MAP")


class Version(NamedTuple):
    number: tuple[int, int]
    text: str

    @classmethod
    def parse(cls, text: str) -> Version:
        if match := _VERSION.match(text):
            return cls((int(match[1]), int(match[2])), text)
        raise Undecided(HIDDEN.doubt("a Kubernetes version"))

    def __str__(self) -> str:
        return f"{self.text}"


class Cluster(Entity):
    label = "cluster"
    TYPES = (tokens.CLUSTER,)
    KIND = kinds.CLUSTER

    has_private_endpoint = flag("vpcConfig.endpointPrivateAccess")
    is_auto_mode = flag("computeConfig.enabled")
    has_built_in_pools = is_set("computeConfig.nodePools")
    is_on_outpost = is_set("outpostConfig")
    installs_default_addons = flag("bootstrapSelfManagedAddons", default=True)
    declared_authentication = text("accessConfig.authenticationMode")
    subnets: Link[Subnet] = Link("Subnet", "vpcConfig.subnetIds")
    auto_mode_role: Link[Role] = Link("Role", "computeConfig.nodeRoleArn")
    addons: Attached[Addon] = Attached("Addon", "cluster")
    fargate_profiles: Attached[FargateProfile] = Attached("FargateProfile", "cluster")
    access_entries: Attached[AccessEntry] = Attached("AccessEntry", "cluster")
    _name = settled("name")
    _family = text("kubernetesNetworkConfig.ipFamily")
    _listed_groups: Link[SecurityGroup] = Link("SecurityGroup", "vpcConfig.securityGroupIds")

    @property
    def name(self) -> str:
        """Its name in AWS."""
        name = self.resource.name if self.resource.is_stub else self._name
        if name is None:
            raise Undecided(self.props.doubt_about("name", HIDDEN))
        return name

    @once
    def pulumi_names(self) -> list[str]:
        """Its name in the program, and that of the pulumi-eks component around it."""
        component = self.inside(tokens.EKS_COMPONENT)
        return [self.resource.name, *([component.name] if component else [])]

    @staticmethod
    def mistaken_for(stack: Stack, name: str) -> list[Cluster]:
        """The clusters whose Pulumi name this is, or whose real name it is in another case."""
        real_names, lookalikes = stack.shared(_names)
        return [] if name in real_names else lookalikes.get(name.lower(), [])

    @once
    def version(self) -> Version | None:
        """None for a new cluster that takes the newest."""
        version = self.props.text("version") or (self.resource.outputs.text("version") if self.exists else None)
        return Version.parse(version) if version else None

    @property
    def is_ipv6(self) -> bool:
        return self._family == "ipv6"

    @once
    def authentication_mode(self) -> str:
        recorded = self.resource.outputs.block("accessConfig") if self.exists else None
        return self.declared_authentication or (recorded and recorded.text("authenticationMode")) or "CONFIG_MAP"

    @property
    def endpoint(self) -> str | None:
        return self.resource.outputs.text("endpoint")

    @once
    def vpc(self) -> Candidates[Vpc]:
        found = self.subnets.then(lambda subnet: subnet.vpc)
        if found.open and len(found.sure) == 1:
            return Candidates(found.sure)  # a cluster has one VPC
        if found.open and self.exists and not self.resource.is_stub:
            return self.refer(Vpc, self.resource.outputs.block("vpcConfig"), "vpcId") or found
        return found

    @property
    def own_security_group(self) -> SecurityGroup:
        """The group that EKS makes."""
        return self.stack.view(SecurityGroup, self.resource)

    @once
    def security_groups(self) -> Candidates[SecurityGroup]:
        """The groups on the control plane's interfaces."""
        listed = self._listed_groups
        # The subnets share these edges, and the VPC among them stands for no group here.
        maybe = [group for group in listed.maybe if not group.is_untouched] or listed.maybe
        return Candidates([self.own_security_group, *listed.sure], maybe, listed.doubt, open=listed.open)

    @property
    def service_range(self) -> CidrField:
        return CidrField(self.props.block("kubernetesNetworkConfig"), "serviceIpv4Cidr", 4)

    @property
    def public_access(self) -> CidrField:
        return CidrField(self.props.block("vpcConfig"), "publicAccessCidrs", None)

    def cidr_fields(self) -> Iterable[CidrField]:
        return (self.public_access,)

    @property
    def pools(self) -> list[Fleet]:
        """The node pools in view that may be its own."""
        return self.stack.shared(_pools_by_cluster).get(self, [])

    @once
    def managed_roles(self) -> Candidates[Role]:
        """The roles of its managed groups, which EKS admits by itself."""
        return Candidates.union(pool.own_role() for pool in self.pools)

    @property
    def has_serverless_compute(self) -> bool:
        return bool(self.fargate_profiles) or self.is_auto_mode


def _names(stack: Stack) -> tuple[set[str], dict[str, list[Cluster]]]:
    real_names, lookalikes = set(), defaultdict(list)
    for cluster, name in known(stack.all(Cluster), lambda cluster: cluster.name):
        real_names.add(name)
        for lookalike in dict.fromkeys(it.lower() for it in (name, *cluster.pulumi_names)):
            lookalikes[lookalike].append(cluster)
    return real_names, lookalikes


def _pools_by_cluster(stack: Stack) -> dict[Cluster, list[Fleet]]:
    pools = defaultdict(list)
    fleets: Iterable[Any] = stack.all(CLASSES["Fleet"])
    for fleet, clusters in known(fleets, lambda fleet: fleet.cluster):
        for cluster in clusters:
            pools[cluster].append(fleet)
    return pools


class FargateProfile(Entity):
    label = "Fargate profile"
    TYPES = (tokens.FARGATE_PROFILE,)
    cluster: Link[Cluster] = Link("Cluster", "clusterName")
    _subnets: Link[Subnet] = Link("Subnet", "subnetIds")

    @once
    def subnets(self) -> Candidates[Subnet]:
        if self._subnets.maybe and self.inside(tokens.EKS_COMPONENT):
            # pulumi-eks keeps the private ones of the subnets that it is given, if there are any.
            private = [subnet for subnet in self._subnets.maybe if subnet.may_be_private()]
            if private:
                return Candidates(self._subnets.sure, private, self._subnets.doubt, open=self._subnets.open)
        return self._subnets


class Addon(Entity):
    label = "add-on"
    TYPES = (tokens.ADDON,)
    cluster: Link[Cluster] = Link("Cluster", "clusterName")
    _name = text("addonName")

    def is_named(self, name: str) -> bool:
        return or_else(lambda: self._name == name, False)

    @property
    def has_own_role(self) -> bool:
        return self.props.may_be_set("serviceAccountRoleArn") or self.props.may_be_set("podIdentityAssociations")


class PodIdentity(Entity):
    """A way for pods to get a role of their own."""

    TYPES = (tokens.POD_IDENTITY, tokens.OIDC_PROVIDER)
