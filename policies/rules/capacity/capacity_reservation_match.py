"""A launch's instance type, platform or tenancy differs from its capacity reservation's.

Why: A launch that targets a reservation by id must match all three, or it fails. An Auto Scaling group's own
`capacityReservationSpecification` can fall back to On-Demand, so there the rule only warns.

Example:
    reserved = aws.ec2.CapacityReservation("gpu", instance_type="p5.48xlarge", ...)
    aws.ec2.LaunchTemplate("gpu", instance_type="p4d.24xlarge", capacity_reservation_specification={
        "capacity_reservation_target": {"capacity_reservation_id": reserved.id},
    })

Use instead:
    reserved = aws.ec2.CapacityReservation("gpu", instance_type="p5.48xlarge", ...)
    aws.ec2.LaunchTemplate("gpu", instance_type=reserved.instance_type, capacity_reservation_specification={
        "capacity_reservation_target": {"capacity_reservation_id": reserved.id},
    })

Fix: Launch the type, platform and tenancy that are reserved.

Errors:
    Capacity Reservation's attribute does not match with requested instance parameter

References:
    https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/ec2-capacity-reservations.html
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ...model import Family, Fleet, Launch, Reservation, listed
from ...model.compute.capacity import TARGET_PATH
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("capacity-reservation-match", Level.MANDATORY, __doc__)


class Difference(NamedTuple):
    reserved: str
    launched: str
    edit: Edit
    """Where the program says what to launch."""
    is_total: bool = True
    """False where the fleet also launches what is reserved."""


def _type(launch: Launch, reservation: Reservation) -> Difference | None:
    reserved, types = reservation.instance_type, launch.instance_types
    others = [instance_type for instance_type in types if instance_type != reserved]
    if not (reserved and others):
        return None
    return Difference(reserved, listed(others), Edit(*launch.instance_type_setting), len(others) == len(types))


def _platform(launch: Launch, reservation: Reservation) -> Difference | None:
    if not (launch.family or launch.is_amazon_linux) or (reserved := reservation.platform) is None:
        return None
    launched = "Windows" if launch.family is Family.WINDOWS else "Linux/UNIX"
    return None if reserved == launched else Difference(reserved, launched, Edit(*launch.image_setting))


def _tenancy(launch: Launch, reservation: Reservation) -> Difference | None:
    reserved, launched = reservation.tenancy, launch.tenancy or "default"
    if launched == "default" and launch.fleet.vpc.agree(lambda vpc: vpc.tenancy) == "dedicated":
        launched = "dedicated"
    if reserved == launched:
        return None
    edit = Edit(launch.template, "placement.tenancy") if launch.template else Edit(launch.fleet, "tenancy")
    return Difference(f"{reserved} tenancy", f"{launched} tenancy", edit)


def _compare(
    launch: Launch, difference: Callable[[Launch, Reservation], Difference | None], reserved_path: str
) -> Faults:
    choice = launch.reservation_choice
    differing = choice.reservations.where(lambda reservation: difference(launch, reservation)) if choice else None
    if choice is None or not differing or not differing.complete:
        return
    reserved, launched, edit, _ = differing.answers[0]
    if not (always := all(answer.is_total for answer in differing.answers)) and choice.is_scaling_groups_own:
        return
    yield violation(
        launch.fleet,
        f"{launch.fleet} launches {launched} into {differing.items[0]}, which is for {reserved}.",
        effect="The reservation stays idle." if choice.falls_back else "Those launches fail.",
        fix=f"launch {reserved}, or target another reservation",
        certain=always and not choice.is_scaling_groups_own,
        kind=f"other-{difference.__name__.strip('_')}",
        detail=launch.name,
        edits=[edit, Edit(differing.items[0], reserved_path), Edit(choice.holder, TARGET_PATH)],
    )


rule.check_launches(Fleet)(partial(_compare, difference=_type, reserved_path="instanceType"))
rule.check_launches(Fleet)(partial(_compare, difference=_platform, reserved_path="instancePlatform"))
rule.check_launches(Fleet)(partial(_compare, difference=_tenancy, reserved_path="tenancy"))
