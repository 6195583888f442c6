"""Two subnets of one VPC overlap, in either family.

Why: Whatever their zones, AWS fails the second with `InvalidSubnet.Conflict`.

Example:
    aws.ec2.Subnet("a", vpc_id=vpc.id, cidr_block="10.0.0.0/20")
    aws.ec2.Subnet("b", vpc_id=vpc.id, cidr_block="10.0.1.0/24")

Fix: Give each subnet a range of its own.
"""

from functools import partial

from ...model import Subnet
from ...model.network.vpc import BLOCK_KEYS
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("cidr-subnet-overlap", Level.MANDATORY, __doc__)


def _own_range(subnet: Subnet, version: int) -> Faults:
    cidr = subnet.own_block(version)
    if cidr is None or (overlap := subnet.vpc.one().overlapping_subnets.get((subnet, version))) is None:
        return
    other, is_inner = overlap
    if is_inner or not other.is_own:
        yield violation(
            subnet,
            f"{subnet} ({cidr}) overlaps {other} ({other.block(version)}) in {subnet.vpc.one()}.",
            effect="AWS refuses the second of them with InvalidSubnet.Conflict.",
            fix="give one of them a free range",
            # What was read from AWS may be a subnet that this very update deletes.
            certain=not other.resource.is_observed,
            path=BLOCK_KEYS[version],
            kind="overlap",
            edits=[Edit(it, BLOCK_KEYS[version]) for it in (subnet, other)],
        )


rule.check(Subnet)(partial(_own_range, version=4))
rule.check(Subnet)(partial(_own_range, version=6))
