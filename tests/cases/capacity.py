from tools.program import computed
from tools.shop import SELF_MANAGED

from .case import BLOCK, PASS, WARN, cases_of
from .parts import release

GROUPS = ("template", "mixed")


def reserve(s, kind="CapacityReservation", name="reserved", **inputs):
    defaults = {
        "availabilityZone": "us-west-2a",
        "instanceType": "m6i.large",
        "instancePlatform": "Linux/UNIX",
        "instanceCount": 4,
    }
    return s.add(f"ec2.{kind}", name, **defaults | inputs)


def targeting(key, preference=None, field="capacityReservationId"):
    return {
        "capacityReservationSpecification": {
            "capacityReservationTarget": {field: key},
            "capacityReservationPreference": preference,
        }
    }


def own_target(group, reservations, preference):
    return group.set(
        **targeting([it.id for it in reservations], f"capacity-reservations-{preference}", "capacityReservationIds")
    )


def in_resource_group(s, reservation):
    group = s.add("resourcegroups.Group", "pool")
    s.add("resourcegroups.Resource", "member", groupArn=group["arn"], resourceArn=reservation["arn"])
    return targeting(group["arn"], field="capacityReservationResourceGroupArn")


def managed_in_zone_a(s, template, **inputs):
    return s.managed(template={"instanceType": "m6i.large"} | template, subnetIds=[s.private[0].id], **inputs)


case = cases_of("capacity-reservation-zone")


@case(BLOCK, shape=["managed", *GROUPS, "instance"])
def other_zone(s, shape):
    s.nodes(shape, subnets=s.private[1:], **targeting(reserve(s).id))


@case(BLOCK, first=WARN, literal=[True, False])
def managed_in_two_zones(s, literal):
    s.nodes("managed", **targeting("cr-0123456789abcdef0" if literal else reserve(s).id))


@case(WARN, literal=[True, False])
def plain_group_in_two_zones(s, literal):
    s.nodes(**targeting("cr-0123456789abcdef0" if literal else reserve(s).id))


@case(BLOCK)
def no_node_and_no_subnet(s):
    template = s.add("ec2.LaunchTemplate", "batch", instanceType="m6i.large", **targeting(reserve(s).id))
    s.add("autoscaling.Group", "batch", availabilityZones=["us-west-2b"], launchTemplate={"name": template["name"]})


@case(BLOCK)
def own_target_only(s):
    own_target(s.nodes(subnets=s.private[1:]), [reserve(s)], "only")


@case(WARN)
def own_target_first_wins_over_the_template(s):
    reservation = reserve(s)
    own_target(s.nodes(subnets=s.private[1:], **targeting(reservation.id)), [reservation], "first")


@case(WARN)
def resource_group_elsewhere(s):
    s.nodes(subnets=s.private[1:], **in_resource_group(s, reserve(s)))


@case(PASS, first=WARN)
def one_of_a_components_subnets(s):
    s.nodes("managed", **targeting(reserve(s).id)).set(subnetIds=[computed(s.private[0].id, *s.private)])


@case(PASS)
def a_reservation_in_each_zone(s):
    own_target(s.nodes(), [reserve(s), reserve(s, name="second", availabilityZone="us-west-2b")], "only")


@case(PASS)
def zone_id_is_not_a_name(s):
    subnet = s.subnet("by-id", "10.0.20.0/24", s.private_table, availabilityZone=None, availabilityZoneId="usw2-az2")
    s.nodes("managed", subnets=[subnet], **targeting(reserve(s).id))


@case(PASS)
def resource_group_or_ignored_placement(s):
    s.nodes(name="spread", **in_resource_group(s, reserve(s)))
    managed_in_zone_a(s, targeting("cr-01") | {"placement": {"availabilityZone": "us-west-2b"}})


case = cases_of("capacity-reservation-unused")


@case(WARN)
def targeted(s):
    reserve(s, instanceMatchCriteria="targeted")
    s.nodes()


@case(WARN)
def open_but_avoided(s):
    reserve(s)
    s.nodes(capacityReservationSpecification={"capacityReservationPreference": "none"})


@case(PASS, user=["id", "group", "karpenter", "open", "elsewhere"])
def in_use(s, user):
    reservation = reserve(s, instanceMatchCriteria="open" if user == "open" else "targeted")
    if user == "karpenter":
        release(s, "karpenter")
    if user != "elsewhere":
        target = (
            targeting(reservation.id) if user == "id" else in_resource_group(s, reservation) if user == "group" else {}
        )
        s.nodes(subnets=s.private[:1], **target)


