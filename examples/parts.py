"""The parts that the examples share, all of them sound."""

import base64
import json

import pulumi
import pulumi_aws as aws

FIXED = pulumi.Config().get_bool("fixed") or False
ZONES = ("us-west-2a", "us-west-2b")
UBUNTU_IMAGE = "resolve:ssm:/aws/service/canonical/ubuntu/eks/24.04/{}/stable/current/amd64/hvm/ebs-gp3/ami-id"


class Network:
    """A VPC with a public and a private subnet in two zones. `route` connects them."""

    def __init__(self) -> None:
        self.vpc = aws.ec2.Vpc(
            "main", cidr_block="10.0.0.0/16", enable_dns_hostnames=True, assign_generated_ipv6_cidr_block=True
        )
        self.igw = aws.ec2.InternetGateway("igw", vpc_id=self.vpc.id)
        self.public = self._subnets("public", 0, "kubernetes.io/role/elb")
        self.private = self._subnets("private", 10, "kubernetes.io/role/internal-elb")
        self.nat = aws.ec2.NatGateway("nat-a", subnet_id=self.public[0].id, allocation_id=aws.ec2.Eip("nat-a").id)

    def _subnets(self, tier: str, first: int, role: str) -> list[aws.ec2.Subnet]:
        return [
            aws.ec2.Subnet(
                f"{tier}-{zone[-1]}",
                vpc_id=self.vpc.id,
                cidr_block=f"10.0.{first + n}.0/24",
                availability_zone=zone,
                tags={role: "1"},
            )
            for n, zone in enumerate(ZONES)
        ]

    def route(self, public: list[dict] | None = None, private: list[dict] | None = None) -> "Network":
        tiers = {
            "public": (self.public, public or [{"cidr_block": "0.0.0.0/0", "gateway_id": self.igw.id}]),
            "private": (self.private, private or [{"cidr_block": "0.0.0.0/0", "nat_gateway_id": self.nat.id}]),
        }
        for tier, (subnets, routes) in tiers.items():
            table = aws.ec2.RouteTable(tier, vpc_id=self.vpc.id, routes=routes)
            for n, subnet in enumerate(subnets):
                aws.ec2.RouteTableAssociation(f"{tier}-{n}", subnet_id=subnet.id, route_table_id=table.id)
        return self


def role(name: str, service: str, *policies: str) -> aws.iam.Role:
    trust = {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": service}}],
    }
    made = aws.iam.Role(name, assume_role_policy=json.dumps(trust))
    for policy in policies:
        aws.iam.RolePolicyAttachment(f"{name}-{policy}", role=made.name, policy_arn=f"arn:aws:iam::aws:policy/{policy}")
    return made


class Cluster:
    """A cluster on the Kubernetes version that EKS picks, and the role for its nodes."""

    def __init__(self, subnet_ids: pulumi.Input[list[pulumi.Input[str]]]) -> None:
        self.eks = aws.eks.Cluster(
            "shop",
            role_arn=role("cluster", "eks.amazonaws.com", "AmazonEKSClusterPolicy").arn,
            access_config={"authentication_mode": "API"},
            vpc_config={"subnet_ids": subnet_ids},
        )
        policies = ("AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKS_CNI_Policy")
        self.node_role = role("nodes", "ec2.amazonaws.com", *policies)

    def managed_group(
        self, name: str, subnet_ids: pulumi.Input[list[pulumi.Input[str]]], reservation_id: pulumi.Input[str]
    ) -> None:
        template = aws.ec2.LaunchTemplate(
            name,
            instance_type="p5.48xlarge",
            capacity_reservation_specification={
                "capacity_reservation_target": {"capacity_reservation_id": reservation_id}
            },
        )
        aws.eks.NodeGroup(
            name,
            cluster_name=self.eks.name,
            node_role_arn=self.node_role.arn,
            ami_type="AL2023_x86_64_NVIDIA",
            subnet_ids=subnet_ids,
            launch_template={"id": template.id, "version": template.latest_version.apply(str)},
            scaling_config={"desired_size": 2, "min_size": 2, "max_size": 2},
        )

    def self_managed_group(
        self, subnets: list[aws.ec2.Subnet], *, propagate_tag: bool = True, extra_script: str = ""
    ) -> None:
        aws.eks.AccessEntry("nodes", cluster_name=self.eks.name, principal_arn=self.node_role.arn, type="EC2_LINUX")
        script = self.eks.name.apply(lambda name: f"#!/bin/bash\n/etc/eks/bootstrap.sh {name}\n{extra_script}")
        template = aws.ec2.LaunchTemplate(
            "workers",
            image_id=self.eks.version.apply(UBUNTU_IMAGE.format),
            instance_type="m6i.large",
            iam_instance_profile={"arn": aws.iam.InstanceProfile("nodes", role=self.node_role.name).arn},
            vpc_security_group_ids=[self.eks.vpc_config.cluster_security_group_id],
            user_data=script.apply(lambda text: base64.b64encode(text.encode()).decode()),
        )
        key = pulumi.Output.concat("kubernetes.io/cluster/", self.eks.name)
        aws.autoscaling.Group(
            "workers",
            min_size=2,
            max_size=2,
            vpc_zone_identifiers=[subnet.id for subnet in subnets],
            launch_template={"id": template.id, "version": template.latest_version.apply(str)},
            tags=[{"key": key, "value": "owned", "propagate_at_launch": propagate_tag}],
        )
