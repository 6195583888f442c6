"""What the cases of this area share."""

from ..parts import (
    dual_stack,
)


def secondary(s, cidr, name="more", vpc=None):
    return s.add("ec2.VpcIpv4CidrBlockAssociation", name, vpcId=(vpc or s.vpc).id, cidrBlock=cidr)


def peer(s, vpc, name="link"):
    return s.add("ec2.VpcPeeringConnection", name, vpcId=s.vpc.id, peerVpcId=vpc.id)


def expose(s):
    dual_stack(s)
    return s.route("ipv6", s.private_table, "::/0", gatewayId=s.igw.id)
