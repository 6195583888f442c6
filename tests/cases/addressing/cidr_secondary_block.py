from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    other_vpc,
)
from .parts import secondary

case = cases_of("cidr-secondary-block")


@case(BLOCK, cidr=["192.168.0.0/16", "172.16.0.0/16", "198.19.0.0/16", "169.254.0.0/16", "10.0.128.0/17"])
def refused(s, cidr):
    """https://github.com/aws/aws-eks-best-practices/issues/633"""
    secondary(s, cidr)


@case(BLOCK)
def private_beside_shared_space(s):
    secondary(s, "10.5.0.0/16", vpc=other_vpc(s, "100.64.0.0/16"))


@case(BLOCK)
def two_that_overlap(s):
    secondary(s, "100.64.0.0/16")
    secondary(s, "100.64.0.0/18", "second")


@case(WARN, pair=[("172.16.0.0/16", "172.31.0.0/16"), ("10.1.0.0/16", "10.0.0.0/16")])
def only_documented(s, pair):
    secondary(s, pair[1], vpc=other_vpc(s, pair[0]))


@case(PASS, cidr=["10.1.0.0/16", "100.64.0.0/16", "198.18.0.0/16", "172.32.0.0/16"])
def allowed(s, cidr):
    secondary(s, cidr)
