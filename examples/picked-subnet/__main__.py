"""The reservation in another zone again, with the subnet picked from a list, as it is from an awsx VPC.

The pick depends on every subnet, so a first preview cannot tell which one it is. The second look during `up` can.
"""

import pulumi
import pulumi_aws as aws
from parts import FIXED, Cluster, Network

network = Network().route()
private_subnet_ids = pulumi.Output.all(*(subnet.id for subnet in network.private))
reservation = aws.ec2.CapacityReservation(
    "gpu",
    availability_zone="us-west-2a",
    instance_type="p5.48xlarge",
    instance_platform="Linux/UNIX",
    instance_count=2,
    instance_match_criteria="targeted",
)
cluster = Cluster(private_subnet_ids)
cluster.managed_group("gpu", [private_subnet_ids[0 if FIXED else 1]], reservation.id)
