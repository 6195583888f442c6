from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    dual_stack,
)
from ..unread import MAKERS, unread
from .parts import secondary

case = cases_of("cidr-subnet-in-vpc")


@case(BLOCK)
def outside(s):
    s.subnet("pods", "100.64.0.0/18")


@case(BLOCK)
def across_two_blocks(s):
    blocks = [secondary(s, "100.64.0.0/17"), secondary(s, "100.64.128.0/17", "second")]
    s.subnet("pods", "100.64.0.0/16").after(*blocks)


@case(BLOCK)
def vpc_with_no_ipv6(s):
    s.private[0].set(ipv6CidrBlock="2001:db8::/64")


@case(BLOCK, first=PASS)
def outside_a_generated_block(s):
    dual_stack(s)
    s.private[0].set(ipv6CidrBlock="2001:db8:9::/64")


@case(PASS)
def whole_block_or_unseen_vpc(s):
    s.subnet("pods", "100.64.0.0/16", vpcId=secondary(s, "100.64.0.0/16")["vpcId"])
    s.subnet("elsewhere", "192.168.0.0/24", vpcId="vpc-0f")


@case(WARN, first=BLOCK)
def protected_vpc(s):
    """Once it exists it may be one that was imported, with a secondary block that no program declares."""
    s.vpc.state["protect"] = True
    s.subnet("pods", "100.64.0.0/18")


@case(PASS, maker=MAKERS)
def block_made_otherwise(s, maker):
    s.subnet("pods", "100.64.0.0/18", s.private_table).after(unread(s, maker, "VPCCidrBlock", s.vpc))
