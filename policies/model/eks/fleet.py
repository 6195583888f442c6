"""Anything that launches instances, and among those the pools of a cluster's nodes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from ...graph import HIDDEN, PENDING, Candidates
from .. import eks
from ..components import NODE_COMPONENTS, clusters_of, in_likely_tier, inherits_subnets, keeps_one_zone, maker_of
from ..compute.capacity import PlacementGroup, ReservationChoice
from ..compute.image import Family
from ..compute.settings import LaunchTemplate, Settings
from ..core import tokens
from ..core.entity import Entity, Link, once, refers
from ..core.tags import Tags
from ..identity.iam import Role
from ..network.security_group import SecurityGroup
from ..network.subnet import Subnet
from ..network.vpc import Vpc
from ..network.zone import Place
from .launch import Launch
from .membership import Membership, membership_of

if TYPE_CHECKING:
    from ..core.stack import Stack
    from .cluster import Cluster


class Fleet(Entity):
    """A managed node group, an Auto Scaling group or an instance.

    A check on this class sees bastions and plain Auto Scaling groups too. `NodePool` sees only a cluster's nodes.
    """

    TYPES: ClassVar[tuple[str, ...]] = (
        tokens.NODE_GROUP,
        tokens.SCALING_GROUP,
        tokens.CLOUDFORMATION_STACK,
        tokens.INSTANCE,
    )
    DEFAULT_INSTANCE_TYPE: ClassVar[str | None] = None
    is_managed: ClassVar[bool] = False
    is_group: ClassVar[bool] = True

    _template = Link(LaunchTemplate, "launchTemplate.id", "launchTemplate.name")

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Any]:
        if cls in (Fleet, NodePool):
            return [*stack.all(eks.ManagedGroup), *stack.all(eks.ScalingGroup), *stack.all(eks.Instance)]
        return super().find(stack)

    @refers
    def launches(self) -> Candidates[Launch]:
        return self._launches()

    @refers
    def subnets(self) -> Candidates[Subnet]:
        subnets = self._subnets()
        if subnets.doubt and subnets.doubt.pending:
            if keeps_one_zone(self.stack, self.resource):
                return Candidates.unknown(subnets.doubt)
            if not list(subnets) and inherits_subnets(self.stack, self.resource):
                subnets = self._inherited_subnets() or subnets
        subnets = in_likely_tier(subnets)
        if subnets.unsure and self.is_from_pulumi_eks and not self.is_managed:
            return subnets.preferring(Subnet.may_be_private)  # given both tiers, pulumi-eks picks the private one
        return subnets

    def _inherited_subnets(self) -> Candidates[Subnet]:
        """What a node group component takes from its cluster where the program gives it no subnets."""
        doubt = PENDING.doubt(f"the list of subnets of {self.resource}")
        clusters = self._component_clusters()
        offered = clusters.then(lambda cluster: cluster.subnets)
        if not list(offered):
            return Candidates()
        if offered.is_exact and all(subnet.exists for subnet in offered):
            if self.is_managed:
                return offered  # a self-managed group takes the private ones, if there are any
        elif self._has_other_subnets(offered):
            # A look-up such as `getSubnets` also leaves no edge, and is unknown while the VPC is new.
            looked_up = doubt._replace(reason=f"{doubt.reason}, and may have been looked up")
            if self.stack.caveat(looked_up):
                return Candidates.one_of(offered, looked_up, complete=False)
        return Candidates.one_of(offered, doubt, complete=offered.is_complete)

    def _has_other_subnets(self, subnets: Candidates[Subnet]) -> bool:
        listed = set(subnets)
        return any(not listed.issuperset(vpc.subnets) for vpc in subnets.then(lambda subnet: subnet.vpc))

    def _component_clusters(self) -> Candidates[Cluster]:
        component = maker_of(self.stack, self.resource)
        clusters = clusters_of(self.stack, component) if component else []
        doubt = PENDING.doubt(f"the cluster of {self.resource}")
        return Candidates.one_of([self.stack.view(eks.Cluster, cluster) for cluster in clusters], doubt)

    @once
    def places(self) -> Candidates[Place]:
        """Its subnets, or else the zones that it lists."""
        return self.subnets

    @once
    def vpc(self) -> Candidates[Vpc]:
        return self.subnets.then(lambda subnet: subnet.vpc)

    @once
    def is_from_pulumi_eks(self) -> bool:
        """It lies in a pulumi-eks component. An instance in a cluster's is a bastion with `parent=cluster`."""
        return self.inside(*NODE_COMPONENTS, *[tokens.EKS_COMPONENT] * self.is_group) is not None

    @refers
    def membership(self) -> Membership | None:
        """None for a fleet that is not a pool of nodes."""
        return self._membership()

    @property
    def cluster(self) -> Candidates[Cluster]:
        return self.membership.cluster if self.membership else Candidates()

    @property
    def desired_size(self) -> int | None:
        return 1

    @property
    def has_no_subnets(self) -> bool:
        return False

    @property
    def own_settings(self) -> Settings | None:
        return None

    @once
    def propagated_tags(self) -> Tags:
        """The tags that the fleet itself puts on its instances."""
        return self._tags(propagated_only=True)

    @once
    def tags(self) -> Tags:
        return self._tags(propagated_only=False)

    @property
    def has_elastic_ip(self) -> bool:
        return False

    def _launches(self) -> Candidates[Launch]:
        return self._template_launches() or Candidates([Launch(self, None)])

    def _template_launches(self) -> Candidates[Launch]:
        reference = self.props.block("launchTemplate")
        return self._template.map(lambda template: Launch(self, template, reference))

    def _subnets(self) -> Candidates[Subnet]:
        raise NotImplementedError

    def _tags(self, *, propagated_only: bool) -> Tags:
        return Tags()

    def _membership(self) -> Membership | None:
        return membership_of(self)

    def _template_subnets(self) -> Candidates[Subnet]:
        subnets = self.launches.then(lambda launch: launch.subnet)
        return subnets or Candidates.unknown(HIDDEN.doubt(f"the subnet that AWS picks for {self.resource}"))

    def listed_instance_types(self) -> list[str]:
        return []

    def declared_family(self) -> Family | None:
        return None

    def default_family(self) -> Family | None:
        return None

    @property
    def has_default_image(self) -> bool:
        return False

    def own_reservation_choice(self) -> ReservationChoice | None:
        return None

    def own_placement_group(self) -> Candidates[PlacementGroup]:
        return Candidates()

    def own_role(self) -> Candidates[Role]:
        return Candidates()

    def added_security_groups(self) -> Candidates[SecurityGroup]:
        """Those that other resources attach after the launch."""
        return Candidates()

    def default_security_groups(self) -> Candidates[SecurityGroup]:
        return self.vpc.map(lambda vpc: self.stack.view(SecurityGroup, vpc.resource))


class NodePool(Fleet):
    """A check on this class, or on a subclass, sees only the fleets that are a cluster's nodes."""

    @classmethod
    def selects(cls, subject: Fleet) -> bool:
        return subject.membership is not None

    @classmethod
    def is_sure_of(cls, subject: Fleet) -> bool:
        return subject.membership is not None and subject.membership.certain
