"""The network and a GPU reservation, in a stack of their own."""

import pulumi
import pulumi_aws as aws
from parts import Network

network = Network().route()
reservation = aws.ec2.CapacityReservation(
    "gpu",
    availability_zone="us-west-2a",
    instance_type="p5.48xlarge",
    instance_platform="Linux/UNIX",
    instance_count=2,
    instance_match_criteria="targeted",
)
pulumi.export("public", [subnet.id for subnet in network.public])
pulumi.export("private", [subnet.id for subnet in network.private])
pulumi.export("reservation", reservation.id)
