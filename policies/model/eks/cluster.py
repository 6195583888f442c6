"""Clusters, and what belongs to one besides its nodes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...graph import HIDDEN, Candidates, Undecided, known
from .. import eks
from ..cidr import CidrField
from ..components import in_likely_tier
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, flag, is_set, once, refers, settled, text
from ..identity.iam import Role
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from ..network.vpc import Vpc
from .version import Version

if TYPE_CHECKING:
    from ..core.stack import Stack
    from .fleet import Fleet

API_MODES = ("API", "API_AND_CONFIG_MAP")


class Cluster(Entity):
    """An `aws.eks.Cluster`, whether the program declares it or pulumi-eks does."""

    label = "cluster"
    TYPES = (tokens.CLUSTER,)
    KIND = kinds.CLUSTER

    has_private_endpoint = flag("vpcConfig.endpointPrivateAccess")
    is_auto_mode = flag("computeConfig.enabled")
    has_built_in_pools = is_set("computeConfig.nodePools")
    is_on_outpost = is_set("outpostConfig")
    installs_default_addons = flag("bootstrapSelfManagedAddons", default=True)
    declared_authentication = text("accessConfig.authenticationMode")
    role = Link(Role, "roleArn")
    auto_mode_role = Link(Role, "computeConfig.nodeRoleArn")
    addons: Attached[eks.Addon] = Attached(lambda: eks.Addon, lambda it: it.cluster)
    fargate_profiles: Attached[FargateProfile] = Attached(lambda: FargateProfile, lambda it: it.cluster)
    access_entries: Attached[eks.AccessEntry] = Attached(lambda: eks.AccessEntry, lambda it: it.cluster)
    _name = settled("name")
    _family = text("kubernetesNetworkConfig.ipFamily")
    _subnets = Link(Subnet, "vpcConfig.subnetIds")
    _listed_groups = Link(SecurityGroup, "vpcConfig.securityGroupIds")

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

    @refers
    def subnets(self) -> Candidates[Subnet]:
        """Those in `vpcConfig.subnetIds`."""
        return in_likely_tier(self._subnets)

    @once
    def vpc(self) -> Candidates[Vpc]:
        found = self.subnets.then(lambda subnet: subnet.vpc)
        if not found.is_complete and len(found.sure) == 1:
            return Candidates(found.sure)  # a cluster has one VPC
        if not found.is_complete and self.exists and not self.resource.is_stub:
            return self.refer(Vpc, self.resource.outputs.block("vpcConfig"), "vpcId") or found
        return found

    @property
    def own_security_group(self) -> SecurityGroup:
        """The group that EKS makes."""
        return self.stack.view(SecurityGroup, self.resource)

    @once
    def security_groups(self) -> Candidates[SecurityGroup]:
        """The groups on the control plane's interfaces."""
        # All of `vpcConfig` shares its edges. One to the VPC is for the subnets, and not for its default group.
        listed = self._listed_groups.narrowed(lambda group: not group.is_untouched)
        return listed.with_sure([self.own_security_group, *listed.sure])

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
    for fleet, clusters in known(stack.all(eks.Fleet), lambda fleet: fleet.cluster):
        for cluster in clusters:
            pools[cluster].append(fleet)
    return pools


class FargateProfile(Entity):
    """An `aws.eks.FargateProfile`."""

    label = "Fargate profile"
    TYPES = (tokens.FARGATE_PROFILE,)
    cluster = Link(Cluster, "clusterName")
    _subnets = Link(Subnet, "subnetIds")

    @once
    def subnets(self) -> Candidates[Subnet]:
        subnets = self._subnets
        if subnets.unsure and self.inside(tokens.EKS_COMPONENT):
            # pulumi-eks keeps the private ones of the subnets that it is given, if there are any.
            subnets = subnets.narrowed(Subnet.may_be_private)
        return in_likely_tier(subnets)
