from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from .parts import GROUPS, in_resource_group, managed_in_zone_a, own_target, reserve, targeting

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


@case(WARN)
def three_reserved_and_spread_over_zones(s):
    """https://dev.classmethod.jp/en/articles/ec2-auto-scaling-reservations-then-balanced/"""
    reservation = reserve(s, instanceCount=3, instanceMatchCriteria="targeted")
    s.nodes(**targeting(reservation.id)).set(desiredCapacity=3)
