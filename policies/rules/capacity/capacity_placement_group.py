"""A cluster placement group is used over several zones, or clashes with a reservation.

Why: A cluster placement group lives in one zone. A group that spans zones may deploy, and then fails when it
rebalances or upgrades. A reservation takes only a cluster placement group, and launches into it must name the
same one.

Example:
    near = aws.ec2.PlacementGroup("near", strategy="cluster")
    aws.autoscaling.Group("gpu", placement_group=near.name, vpc_zone_identifiers=[zone_a.id, zone_b.id], ...)

Fix: Give the group subnets in one zone, and make the reservation in the same placement group.
"""

from ...model import Fleet, Launch, Reservation, listed
from ...model.eks.launch import subnets_path
from ...model.network.zone import distinct_zones, require_one_zone
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("capacity-placement-group", Level.MANDATORY, __doc__)


@rule.check_launches(Fleet)
def spans_zones(launch: Launch) -> Faults:
    fleet = launch.fleet
    groups = launch.placement_group.certainly(lambda group: group.strategy == "cluster") if fleet.is_group else None
    if not groups:
        return
    if len(zones := distinct_zones(fleet.places)) < 2:
        require_one_zone(fleet.places)
        return
    certain = len(distinct_zones(fleet.places.sure)) > 1
    yield violation(
        fleet,
        f"{fleet} launches into cluster {groups}, and {'spans' if certain else 'may span'} {listed(zones)}.",
        effect="The placement group lives in one zone, so launches in the others fail, often first during an upgrade.",
        fix="give it subnets in one zone",
        certain=certain,
        path=subnets_path(fleet),
        detail=launch.name,
        edits=[Edit(fleet, subnets_path(fleet)), Edit(*launch.placement_group_setting)],
    )


@rule.check(Reservation)
def wrong_strategy(reservation: Reservation) -> Faults:
    if groups := reservation.placement_group.certainly(lambda group: group.strategy in ("spread", "partition")):
        cause = f"{reservation} is made in {groups}, whose strategy is {groups.items[0].strategy}."
        yield violation(
            reservation,
            cause,
            effect="AWS refuses the reservation.",
            fix="use a cluster placement group, or none",
            path="placementGroupArn",
            edits=[Edit(reservation, "placementGroupArn"), Edit(groups.items[0], "strategy", "cluster")],
        )


@rule.check_launches(Fleet)
def same_group(launch: Launch) -> Faults:
    fleet, choice = launch.fleet, launch.reservation_choice
    if choice is None or not choice.reservations:
        return
    reservation, launched = choice.reservations.one(), launch.placement_group.one_or_none()
    reserved = reservation.placement_group.one_or_none()
    if reserved and not (launched and launched.is_same_as(reserved)):
        yield violation(
            fleet,
            f"{fleet} targets {reservation}, which is made in {reserved}, and launches into "
            f"{launched or 'no placement group'}.",
            effect="Those launches do not match the reservation.",
            fix="name the same placement group in the launch template",
            certain=not choice.falls_back,
            kind="outside-reserved-group",
            detail=launch.name,
            edits=[Edit(*launch.placement_group_setting), Edit(reservation, "placementGroupArn")],
        )
    elif launched and not reserved:
        yield warning(
            fleet,
            f"{fleet} launches into {launched}, and {reservation} is made outside it.",
            effect="Launches may fail for lack of capacity, in spite of the reservation.",
            fix="make the reservation with the group's placementGroupArn, or drop the placement group",
            kind="reserved-outside-group",
            detail=launch.name,
            edits=[Edit(reservation, "placementGroupArn"), Edit(*launch.placement_group_setting)],
        )
