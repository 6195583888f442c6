"""Two subnets of one VPC have IPv4 or IPv6 blocks that overlap.

Why: Whatever their zones, AWS fails the second with `InvalidSubnet.Conflict`.

Example:
    aws.ec2.Subnet("a", vpc_id=vpc.id, cidr_block="10.0.0.0/20")
    aws.ec2.Subnet("b", vpc_id=vpc.id, cidr_block="10.0.1.0/24")

Use instead:
    aws.ec2.Subnet("a", vpc_id=vpc.id, cidr_block="10.0.0.0/20")
    aws.ec2.Subnet("b", vpc_id=vpc.id, cidr_block="10.0.16.0/24")

Fix: Give each subnet a range of its own. Change the new one, because another block replaces a deployed subnet.

Errors:
    InvalidSubnet.Conflict

References:
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateSubnet.html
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
        # Another block replaces a subnet, so the one to change is the one that does not exist yet.
        new = [it for it in (subnet, other) if not it.exists]
        yield violation(
            subnet,
            f"{subnet} ({cidr}) overlaps {other} ({other.block(version)}) in {subnet.vpc.one()}.",
            effect="AWS refuses the second of them with InvalidSubnet.Conflict.",
            fix=f"give {new[0] if len(new) == 1 else 'one of them'} a free range",
            # What was read from AWS may be a subnet that this very update deletes.
            certain=not other.resource.is_observed,
            path=BLOCK_KEYS[version],
            kind="overlap",
            edits=[Edit(it, BLOCK_KEYS[version]) for it in new or (subnet, other)],
        )


rule.check(Subnet)(partial(_own_range, version=4))
rule.check(Subnet)(partial(_own_range, version=6))
