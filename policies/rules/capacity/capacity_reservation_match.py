"""A launch's instance type, platform or tenancy differs from its reservation's.

Why: A launch that names a reservation by id must match all three, or it fails. A group's own specification
and a resource group fall back to On-Demand, so there the rule only warns.

Example:
    reserved = aws.ec2.CapacityReservation("gpu", instance_type="p5.48xlarge", ...)
    aws.ec2.LaunchTemplate("gpu", instance_type="p4d.24xlarge", capacity_reservation_specification={
        "capacity_reservation_target": {"capacity_reservation_id": reserved.id},
    })

Fix: Launch the type, platform and tenancy that are reserved.
"""

from collections.abc import Callable
from functools import partial

from ...model import Family, Fleet, Launch, Reservation, listed
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("capacity-reservation-match", Level.MANDATORY, __doc__)

Difference = tuple[str, str, bool]
"""What is reserved, what is launched instead, and whether that holds for every launch."""


def _type(launch: Launch, reservation: Reservation) -> Difference | None:
    reserved, types = reservation.instance_type, launch.instance_types
    others = [instance_type for instance_type in types if instance_type != reserved]
    return (reserved, listed(others), len(others) == len(types)) if reserved and others else None


def _platform(launch: Launch, reservation: Reservation) -> Difference | None:
    if not (launch.family or launch.is_amazon_linux) or (reserved := reservation.platform) is None:
        return None
    launched = "Windows" if launch.family is Family.WINDOWS else "Linux/UNIX"
    return None if reserved == launched else (reserved, launched, True)


def _tenancy(launch: Launch, reservation: Reservation) -> Difference | None:
    reserved, launched = reservation.tenancy, launch.tenancy or "default"
    if launched == "default" and launch.fleet.vpc.agree(lambda vpc: vpc.tenancy) == "dedicated":
        launched = "dedicated"
    return None if reserved == launched else (f"{reserved} tenancy", f"{launched} tenancy", True)


def _compare(launch: Launch, difference: Callable[[Launch, Reservation], Difference | None]) -> Faults:
    choice = launch.reservation_choice
    differing = choice.reservations.where(lambda reservation: difference(launch, reservation)) if choice else None
    if choice is None or not differing or not differing.complete:
        return
    reserved, launched, _ = differing.answers[0]
    if not (always := all(answer[2] for answer in differing.answers)) and choice.is_scaling_groups_own:
        return
    yield violation(
        launch.fleet,
        f"{launch.fleet} launches {launched} into {differing.items[0]}, which is for {reserved}.",
        effect="The reservation stays idle." if choice.falls_back else "Those launches fail.",
        fix=f"launch {reserved}, or target another reservation",
        certain=always and not choice.is_scaling_groups_own,
    )


rule.check_launches(Fleet)(partial(_compare, difference=_type))
rule.check_launches(Fleet)(partial(_compare, difference=_platform))
rule.check_launches(Fleet)(partial(_compare, difference=_tenancy))
