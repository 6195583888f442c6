"""More instances are wanted from a capacity reservation than it holds.

Why: A launch that targets a reservation by id fails once the reservation is full. The desired sizes of all the groups
that target it add up. An upgrade of a managed group adds nodes before it removes any, so it needs room to spare.

Example:
    reserved = aws.ec2.CapacityReservation("gpu", instance_count=2, ...)
    aws.eks.NodeGroup("gpu", scaling_config={"desired_size": 3, "min_size": 0, "max_size": 3}, ...)

Use instead:
    reserved = aws.ec2.CapacityReservation("gpu", instance_count=4, ...)
    aws.eks.NodeGroup("gpu", scaling_config={"desired_size": 3, "min_size": 0, "max_size": 3}, ...)

Fix: Reserve more, lower the desired size, or target a resource group, which falls back to On-Demand.

Errors:
    ReservationCapacityExceeded

References:
    https://github.com/aws/karpenter-provider-aws/blob/main/designs/odcr.md
"""

from collections import defaultdict

from ...model import Fleet, Reservation, ScalingGroup, Stack, known, listed
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("capacity-reservation-count", Level.ADVISORY, __doc__)


def _only_reservation(fleet: Fleet) -> Reservation | None:
    """The one reservation that all of the fleet's instances must fit into."""
    if not any(launch.reservation_choice for launch in fleet.launches):
        return None
    choice = fleet.launches.one().reservation_choice
    if choice is None or choice.falls_back or (isinstance(fleet, ScalingGroup) and fleet.has_spot_share):
        return None
    return choice.reservations.one_or_none()


def _demand(stack: Stack) -> dict[Reservation, dict[Fleet, int]]:
    demand: dict[Reservation, dict[Fleet, int]] = defaultdict(dict)
    users = dict(known(stack.all(Fleet), _only_reservation))
    for fleet, size in known(users, lambda fleet: fleet.desired_size):
        demand[users[fleet]][fleet] = size
    return demand


@rule.check(Fleet)
def too_few_reserved(fleet: Fleet) -> Faults:
    reservation = _only_reservation(fleet)
    if reservation is None or (count := reservation.count) is None or not fleet.desired_size:
        return
    sizes = fleet.stack.shared(_demand)[reservation]
    # One finding for the reservation, from the first of this stack's fleets that use it.
    if (
        fleet is next(user for user, size in sizes.items() if size and user.is_own)
        and (wanted := sum(sizes.values())) > count
    ):
        yield violation(
            reservation,
            f"{reservation} holds {count}, and {wanted} instances are wanted from it by {listed(sizes)}.",
            effect="Launches beyond that fail with ReservationCapacityExceeded.",
            fix="raise instanceCount, or lower the desired size",
            path="instanceCount",
            edits=[Edit(reservation, "instanceCount"), *(Edit(user, _size_path(user)) for user in sizes)],
        )


def _size_path(fleet: Fleet) -> str:
    return "scalingConfig.desiredSize" if fleet.is_managed else "desiredCapacity" if fleet.is_group else ""
