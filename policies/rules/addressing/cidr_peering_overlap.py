"""Two peered VPCs have blocks that overlap.

Why: The connection goes to `failed`. Secondary blocks count, whether or not they are routed, so a pod range that both
VPCs share is enough.

Example:
    east = aws.ec2.Vpc("east", cidr_block="10.0.0.0/16")
    west = aws.ec2.Vpc("west", cidr_block="10.0.0.0/16")
    aws.ec2.VpcPeeringConnection("link", vpc_id=east.id, peer_vpc_id=west.id)

Use instead:
    east = aws.ec2.Vpc("east", cidr_block="10.0.0.0/16")
    west = aws.ec2.Vpc("west", cidr_block="10.1.0.0/16")
    aws.ec2.VpcPeeringConnection("link", vpc_id=east.id, peer_vpc_id=west.id)

Fix: Give the VPCs distinct ranges, or join them by a transit gateway, which allows overlap. Another block replaces a
deployed VPC.

References:
    https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_CreateVpcPeeringConnection.html
    https://docs.aws.amazon.com/vpc/latest/userguide/vpc-cidr-blocks.html
"""

from ...model import Peering
from ...model.network.vpc import BLOCK_KEYS
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("cidr-peering-overlap", Level.MANDATORY, __doc__)

_LIVE_FIX = "use a transit gateway. Another block would replace the VPC or the subnets in that block"


@rule.check(Peering)
def overlapping_blocks(peering: Peering) -> Faults:
    requester, accepter = peering.requester.one(), peering.accepter.one()
    if requester is accepter and peering.accepter.doubt:
        raise peering.accepter.undecided()  # an id that is computed from one end is a look-up of the other
    for version in (4, 6):
        for holder, own in requester.known_blocks(version):
            if other := accepter.block_overlapping(own):
                holders = filter(None, (accepter.holder_of(other), holder))
                yield violation(
                    peering,
                    f"{peering} joins {requester} ({own}) and {accepter} ({other}), which overlap.",
                    effect="The connection goes to the state failed.",
                    fix=_LIVE_FIX
                    if requester.exists and accepter.exists
                    else "renumber a VPC that is not deployed yet, or use a transit gateway",
                    path="peerVpcId",
                    edits=[*(Edit(it, BLOCK_KEYS[version]) for it in holders), Edit(peering, "peerVpcId")],
                )
                return
    requester.require_all_blocks(4)
    accepter.require_all_blocks(4)
