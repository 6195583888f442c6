from ..case import PASS, WARN, cases_of
from .parts import ELB

case = cases_of("tags-subnet-role-value")


@case(WARN, value=["true", True, "shared"])
def ignored_value(s, value):
    s.public[0].set(tags={ELB: value})


@case(PASS, value=["", "0", 1])
def accepted_value(s, value):
    s.subnet("third", "10.0.20.0/24", s.public_table, tags={ELB: value})
