"""A cluster placement group spans zones, has an instance type that it does not take, or clashes with a reservation.

Why: A cluster placement group lives in one zone. A group that spans zones may deploy, and then fails when it
rebalances or upgrades. Burstable and flex types, such as `t3` and `m7i-flex`, cannot launch into one. A reservation can
be made only in a cluster placement group, and launches into the reservation must name the same group.

Example:
    near = aws.ec2.PlacementGroup("near", strategy="cluster")
    aws.autoscaling.Group("gpu", placement_group=near.name, vpc_zone_identifiers=[zone_a.id, zone_b.id], ...)

Use instead:
    near = aws.ec2.PlacementGroup("near", strategy="cluster")
    aws.autoscaling.Group("gpu", placement_group=near.name, vpc_zone_identifiers=[zone_a.id], ...)

Fix: Give the group subnets in one zone and a type that supports it, and make the reservation in the same placement
group.

Errors:
    Cluster placement groups are not supported
    InsufficientInstanceCapacity

References:
    https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/cr-cpg.html
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3044
    https://github.com/eksctl-io/eksctl/issues/7949
"""

from ...model import Fleet, Launch, Reservation, listed
from ...model.compute.instance_types import Trait
from ...model.core.novelty import is_new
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


@rule.check_launches(Fleet)
def unsupported_type(launch: Launch) -> Faults:
    fleet, groups = launch.fleet, launch.placement_group.certainly(lambda group: group.strategy == "cluster")
    if groups and (types := launch.types_where(lambda it: Trait.NO_CLUSTER_PLACEMENT in it.traits)):
        yield violation(
            fleet,
            f"{fleet} launches {types} into cluster {groups}, which does not take that instance type.",
            effect="EC2 refuses those launches.",
            fix="use a type that is neither burstable nor flex, such as m6i, or another strategy",
            certain=types.complete,
            detail=launch.name,
            edits=[Edit(*launch.instance_type_setting), Edit(groups.items[0], "strategy")],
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
    # A reservation that is given by its id exists already, so it was not made in a placement group that is still new.
    predates_group = reservation.resource.is_stub and launched and is_new(launched)
    reserved = None if predates_group else reservation.placement_group.one_or_none()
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
