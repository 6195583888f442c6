from ..case import PASS, WARN, cases_of
from .parts import in_resource_group, managed_in_zone_a, reserve, targeting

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
    s.nodes(name="plain", subnets=s.private[:1], **in_resource_group(s, reservation)).set(desiredCapacity=9, maxSize=9)
