"""A plain, well-made network and cluster, for tests to break and for benchmarks to repeat."""

from __future__ import annotations

import json
import os
from typing import Any

from ..model.eks.version import CALENDAR_VARIABLE
from .program import Declared, Program, encoded

TEST_DATE = "2026-11-01"
"""A day on which EKS supported the Kubernetes version of `Shop`."""
# A test must not begin to fail because a version's support has ended. The pack's child processes inherit this too.
os.environ.setdefault(CALENDAR_VARIABLE, TEST_DATE)

ANYWHERE = "0.0.0.0/0"
NODE_POLICIES = ("AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKS_CNI_Policy")
SHAPES = ("managed", "template", "mixed", "configuration", "instance", "cloudformation")
SELF_MANAGED = SHAPES[1:]


def trusting(service: str) -> str:
    return json.dumps(
        {"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": service}}]}
    )


def mime(*parts: tuple[str, str]) -> str:
    body = "".join(f"--PART\nContent-Type: {content_type}\n\n{text}\n" for content_type, text in parts)
    return f'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="PART"\n\n{body}--PART--\n'


class Network(Program):
    """A VPC with a public and a private subnet in each of two zones, and one NAT gateway."""

    def __init__(self, project: str = "shop", stack: str = "dev") -> None:
        super().__init__(project, stack)
        self.vpc = self.add("ec2.Vpc", "main", cidrBlock="10.0.0.0/16", enableDnsHostnames=True)
        self.igw = self.add("ec2.InternetGateway", "igw", vpcId=self.vpc.id)
        self.public_table, self.private_table = self.table("public"), self.table("private")
        self.associations: dict[Declared, Declared] = {}
        public = {"tags": {"kubernetes.io/role/elb": "1"}, "mapPublicIpOnLaunch": True}
        private = {"tags": {"kubernetes.io/role/internal-elb": "1"}}
        self.public = [
            self.subnet(f"public-{zone}", f"10.0.{n}.0/24", self.public_table, zone, **public)
            for n, zone in enumerate("ab")
        ]
        self.private = [
            self.subnet(f"private-{zone}", f"10.0.1{n}.0/24", self.private_table, zone, **private)
            for n, zone in enumerate("ab")
        ]
        self.eip = self.add("ec2.Eip", "nat-ip")
        self.nat = self.add("ec2.NatGateway", "nat", subnetId=self.public[0].id, allocationId=self.eip.id)
        self.public_route = self.route("public-out", self.public_table, gatewayId=self.igw.id)
        self.private_route = self.route("private-out", self.private_table, natGatewayId=self.nat.id)

    def table(self, name: str, **inputs: Any) -> Declared:
        return self.add("ec2.RouteTable", name, **{"vpcId": self.vpc.id} | inputs)

    def subnet(
        self, name: str, cidr: str | None, table: Declared | None = None, zone: str = "a", **inputs: Any
    ) -> Declared:
        subnet = self.add(
            "ec2.Subnet",
            name,
            **{"vpcId": self.vpc.id, "cidrBlock": cidr, "availabilityZone": f"us-west-2{zone}"} | inputs,
        )
        if table:
            self.associations[subnet] = self.add(
                "ec2.RouteTableAssociation", name, subnetId=subnet.id, routeTableId=table.id
            )
        return subnet

    def route(self, name: str, table: Declared, to: str = ANYWHERE, **target: Any) -> Declared:
        destination = {"destinationIpv6CidrBlock" if ":" in to else "destinationCidrBlock": to}
        return self.add("ec2.Route", name, **{"routeTableId": table.id} | destination | target)


