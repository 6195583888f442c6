from ..case import BLOCK, PASS, WARN, cases_of
from .parts import GROUPS, managed_in_zone_a, own_target, reserve, targeting

case = cases_of("capacity-reservation-market")


BLOCK_MARKET = {"instanceMarketOptions": {"marketType": "capacity-block"}}


@case(BLOCK, shape=[*GROUPS, "instance"])
def spot(s, shape):
    s.nodes(shape, subnets=s.private[:1], instanceMarketOptions={"marketType": "spot"}, **targeting(reserve(s).id))


@case(WARN)
def spot_managed_group(s):
    managed_in_zone_a(s, targeting("cr-01"), capacityType="SPOT")


@case(BLOCK, preference=["none", "open"])
def target_and_preference(s, preference):
    managed_in_zone_a(s, targeting("cr-01", preference))


@case(BLOCK, shape=GROUPS)
def block_with_no_market(s, shape):
    """https://github.com/awslabs/awsome-distributed-ai/pull/334"""
    s.nodes(shape, subnets=s.private[:1], **targeting(reserve(s, "CapacityBlockReservation").id))


@case(BLOCK, lacking=["capacityType", "instanceMarketOptions", "capacityReservationSpecification", "instanceType"])
def incomplete_managed_block(s, lacking):
    managed_in_zone_a(s, targeting("cr-01") | BLOCK_MARKET, capacityType="CAPACITY_BLOCK").set(**{lacking: None})
    s.settings.set(**{lacking: None})


@case(BLOCK)
def ordinary_reservation_as_a_block(s):
    s.nodes(subnets=s.private[:1], **targeting(reserve(s).id), **BLOCK_MARKET)


@case(PASS)
def complete_blocks(s):
    managed_in_zone_a(s, targeting("cr-01") | BLOCK_MARKET, capacityType="CAPACITY_BLOCK")
    own_target(s.nodes(name="plain", subnets=s.private[:1]), [reserve(s, "CapacityBlockReservation")], "only")


@case(PASS)
def mixed_with_an_on_demand_share(s):
    group = s.nodes("mixed", subnets=s.private[:1], **targeting(reserve(s).id)).set(desiredCapacity=9, maxSize=9)
    group.inputs["mixedInstancesPolicy"]["instancesDistribution"] = {
        "onDemandBaseCapacity": 2,
        "onDemandPercentageAboveBaseCapacity": 0,
    }


def empty_target(**more):
    return {"capacityReservationSpecification": {"capacityReservationTarget": {}, **more}}


@case(BLOCK)
def block_with_an_empty_target(s):
    """https://github.com/eksctl-io/eksctl/issues/8542"""
    managed_in_zone_a(s, empty_target() | BLOCK_MARKET, capacityType="CAPACITY_BLOCK")


@case(PASS)
def empty_target_is_none(s):
    s.nodes(instanceMarketOptions={"marketType": "spot"}, **empty_target(capacityReservationPreference="open"))
    s.nodes("managed", "blank", **targeting("", "none"))
