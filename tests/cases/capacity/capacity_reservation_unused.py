from ..case import PASS, WARN, cases_of
from ..parts import release
from .parts import in_resource_group, reserve, targeting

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
