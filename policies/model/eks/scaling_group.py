"""Auto Scaling groups, including those that a CloudFormation stack wraps."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Self

from ...graph import Candidates, Props, or_else
from ..compute.capacity import RESERVATIONS_FIRST, RESERVATIONS_ONLY, PlacementGroup, ReservationChoice
from ..compute.settings import LaunchConfiguration, LaunchTemplate
from ..core import kinds, tokens
from ..core.cloudformation import wrapped_groups
from ..core.entity import Attached, Entity, Link, best_spelling, is_set, number, once, refers, text
from ..core.tags import Tags
from ..network.subnet import Subnet
from ..network.zone import Place, Zone, ZoneOnly
from .fleet import NodePool
from .launch import Launch

if TYPE_CHECKING:
    from ..core.stack import Stack


class ScalingGroup(NodePool):
    """An `autoscaling.Group`, or a group in the template of a `cloudformation.Stack`, as older pulumi-eks makes."""

    label = "Auto Scaling group"
    TYPES = (tokens.SCALING_GROUP,)
    KIND = kinds.SCALING_GROUP

    min_size = number("minSize")
    max_size = number("maxSize")
    has_instance_refresh = is_set("instanceRefresh")
    service_role = text("serviceLinkedRoleArn")
    added_tags: Attached[ScalingTag] = Attached(lambda: ScalingTag, lambda it: it.group)
    desired_capacity = number("desiredCapacity")
    _listed_subnets = Link(Subnet, "vpcZoneIdentifiers")
    _placement_group = Link(PlacementGroup, "placementGroup")
    _configuration = Link(LaunchConfiguration, "launchConfiguration")

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Self]:
        wrapped = [
            cls(stack, resource, props, str(n))
            for resource in stack.graph.of_type(tokens.CLOUDFORMATION_STACK)
            for n, props in enumerate(wrapped_groups(stack.graph, resource))
        ]
        return [*super().find(stack), *wrapped]

    def __str__(self) -> str:
        return (
            f'the Auto Scaling group in CloudFormation stack "{self.resource.name}"' if self.slot else super().__str__()
        )

    @property
    def identity(self) -> str:
        return f"Resources[{self.slot}]" if self.slot not in ("", "0") else ""

    @property
    def _mixed(self) -> Props:
        return self.props.block("mixedInstancesPolicy")

    def _launches(self) -> Candidates[Launch]:
        return (
            self._configuration.map(lambda configuration: Launch(self, configuration))
            or self._template_launches()
            or self._mixed_launches()
        )

    def _mixed_launches(self) -> Candidates[Launch]:
        policy = self._mixed.block("launchTemplate")
        main = policy.block("launchTemplateSpecification")
        launches, plain = [], []
        for override in policy.blocks("overrides"):
            reference = override.block("launchTemplateSpecification")
            if own := not override.doubt and self._launch_from(reference, [override]):
                launches.append(own)
            else:
                plain.append(override)
        if plain or not launches:
            launches.insert(0, self._launch_from(main, plain))
        return Candidates.union(launches)

    def _launch_from(self, reference: Props, overrides: list[Props]) -> Candidates[Launch]:
        keys = ("launchTemplateId", "launchTemplateName")
        templates = best_spelling(self.refer(LaunchTemplate, reference, key) for key in keys)
        return templates.map(lambda template: Launch(self, template, reference, overrides))

    def _subnets(self) -> Candidates[Subnet]:
        return self._listed_subnets or self._template_subnets()

    @once
    def places(self) -> Candidates[Place]:
        zones = [] if self._listed_subnets else self.props.texts("availabilityZones")
        return Candidates(ZoneOnly(Zone(name)) for name in zones) or self.subnets

    @property
    def has_no_subnets(self) -> bool:
        if not self.props.declares("vpcZoneIdentifiers") or self.props.is_set("vpcZoneIdentifiers"):
            return False
        return not self.props.is_set("availabilityZones")

    @property
    def desired_size(self) -> int | None:
        return self.min_size if self.desired_capacity is None else self.desired_capacity

    @property
    def latest_version_path(self) -> str | None:
        """The property that gives a template's version as `$Latest`, if one does."""
        for path in ("launchTemplate", "mixedInstancesPolicy.launchTemplate.launchTemplateSpecification"):
            reference = self.props.at((*path.split("."), "version"))
            if or_else(partial(reference.text, "version"), None) == "$Latest":
                return f"{path}.version"
        return None

    @property
    def is_all_spot(self) -> bool:
        shares = self._mixed.block("instancesDistribution")
        return shares.number("onDemandPercentageAboveBaseCapacity") == 0 and not shares.number("onDemandBaseCapacity")

    @property
    def has_spot_share(self) -> bool:
        return self._mixed.block("instancesDistribution").number("onDemandPercentageAboveBaseCapacity") not in (
            None,
            100,
        )

    def _tags(self, *, propagated_only: bool) -> Tags:
        listed = Tags.from_pairs(self.props.blocks("tags"), propagated_only=propagated_only)
        if self.slot:
            # CloudFormation hands a stack's tags down to the group, and on to its instances.
            return Tags(listed, Tags.declared(self.resource))
        return Tags(listed, Tags.from_attached(self.added_tags, propagated_only=propagated_only))

    @refers
    def reservation_choice(self) -> ReservationChoice:
        return ReservationChoice.of(self, is_scaling_groups_own=True)

    def own_reservation_choice(self) -> ReservationChoice | None:
        choice = self.reservation_choice
        if choice.preference == "none":
            return choice._replace(reservations=Candidates(), groups=Candidates())
        return choice if choice.preference in (RESERVATIONS_FIRST, RESERVATIONS_ONLY) and choice.has_target else None

    def own_placement_group(self) -> Candidates[PlacementGroup]:
        return self._placement_group


class ScalingTag(Entity):
    """An `autoscaling.Tag`: one tag that is added to a group from outside it."""

    label = "Auto Scaling tag"
    TYPES = (tokens.SCALING_TAG,)
    group = Link(ScalingGroup, "autoscalingGroupName")

    @property
    def pair(self) -> Props:
        return self.props.block("tag")
