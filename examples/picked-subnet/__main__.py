"""The reservation in another zone again, with the subnet picked from a list, as it is from an awsx VPC.

The pick depends on every subnet, so a first preview cannot tell which one it is. The second look during `up` can.
"""

import pulumi
import pulumi_aws as aws
from parts import FIXED, Cluster, Network


def routed(tier: str, subnets: list[aws.ec2.Subnet], **target: pulumi.Input[str]) -> list[pulumi.Output[str]]:
    table = aws.ec2.RouteTable(tier, vpc_id=network.vpc.id, routes=[{"cidr_block": "0.0.0.0/0", **target}])
    return [
        aws.ec2.RouteTableAssociation(f"{tier}-{n}", subnet_id=subnet.id, route_table_id=table.id).id
        for n, subnet in enumerate(subnets)
    ]


network = Network()
routes = [
    *routed("public", network.public, gateway_id=network.igw.id),
    *routed("private", network.private, nat_gateway_id=network.nat.id),
]
# Like a component's output, the list is ready once the whole network is.
private_subnet_ids = pulumi.Output.all([subnet.id for subnet in network.private], routes)[0]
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
