"""Nodes are launched outside the zone of their capacity reservation.

Why: A reservation lives in one zone, and a launch that targets it in any other fails. So one reservation id with
subnets in two zones is wrong, whichever zone it is in. One failed launch can fail a managed group. An Auto Scaling
group tries again, so it only gets a warning while some of its subnets are right.

Example:
    template = aws.ec2.LaunchTemplate("gpu", capacity_reservation_specification={
        "capacity_reservation_target": {"capacity_reservation_id": reserved.id},
    })
    aws.eks.NodeGroup("gpu", launch_template={"id": template.id, ...}, subnet_ids=[zone_a.id, zone_b.id], ...)

Use instead:
    template = aws.ec2.LaunchTemplate("gpu", capacity_reservation_specification={
        "capacity_reservation_target": {"capacity_reservation_id": reserved.id},
    })
    aws.eks.NodeGroup("gpu", launch_template={"id": template.id, ...}, subnet_ids=[zone_a.id], ...)

Fix: Give the group only the subnets in the reservation's zone.

Unconfirmed: That an Auto Scaling group with subnets in several zones still fills the reservation in the end.

Errors:
    Capacity Reservation's attribute does not match with requested instance parameter
    AsgInstanceLaunchFailures

References:
    https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/capacity-reservations-using.html
    https://docs.aws.amazon.com/autoscaling/ec2/userguide/use-ec2-capacity-reservations.html
    https://github.com/aws/containers-roadmap/issues/2204
"""

from ...model import Candidates, Fleet, Launch, Reservation, Undecided, any_of, listed
from ...model.eks.launch import subnets_path
from ...model.network.zone import Place, distinct_zones
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("capacity-reservation-zone", Level.MANDATORY, __doc__)

_FAILS = "Launches there fail, because the reservation's zone does not match."
_FALLS_BACK = "Instances there run On-Demand, while the reservation is billed and idle."
_NOT_KNOWN_YET = " Which subnets it gets is known only once they exist."


@rule.check_launches(Fleet)
def outside_reserved_zone(launch: Launch) -> Faults:
    choice = launch.reservation_choice
    if choice is None or not choice.has_target:
        return
    reservations = choice.reservations or choice.groups.then(lambda group: group.reservations)
    try:
        zones = [reservation.zone for reservation in reservations.at_most()]
    except Undecided:
        if not choice.falls_back and not choice.is_scaling_groups_own:
            yield from _in_one_zone(launch, reservations)
        raise

    def is_elsewhere(place: Place) -> bool:
        return not any_of(zones, place.zone.same_as)

    fleet = launch.fleet
    outside = fleet.places.where(is_elsewhere) if zones else None
    # A group with a template for each zone is right to span them.
    if not outside or (not outside.complete and (len(list(fleet.launches)) > 1 or not choice.reservations)):
        return
    fails = not choice.falls_back and bool(choice.reservations)
    reserved = listed(dict.fromkeys(map(str, zones)))
    yield violation(
        fleet,
        f"{fleet} targets {listed(reservations)} in {reserved}, and {outside.uses} in "
        f"{listed(distinct_zones(outside.items))}.",
        effect=(_FALLS_BACK if choice.falls_back else _FAILS) + ("" if outside.certain else _NOT_KNOWN_YET),
        fix=f"{'give it' if outside.certain else 'check that it gets'} only subnets in {reserved}",
        certain=fails and outside.certain and (outside.complete or fleet.is_managed),
        path=subnets_path(fleet),
        detail=launch.name,
        edits=[Edit(fleet, subnets_path(fleet)), *(Edit(it, "availabilityZone") for it in reservations)],
    )


def _in_one_zone(launch: Launch, reservations: Candidates[Reservation]) -> Faults:
    fleet, places = launch.fleet, launch.fleet.places
    sure_zones = distinct_zones(places.sure)
    zones = sure_zones if len(sure_zones) > 1 else distinct_zones(places)
    if len(zones) > 1 and len(list(fleet.launches)) == 1:
        yield violation(
            fleet,
            f"{fleet} targets {listed(reservations) or 'a capacity reservation'}, which lives in one zone, "
            f"and {'uses' if len(sure_zones) > 1 else 'may use'} subnets in {listed(zones)}.",
            effect="Launches in any other zone than the reservation's fail.",
            fix="give it only the subnets in the reservation's zone",
            certain=fleet.is_managed and len(sure_zones) > 1,
            path=subnets_path(fleet),
        )