case = cases_of("capacity-reservation-match")


@case(BLOCK, shape=["managed", *GROUPS, "instance"])
def other_type(s, shape):
    s.nodes(shape, subnets=s.private[:1], **targeting(reserve(s, instanceType="p5.48xlarge").id))


@case(BLOCK)
def default_type_of_a_managed_group(s):
    managed_in_zone_a(s, targeting(reserve(s).id) | {"instanceType": None})


@case(WARN)
def some_types(s):
    managed_in_zone_a(s, targeting(reserve(s).id) | {"instanceType": None}, instanceTypes=["m6i.large", "m5.large"])


@case(BLOCK)
def overrides(s):
    group = s.nodes("mixed", subnets=s.private[:1], **targeting(reserve(s).id))
    group.inputs["mixedInstancesPolicy"]["launchTemplate"]["overrides"] = [{"instanceType": "m5.large"}]


@case(BLOCK)
def platform(s):
    managed_in_zone_a(s, targeting(reserve(s).id), amiType="WINDOWS_CORE_2022_x86_64")


@case(BLOCK, where=["template", "vpc", "reservation"])
def tenancy(s, where):
    s.vpc.set(instanceTenancy="dedicated" if where == "vpc" else None)
    reservation = reserve(s, tenancy="dedicated" if where == "reservation" else None)
    managed_in_zone_a(
        s, targeting(reservation.id) | {"placement": {"tenancy": "host"} if where == "template" else None}
    )


@case(WARN)
def falling_back(s):
    own_target(s.nodes(subnets=s.private[:1]), [reserve(s, instanceType="p5.48xlarge")], "first")


@case(PASS)
def custom_image_in_a_dedicated_vpc(s):
    s.vpc.set(instanceTenancy="dedicated")
    s.nodes(subnets=s.private[:1], **targeting(reserve(s, instancePlatform="Ubuntu Pro", tenancy="dedicated").id))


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
    group = s.nodes("mixed", subnets=s.private[:1], **targeting(reserve(s).id)).set(desiredCapacity=9)
    group.inputs["mixedInstancesPolicy"]["instancesDistribution"] = {
        "onDemandBaseCapacity": 2,
        "onDemandPercentageAboveBaseCapacity": 0,
    }


case = cases_of("capacity-reservation-count")


@case(WARN)
def sum_of_two_groups(s):
    target = targeting(reserve(s).id)
    managed_in_zone_a(s, target)
    s.nodes(name="plain", subnets=s.private[:1], **target).set(desiredCapacity=3)


@case(PASS)
def larger_maximum_or_falling_back(s):
    reservation = reserve(s, instanceCount=2)
    managed_in_zone_a(s, targeting(reservation.id))
    s.nodes(name="plain", subnets=s.private[:1], **in_resource_group(s, reservation)).set(desiredCapacity=9)


case = cases_of("capacity-placement-group")


def placement(s, strategy="cluster"):
    return s.add("ec2.PlacementGroup", "near", strategy=strategy)


@case(BLOCK, first=WARN, shape=["managed", *GROUPS])
def template_over_two_zones(s, shape):
    s.nodes(shape, placement={"groupName": placement(s)["name"]})


@case(BLOCK, first=WARN, shape=SELF_MANAGED[:3])
def group_over_two_zones(s, shape):
    s.nodes(shape).set(placementGroup=placement(s).id)


@case(BLOCK)
def reserved_in_a_spread_group(s):
    reserve(s, placementGroupArn=placement(s, "spread")["arn"])


@case(BLOCK)
def launch_outside_the_reserved_group(s):
    managed_in_zone_a(s, targeting(reserve(s, placementGroupArn=placement(s)["arn"]).id))


@case(WARN)
def reservation_outside_the_group(s):
    managed_in_zone_a(s, targeting(reserve(s).id) | {"placement": {"groupName": placement(s)["name"]}})


@case(PASS, strategy=["spread", "partition"])
def spanning_strategy(s, strategy):
    s.nodes(placement={"groupName": placement(s, strategy)["name"]})


@case(PASS, outside=[True, False])
def same_group(s, outside):
    group = placement(s)
    arn, name = (
        ("arn:aws:ec2:us-west-2:111122223333:placement-group/far", "far") if outside else (group["arn"], group["name"])
    )
    managed_in_zone_a(s, targeting(reserve(s, placementGroupArn=arn).id) | {"placement": {"groupName": name}})
