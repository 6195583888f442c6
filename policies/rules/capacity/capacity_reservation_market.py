"""Spot or Capacity Block settings contradict the capacity reservation.

Why: Spot never uses a reservation. A Capacity Block needs the market type `capacity-block`, which an On-Demand
reservation refuses. A managed group on one also needs the `capacityType` `CAPACITY_BLOCK`, and the reservation's id and
an instance type in its template. An empty `capacityReservationTarget` is not sent, so it counts as none. AWS refuses a
target beside the preference `none` or `open`.

Example:
    aws.ec2.LaunchTemplate("gpu", instance_market_options={"market_type": "spot"}, capacity_reservation_specification={
        "capacity_reservation_target": {"capacity_reservation_id": reserved.id},
    })

Use instead:
    aws.ec2.LaunchTemplate("gpu", capacity_reservation_specification={
        "capacity_reservation_target": {"capacity_reservation_id": reserved.id},
    })

Fix: Make the market type, the capacity type and the kind of reservation agree.

Unconfirmed: That a managed group with the `capacityType` `SPOT` fails when its template targets a reservation.

Errors:
    The market type (purchasing) option is not valid
    The request can include either a CapacityReservationId or a CapacityReservationPreference but not both

References:
    https://docs.aws.amazon.com/eks/latest/userguide/capacity-blocks-mng.html
    https://github.com/eksctl-io/eksctl/issues/8542
    https://github.com/awslabs/awsome-distributed-ai/pull/334
"""

from ...model import Candidates, Fleet, Launch, ManagedGroup, ReservationChoice, ScalingGroup, Settings, listed, or_else
from ...model.compute.capacity import CAPACITY_BLOCK_MARKET, PREFERENCE_PATH, RESERVATIONS_ONLY, TARGET_PATH
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("capacity-reservation-market", Level.MANDATORY, __doc__)

_FAILS = "Every launch fails."
_MARKET_PATH = "instanceMarketOptions.marketType"


def _insists(choice: ReservationChoice) -> bool:
    return choice.preference == RESERVATIONS_ONLY or choice.names_reservation


@rule.check(Settings, local=True)
def target_with_preference(settings: Settings) -> Faults:
    choice = settings.reservation_choice
    if choice.preference in ("none", "open") and choice.has_target:
        cause = f"{settings} has a reservation target, and the capacityReservationPreference {choice.preference}."
        yield violation(
            settings, cause, effect="AWS refuses the two together.", fix="remove the preference", path=PREFERENCE_PATH
        )


@rule.check(Settings, local=True)
def spot_market(settings: Settings) -> Faults:
    if settings.market == "spot" and _insists(settings.reservation_choice):
        cause = f"{settings} asks for Spot and for a capacity reservation."
        yield violation(
            settings,
            cause,
            effect="Spot never uses a reservation, so launches fail.",
            fix="remove one of the two",
            path=_MARKET_PATH,
            edits=[Edit(settings, _MARKET_PATH), Edit(settings, TARGET_PATH)],
        )


@rule.check_launches(Fleet)
def spot_group(launch: Launch) -> Faults:
    fleet, choice = launch.fleet, launch.reservation_choice
    if choice is None or not _insists(choice):
        return
    if choice.is_scaling_groups_own and launch.market == "spot":
        cause = f"{fleet} is set to use reservations, and {launch.source} asks for Spot."
        certain = choice.preference == RESERVATIONS_ONLY
        yield violation(
            fleet,
            cause,
            effect="Spot never uses a reservation.",
            fix="remove one of the two",
            certain=certain,
            path=PREFERENCE_PATH,
            detail=launch.name,
            edits=[Edit(launch.source or fleet, _MARKET_PATH), Edit(fleet, PREFERENCE_PATH)],
        )
    elif launch.market != "spot" and (
        (isinstance(fleet, ManagedGroup) and fleet.capacity_type == "SPOT")
        or (isinstance(fleet, ScalingGroup) and fleet.is_all_spot)
    ):
        cause = f"{fleet} runs only Spot instances, and targets a capacity reservation."
        path = "capacityType" if fleet.is_managed else "mixedInstancesPolicy.instancesDistribution"
        yield warning(
            fleet,
            cause,
            effect="Spot never uses a reservation, and launches may fail.",
            fix="run it On-Demand",
            path=path,
            detail=launch.name,
            edits=[Edit(fleet, path, "ON_DEMAND" if fleet.is_managed else None), Edit(choice.holder, TARGET_PATH)],
        )


@rule.check_launches(Fleet)
def capacity_block(launch: Launch) -> Faults:
    fleet, choice = launch.fleet, launch.reservation_choice
    has_market = launch.market == CAPACITY_BLOCK_MARKET
    has_type = isinstance(fleet, ManagedGroup) and fleet.capacity_type == "CAPACITY_BLOCK"
    reservations = choice.reservations if choice else Candidates()
    template = launch.template or fleet
    if (has_market or has_type) and (
        plain := or_else(lambda: reservations.certainly(lambda it: not it.is_capacity_block), None)
    ):
        cause = f"{fleet} is set up for a Capacity Block, and targets {plain}, an On-Demand reservation."
        yield violation(
            fleet,
            cause,
            effect=_FAILS,
            fix="remove the Capacity Block settings, or target a CapacityBlockReservation",
            kind="not-a-capacity-block",
            detail=launch.name,
            edits=[
                Edit(template, _MARKET_PATH) if has_market else Edit(fleet, "capacityType"),
                Edit(template, TARGET_PATH),
            ],
        )
    elif has_market or has_type or reservations.any(lambda reservation: reservation.is_capacity_block):
        lacking = {}
        if not has_market:
            lacking[f"{_MARKET_PATH} capacity-block in its template"] = Edit(
                template, _MARKET_PATH, CAPACITY_BLOCK_MARKET
            )
        if fleet.is_managed:
            if not has_type:
                lacking["capacityType CAPACITY_BLOCK"] = Edit(fleet, "capacityType", "CAPACITY_BLOCK")
            if not reservations:
                lacking["the block's capacityReservationId in its template"] = Edit(template, TARGET_PATH)
            if not (launch.template and launch.template.sets("instanceType")):
                lacking["an instanceType in its template"] = Edit(template, "instanceType")
        elif choice and choice.is_scaling_groups_own:
            return
        if lacking:
            effect = "EKS refuses the group." if fleet.is_managed else _FAILS
            yield violation(
                fleet,
                f"{fleet} uses a Capacity Block, and lacks {listed(lacking)}.",
                effect=effect,
                fix="add what it lacks",
                kind="incomplete-capacity-block",
                detail=launch.name,
                edits=lacking.values(),
            )
