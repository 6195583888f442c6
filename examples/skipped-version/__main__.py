"""The upgrade that EKS refuses: deploy it with the setting `version` at 1.31, then remove that and preview."""

import pulumi
import pulumi_aws as aws
from parts import FIXED, Network, role

network = Network().route()
aws.eks.Cluster(
    "shop",
    version=pulumi.Config().get("version") or ("1.32" if FIXED else "1.33"),
    role_arn=role("cluster", "eks.amazonaws.com", "AmazonEKSClusterPolicy").arn,
    access_config={"authentication_mode": "API"},
    vpc_config={"subnet_ids": [subnet.id for subnet in network.private]},
)
