"""A subnet lies outside every block of its VPC.

Why: A subnet must fit inside one block: the primary or an associated one. AWS fails it with `InvalidSubnet.Range`.

Example:
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    aws.ec2.Subnet("pods", vpc_id=vpc.id, cidr_block="100.64.0.0/18")

Use instead:
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    pods = aws.ec2.VpcIpv4CidrBlockAssociation("pods", vpc_id=vpc.id, cidr_block="100.64.0.0/16")
    aws.ec2.Subnet("pods", vpc_id=pods.vpc_id, cidr_block="100.64.0.0/18")

Fix: Pick a block inside the VPC's, or add the range with a `VpcIpv4CidrBlockAssociation`.

Errors:
    InvalidSubnet.Range

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/subnet-sizing.html
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateSubnet.html
"""

from functools import partial

from ...model import Subnet, Vpc, listed
from ...model.network.vpc import BLOCK_KEYS
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("cidr-subnet-in-vpc", Level.MANDATORY, __doc__)


def _inside_vpc(subnet: Subnet, version: int) -> Faults:
    cidr = subnet.own_block(version)
    if cidr is None:
        return

    def has_no_room(vpc: Vpc) -> bool:
        if vpc.holder_of(cidr):
            return False
        vpc.require_all_blocks(version)
        return True

    if vpcs := subnet.vpc.certainly(has_no_room):
        blocks = listed(block for _, block in vpcs.items[0].known_blocks(version)) or f"no IPv{version} block"
        yield violation(
            subnet,
            f"{subnet} is {cidr}, and {vpcs} has {blocks}.",
            effect="AWS refuses the subnet with InvalidSubnet.Range.",
            fix=f"pick a block inside one of the VPC's, or add one with a VpcIpv{version}CidrBlockAssociation",
            path=BLOCK_KEYS[version],
            kind="outside-vpc",
            edits=[Edit(it, BLOCK_KEYS[version]) for it in (subnet, *vpcs.items) if it is subnet or not it.exists],
        )


rule.check(Subnet)(partial(_inside_vpc, version=4))
rule.check(Subnet)(partial(_inside_vpc, version=6))
