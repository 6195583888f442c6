"""A capacity reservation is paid for, and no launch can use it.

Why: A reservation with the `instanceMatchCriteria` `targeted` takes only launches that name it or its resource group,
and is billed while idle. An `open` one takes none whose preference is `none`. A stack with Karpenter or Auto Mode
passes, as does one that launches nothing, since something out of view may use the reservation.

Example:
    aws.ec2.CapacityReservation("gpu", instance_match_criteria="targeted", instance_type="p5.48xlarge", ...)
    aws.ec2.LaunchTemplate("gpu", instance_type="p5.48xlarge")

Use instead:
    reserved = aws.ec2.CapacityReservation("gpu", instance_match_criteria="targeted", instance_type="p5.48xlarge", ...)
    aws.ec2.LaunchTemplate("gpu", instance_type="p5.48xlarge", capacity_reservation_specification={
        "capacity_reservation_target": {"capacity_reservation_id": reserved.id},
    })

Fix: Name it in the launch template's `capacityReservationTarget`, or set `instanceMatchCriteria` to `open`.

References:
    https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/ec2-capacity-reservations.html
"""

from collections import defaultdict

from ...model import (
    HIDDEN,
    Candidates,
    Cluster,
    Fleet,
    Launch,
    Reservation,
    ScalingGroup,
    Settings,
    Stack,
    Undecided,
    Workloads,
    any_of,
)
from ...model.compute.capacity import PREFERENCE_PATH
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("capacity-reservation-unused", Level.ADVISORY, __doc__)

_EFFECT = "It is billed while it stands idle."


def _named_reservations(stack: Stack) -> Candidates[Reservation]:
    """Those that a launch names, directly or through a resource group."""
    holders: list[Settings | ScalingGroup] = [*stack.all(Settings), *stack.all(ScalingGroup)]
    choices = [holder.reservation_choice for holder in holders]
    named = [choice.reservations for choice in choices]
    return Candidates.union(named + [choice.groups.then(lambda group: group.reservations) for choice in choices])


def _launches_by_type(stack: Stack) -> dict[str | None, list[Launch]]:
    grouped: dict[str | None, list[Launch]] = defaultdict(list)
    for launch in (launch for fleet in stack.all(Fleet) for launch in fleet.launches.at_most()):
        for instance_type in launch.instance_types:
            grouped[instance_type].append(launch)
    return grouped


@rule.check(Reservation)
def used(reservation: Reservation) -> Faults:
    stack = reservation.stack
    if stack.shared(_named_reservations).includes(reservation):
        return
    if (
        not stack.all(Fleet)
        or Workloads.of(stack).have_karpenter
        or any_of(stack.all(Cluster), lambda it: it.is_auto_mode)
    ):
        raise Undecided(HIDDEN.doubt(f"what launches into {reservation.resource}"))
    if reservation.is_targeted:
        fix = "name it in a launch template's capacityReservationTarget, or set instanceMatchCriteria to open"
        yield violation(
            reservation,
            f"{reservation} is targeted, and no launch names it or its resource group.",
            effect=_EFFECT,
            fix=fix,
            path="instanceMatchCriteria",
            kind="never-targeted",
            edits=[Edit(reservation, "instanceMatchCriteria", "open")],
        )
        return
    matching = stack.shared(_launches_by_type).get(reservation.instance_type)
    choices = [launch.reservation_choice for launch in matching or ()]
    if choices and all(choice and choice.preference == "none" for choice in choices):
        cause = f"{reservation} is open, and every launch of its type has the capacityReservationPreference none."
        yield violation(
            reservation,
            cause,
            effect=_EFFECT,
            fix="set the preference to open",
            kind="opted-out",
            edits=dict.fromkeys(Edit(choice.holder, PREFERENCE_PATH, "open") for choice in choices if choice),
        )
