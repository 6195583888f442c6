"""The IPv6 route that crashed another stack: private subnets send `::/0` to the internet gateway."""

import pulumi_aws as aws
from parts import FIXED, Network

network = Network()
if FIXED:
    target = {"egress_only_gateway_id": aws.ec2.EgressOnlyInternetGateway("egress", vpc_id=network.vpc.id).id}
else:
    target = {"gateway_id": network.igw.id}
network.route(
    private=[{"cidr_block": "0.0.0.0/0", "nat_gateway_id": network.nat.id}, {"ipv6_cidr_block": "::/0", **target}]
)