class Shop(Network):
    """The network, and a cluster with no nodes yet."""

    def __init__(self, project: str = "shop", stack: str = "dev") -> None:
        super().__init__(project, stack)
        self.cluster = self.add(
            "eks.Cluster",
            "shop",
            version="1.31",
            accessConfig={"authenticationMode": "API"},
            vpcConfig={"subnetIds": [subnet.id for subnet in self.private]},
        )
        self.role = self.add("iam.Role", "nodes", assumeRolePolicy=trusting("ec2.amazonaws.com"))
        self.policies = [
            self.add(
                "iam.RolePolicyAttachment", name, role=self.role["name"], policyArn=f"arn:aws:iam::aws:policy/{name}"
            )
            for name in NODE_POLICIES
        ]
        self.profile = self.add("iam.InstanceProfile", "nodes", role=self.role["name"])
        self.entry = self.add(
            "eks.AccessEntry",
            "nodes",
            clusterName=self.cluster["name"],
            principalArn=self.role["arn"],
            type="EC2_LINUX",
        )
        self.cluster_tag = f"kubernetes.io/cluster/{self.cluster['name']}"
        self.cluster_group = self.cluster["vpcConfig.clusterSecurityGroupId"]
        self.bootstrap = f"#!/bin/bash\n/etc/eks/bootstrap.sh {self.cluster['name']}\n"
        self.node_config = (
            "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster:\n    name: "
            f"{self.cluster['name']}\n"
            "    apiServerEndpoint: https://api.example\n    certificateAuthority: Y2E=\n    cidr: 172.20.0.0/16\n"
        )

    def managed(self, name: str = "workers", template: dict[str, Any] | None = None, **inputs: Any) -> Declared:
        defaults = {
            "clusterName": self.cluster["name"],
            "nodeRoleArn": self.role["arn"],
            "subnetIds": [subnet.id for subnet in self.private],
            "scalingConfig": {"desiredSize": 2, "minSize": 1, "maxSize": 3},
        }
        if template is not None:
            self.settings = self.add("ec2.LaunchTemplate", name, **template)
            defaults["launchTemplate"] = {"id": self.settings.id, "version": self.settings["latestVersion"]}
        return self.add("eks.NodeGroup", name, **defaults | inputs)

    def nodes(
        self,
        shape: str = "template",
        name: str = "workers",
        *,
        subnets: list[Declared] | None = None,
        user_data: str | None = None,
        groups: list[str] | None = None,
        **settings: Any,
    ) -> Declared:
        """A pool with its own image. `self.settings` is then its template, its configuration or the instance."""
        ids = [subnet.id for subnet in subnets or self.private]
        script, groups = self.bootstrap if user_data is None else user_data, groups or [self.cluster_group]
        common = {"instanceType": "m6i.large", "iamInstanceProfile": self.profile["name"], "userData": script}
        template = common | {"imageId": "ami-0abc", "userData": encoded(script), "vpcSecurityGroupIds": groups}
        if shape == "managed":
            return self.managed(name, template | {"iamInstanceProfile": None} | settings, subnetIds=ids)
        if shape == "instance":
            own = {
                "ami": "ami-0abc",
                "subnetId": ids[0],
                "vpcSecurityGroupIds": groups,
                "tags": {self.cluster_tag: "owned"},
            }
            self.settings = self.add("ec2.Instance", name, **common | own | settings)
            return self.settings
        if shape in ("configuration", "cloudformation"):
            self.settings = self.add(
                "ec2.LaunchConfiguration", name, **common | {"imageId": "ami-0abc", "securityGroups": groups} | settings
            )
            launch: dict[str, Any] = {"launchConfiguration": self.settings["name"]}
        else:
            self.settings = self.add(
                "ec2.LaunchTemplate", name, **template | {"iamInstanceProfile": {"arn": self.profile["arn"]}} | settings
            )
            launch = {"launchTemplate": {"id": self.settings.id, "version": self.settings["latestVersion"]}}
        if shape == "cloudformation":
            return self.add("cloudformation.Stack", name, templateBody=self._wrapped_group(ids))
        if shape == "mixed":
            reference = {"launchTemplateId": self.settings.id, "version": self.settings["latestVersion"]}
            launch = {"mixedInstancesPolicy": {"launchTemplate": {"launchTemplateSpecification": reference}}}
        tags = [{"key": self.cluster_tag, "value": "owned", "propagateAtLaunch": True}]
        return self.add("autoscaling.Group", name, minSize=1, maxSize=3, vpcZoneIdentifiers=ids, tags=tags, **launch)

    def _wrapped_group(self, subnet_ids: list[str]) -> str:
        return f"""
            Outputs:
              Group:
                Value: !Ref Group
            Resources:
              Group:
                Type: AWS::AutoScaling::AutoScalingGroup
                Properties:
                  LaunchConfigurationName: {self.settings.id}
                  MinSize: 1
                  MaxSize: 3
                  VPCZoneIdentifier: [{", ".join(subnet_ids)}]
                  Tags:
                  - Key: {self.cluster_tag}
                    Value: owned
                    PropagateAtLaunch: 'true'
        """
