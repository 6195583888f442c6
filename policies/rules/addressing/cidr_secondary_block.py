"""A VPC is given a secondary block that AWS refuses beside its primary one.

Why: A VPC's blocks must all come from the same one of `10.0.0.0/8`, `172.16.0.0/12`, `192.168.0.0/16` and
`198.19.0.0/16`, if they come from any of them. A VPC also cannot add a link-local block, or one that overlaps a block
that it has.

Example:
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    aws.ec2.VpcIpv4CidrBlockAssociation("pods", vpc_id=vpc.id, cidr_block="192.168.0.0/16")

Use instead:
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    aws.ec2.VpcIpv4CidrBlockAssociation("pods", vpc_id=vpc.id, cidr_block="100.64.0.0/16")

Fix: Add a free block from the primary's own range, or from `100.64.0.0/10`.

Unconfirmed: The VPC guide of 2023 also bars `172.31.0.0/16` from a VPC in `172.16.0.0/12`, and `10.0.0.0/16` from one
in `10.0.0.0/15`. Whether AWS still enforces these is not known, so they only warn.

Errors:
    InvalidVpc.Range

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/vpc-cidr-blocks.html
    https://github.com/aws/aws-eks-best-practices/issues/633
"""

from functools import partial

from ...model import BlockAssociation, Cidr
from ...model.cidr import RFC_1918, block
from ...model.network.vpc import BLOCK_KEYS
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("cidr-secondary-block", Level.MANDATORY, __doc__)

_RESTRICTED = (*RFC_1918, block("198.19.0.0/16"))
_LINK_LOCAL = block("169.254.0.0/16")
_DOCUMENTED = ((block("172.16.0.0/12"), block("172.31.0.0/16")), (block("10.0.0.0/15"), block("10.0.0.0/16")))
"""A primary in the first may not add from the second, says the guide. Whether that still holds is unconfirmed."""
_REFUSED = "AWS refuses the association, and the update fails."
_FIX = "use a free block from the primary's own range, or from 100.64.0.0/10"


def _range_of(cidr: Cidr) -> Cidr | None:
    return next((restricted for restricted in _RESTRICTED if restricted.contains(cidr)), None)


@rule.check(BlockAssociation)
def allowed_block(association: BlockAssociation) -> Faults:
    added = association.block(4) or association.block(6)
    if added is None:
        return
    fault = partial(violation, association, path=BLOCK_KEYS[added.version])
    if _LINK_LOCAL.overlaps(added):
        yield fault(f"{association} adds {added}, which is link-local.", effect=_REFUSED, fix=_FIX, kind="link-local")
        return
    vpc = association.vpc.one()
    adds = f"{association} adds {added} to {vpc}"
    if overlap := vpc.overlapping_blocks.get(association):
        _, holder, other = overlap
        cause = f"{adds}, which already has {other}."
        yield fault(
            cause, effect=_REFUSED, fix="use a free block", kind="overlap", certain=not holder.resource.is_observed
        )
    elif added.version == 4 and (primary := vpc.block(4)):
        cause = f"{adds}, whose primary block is {primary}."
        if _range_of(added) not in (None, _range_of(primary)):
            yield fault(cause, effect=_REFUSED, fix=_FIX, kind="restricted-range")
        elif any(home.contains(primary) and barred.contains(added) for home, barred in _DOCUMENTED):
            yield fault(
                cause,
                kind="restricted-range",
                effect="The VPC guide says that AWS refuses this pair.",
                fix=_FIX,
                certain=False,
            )
