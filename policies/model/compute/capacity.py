"""Capacity reservations, their resource groups, and placement groups."""

from __future__ import annotations

from typing import NamedTuple

from ...graph import HIDDEN, Candidates, Props, Undecided
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, number, once, text
from ..network.zone import Zone

CAPACITY_BLOCK_MARKET = "capacity-block"
RESERVATIONS_ONLY = "capacity-reservations-only"
TARGET_PATH = "capacityReservationSpecification.capacityReservationTarget"
PREFERENCE_PATH = "capacityReservationSpecification.capacityReservationPreference"
RESERVATIONS_FIRST = "capacity-reservations-first"


class PlacementGroup(Entity):
    """An `ec2.PlacementGroup`. Its `strategy` is `cluster`, `spread` or `partition`."""

    label = "placement group"
    TYPES = (tokens.PLACEMENT_GROUP,)
    KIND = kinds.PLACEMENT_GROUP
    strategy = text("strategy")

    def is_same_as(self, other: PlacementGroup) -> bool:
        """A group outside the stack may be given by its name in one place, and by its ARN or id in another."""
        if self is other or not (self.resource.is_stub or other.resource.is_stub):
            return self is other
        names = {
            (group.resource.name if group.resource.is_stub else group.resource.settled("name") or "").rpartition("/")[2]
            for group in (self, other)
        }
        if len(names) > 1 and any(name.startswith("pg-") for name in names):
            raise Undecided(self.props.doubt or other.props.doubt or HIDDEN.doubt("a placement group"))
        return len(names) == 1


class Reservation(Entity):
    """An On-Demand `ec2.CapacityReservation`, or an `ec2.CapacityBlockReservation`."""

    label = "capacity reservation"
    TYPES = (tokens.RESERVATION, tokens.CAPACITY_BLOCK)
    KIND = kinds.RESERVATION

    placement_group = Link(PlacementGroup, "placementGroupArn")
    _count = number("instanceCount")

    @property
    def is_capacity_block(self) -> bool:
        """Undecided for a bare `cr-` id, since both kinds of reservation have that prefix."""
        if self.resource.is_stub or self.resource.is_observed:
            return self.props.text("reservationType") == CAPACITY_BLOCK_MARKET
        return self.resource.type == tokens.CAPACITY_BLOCK

    @once
    def zone(self) -> Zone:
        return Zone.of(self.resource)

    @property
    def instance_type(self) -> str | None:
        return self.resource.settled("instanceType")

    @property
    def platform(self) -> str | None:
        return self.resource.settled("instancePlatform")

    @property
    def tenancy(self) -> str:
        return self.props.text("tenancy") or "default"

    @property
    def count(self) -> int | None:
        return self._count if self._count is not None else self.resource.outputs.number("instanceCount")

    @property
    def is_targeted(self) -> bool:
        return self.is_capacity_block or self.props.text("instanceMatchCriteria") == "targeted"


class ResourceGroup(Entity):
    """A `resourcegroups.Group` of reservations, which a launch can target in place of a single one."""

    label = "resource group"
    TYPES = (tokens.RESOURCE_GROUP,)
    KIND = kinds.RESOURCE_GROUP
    _members: Attached[GroupMember] = Attached(lambda: GroupMember, lambda it: it.group)

    @once
    def reservations(self) -> Candidates[Reservation]:
        found = self._members.then(lambda member: member.reservation)
        return found.doubting(self.props.doubt) if self.props.doubt else found


class GroupMember(Entity):
    """A `resourcegroups.Resource`, which puts a reservation in a resource group."""

    TYPES = (tokens.RESOURCE_GROUP_MEMBER,)
    group = Link(ResourceGroup, "groupArn")
    reservation = Link(Reservation, "resourceArn")


class ReservationChoice(NamedTuple):
    """The `capacityReservationSpecification` of `holder`: a template, an instance or an Auto Scaling group.

    The provider does not send an empty `capacityReservationTarget`, so that counts as no target.
    """

    holder: Entity
    props: Props
    reservations: Candidates[Reservation]
    groups: Candidates[ResourceGroup]
    is_scaling_groups_own: bool

    @classmethod
    def of(cls, holder: Entity, *, is_scaling_groups_own: bool = False) -> ReservationChoice:
        props = holder.props.block("capacityReservationSpecification")
        target = props.block("capacityReservationTarget")
        plural = "s" if is_scaling_groups_own else ""
        reservations = holder.refer(Reservation, target, f"capacityReservationId{plural}")
        groups = holder.refer(ResourceGroup, target, f"capacityReservationResourceGroupArn{plural}")
        return cls(holder, props, reservations, groups, is_scaling_groups_own)

    @property
    def preference(self) -> str | None:
        return self.props.text("capacityReservationPreference")

    @property
    def names_reservation(self) -> bool:
        """It gives a reservation's id. Undecided for an unknown value that no reservation in view gave."""
        if self.reservations and not list(self.reservations):
            raise self.reservations.undecided()
        return bool(self.reservations)

    @property
    def has_target(self) -> bool:
        return bool(list(self.groups)) or self.names_reservation

    @property
    def falls_back(self) -> bool:
        """A launch that does not fit the target runs On-Demand instead of failing."""
        return self.preference != RESERVATIONS_ONLY and (self.is_scaling_groups_own or not self.reservations)
