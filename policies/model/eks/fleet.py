"""Anything that launches instances, and among those the pools of a cluster's nodes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from ...graph import HIDDEN, Candidates
from .. import eks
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
    """A check on this class sees bastions and plain Auto Scaling groups too."""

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
        if subnets.unsure and self.is_from_pulumi_eks and not self.is_managed:
            return subnets.preferring(Subnet.may_be_private)  # given both tiers, pulumi-eks picks the private one
        return subnets

    @once
    def places(self) -> Candidates[Place]:
        """Its subnets, or else the zones that it lists."""
        return self.subnets

    @once
    def vpc(self) -> Candidates[Vpc]:
        return self.subnets.then(lambda subnet: subnet.vpc)

    @once
    def is_from_pulumi_eks(self) -> bool:
        return self.inside(tokens.EKS_COMPONENT, *tokens.EKS_NODE_COMPONENTS, tokens.EKS_MANAGED_COMPONENT) is not None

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
