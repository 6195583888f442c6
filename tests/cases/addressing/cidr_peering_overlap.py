from policies.testing.program import computed

from ..case import BLOCK, PASS, cases_of
from ..parts import (
    other_vpc,
)
from .parts import peer, secondary

case = cases_of("cidr-peering-overlap")


@case(BLOCK)
def primary_blocks(s):
    peer(s, other_vpc(s, "10.0.128.0/17"))


@case(BLOCK)
def shared_pod_range(s):
    other = other_vpc(s)
    secondary(s, "100.64.0.0/16")
    secondary(s, "100.64.0.0/16", "theirs", other)
    peer(s, other)


@case(PASS)
def peer_looked_up_by_the_requester(s):
    s.add("ec2.VpcPeeringConnection", "link", vpcId=s.vpc.id, peerVpcId=computed("vpc-0f", s.vpc))


@case(PASS)
def spokes_that_overlap_each_other(s):
    for name in ("east", "west"):
        peer(s, s.add("ec2.Vpc", name, cidrBlock="10.1.0.0/16"), name)
