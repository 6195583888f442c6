"""The reservation in another zone: the group is given the wrong subnet."""

import pulumi_aws as aws
from parts import FIXED, Cluster, Network

network = Network().route()
reservation = aws.ec2.CapacityReservation(
    "gpu",
    availability_zone="us-west-2a",
    instance_type="p5.48xlarge",
    instance_platform="Linux/UNIX",
    instance_count=2,
    instance_match_criteria="targeted",
)
cluster = Cluster([subnet.id for subnet in network.private])
cluster.managed_group("gpu", [network.private[0 if FIXED else 1].id], reservation.id)
