"""A subnet in a secondary block does not wait for that block's association.

Why: The two are created at the same time. The subnet may fail with `InvalidSubnet.Range`, and on destroy the
association may fail to go.

Example:
    pods = aws.ec2.VpcIpv4CidrBlockAssociation("pods", vpc_id=vpc.id, cidr_block="100.64.0.0/16")
    aws.ec2.Subnet("pods-a", vpc_id=vpc.id, cidr_block="100.64.0.0/18")

Use instead:
    pods = aws.ec2.VpcIpv4CidrBlockAssociation("pods", vpc_id=vpc.id, cidr_block="100.64.0.0/16")
    aws.ec2.Subnet("pods-a", vpc_id=pods.vpc_id, cidr_block="100.64.0.0/18")

Fix: Take the subnet's `vpcId` from the association, or add the association to `dependsOn`.

Errors:
    InvalidSubnet.Range

References:
    https://github.com/hashicorp/terraform-provider-aws/issues/9592
    https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/861
"""

from functools import partial

from ...model import BlockAssociation, Subnet
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("cidr-association-order", Level.ADVISORY, __doc__)


def _waits_for_block(subnet: Subnet, version: int) -> Faults:
    vpc = subnet.vpc.one()
    if not vpc.associations or (cidr := subnet.own_block(version)) is None:
        return
    holder = vpc.holder_of(cidr)
    if isinstance(holder, BlockAssociation) and holder.is_own and not subnet.depends_on(holder, through_parents=True):
        yield violation(
            subnet,
            f"{subnet} lies in the block that {holder} adds, and does not depend on it.",
            effect="The subnet may be created first, and fail with InvalidSubnet.Range.",
            fix="take vpcId from the association, or add it to dependsOn",
            path="vpcId",
            kind="races-association",
            detail=f"ipv{version}",
        )


rule.check(Subnet)(partial(_waits_for_block, version=4))
rule.check(Subnet)(partial(_waits_for_block, version=6))
