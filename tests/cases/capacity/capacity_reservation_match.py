from ..case import BLOCK, PASS, WARN, cases_of
from .parts import GROUPS, managed_in_zone_a, own_target, reserve, targeting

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
