"""A running network and cluster, with several changes at once. The variable EDIT says which:

unset     the stack as it is first deployed
refused   each change as it was made in a public failure report
harmful   changes that AWS carries out or refuses, and that rules other than the change rules find
sound     the same changes made safely, or their first half where that takes two updates
finished  the second half
"""

import base64
import json
import os

import pulumi
import pulumi_aws as aws
from pulumi import ResourceOptions

EDIT = os.environ.get("EDIT", "")
SOUND = EDIT in ("sound", "finished")
ANYWHERE = "0.0.0.0/0"


def edited(first, **edits):
    return edits.get(EDIT, edits.get("sound", first) if SOUND else first)


def subnet(name, block, zone, **options):
    tags = {"kubernetes.io/role/elb" if name.startswith("public") else "kubernetes.io/role/internal-elb": "1"}
    inputs = {"vpc_id": vpc.id, "cidr_block": block, "availability_zone": f"us-west-2{zone}"}
    is_tagged = name.startswith(("public", "private"))
    return aws.ec2.Subnet(name, **inputs, tags=tags if is_tagged else None, opts=ResourceOptions(**options))


def role(name, service, *policies):
    statement = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": service}}
    made = aws.iam.Role(name, assume_role_policy=json.dumps({"Statement": [statement]}))
    for policy in policies:
        aws.iam.RolePolicyAttachment(f"{name}-{policy}", role=made.name, policy_arn=f"arn:aws:iam::aws:policy/{policy}")
    return made


vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16", enable_dns_hostnames=True)
igw = aws.ec2.InternetGateway("igw", vpc_id=vpc.id)
public = [subnet(f"public-{zone}", f"10.0.{n}.0/24", zone) for n, zone in enumerate("abc")]
private = [subnet(f"private-{zone}", f"10.0.1{n}.0/24", zone) for n, zone in enumerate("abc")]

# https://github.com/pulumi/pulumi-awsx/issues/520
subnet("grows", edited("10.0.64.0/20", refused="10.0.64.0/18", sound="10.0.128.0/18"), "a")
shrinks = subnet(
    "shrinks", edited("10.0.32.0/20", sound="10.0.32.0/21"), "a", delete_before_replace=True if SOUND else None
)
aws.ec2.NetworkInterface("goes-along", subnet_id=shrinks.id, private_ips=["10.0.32.10"])

# A component is renamed, and its child with it.
parent = pulumi.ComponentResource(
    "acme:index:Data",
    edited("data", refused="storage", sound="storage"),
    opts=ResourceOptions(aliases=[pulumi.Alias(name="data")] if SOUND else []),
)
subnet(edited("data-a", refused="storage-a", sound="storage-a"), "10.0.20.0/24", "a", parent=parent)

# https://github.com/pulumi/pulumi-aws/issues/1483
nat = aws.ec2.NatGateway(
    "nat",
    subnet_id=public[edited(0, refused=1, sound=1)].id,
    allocation_id=aws.ec2.Eip(edited("first", sound="second")).id,
)

# An inline route becomes a resource.
is_separate = edited(False, refused=True, sound=True)
inline = None if is_separate else [{"cidr_block": ANYWHERE, "gateway_id": igw.id}]
public_table = aws.ec2.RouteTable("public", vpc_id=vpc.id, routes=inline)
if is_separate:
    aws.ec2.Route(
        "public-out",
        route_table_id=public_table.id,
        destination_cidr_block=ANYWHERE,
        gateway_id=igw.id,
        opts=ResourceOptions(import_=f"{os.environ['PUBLIC_TABLE']}_{ANYWHERE}" if SOUND else None),
    )
pulumi.export("publicTable", public_table.id)
private_table = aws.ec2.RouteTable("private", vpc_id=vpc.id)
aws.ec2.Route("private-out", route_table_id=private_table.id, destination_cidr_block=ANYWHERE, nat_gateway_id=nat.id)
for n, zone in enumerate("abc"):
    aws.ec2.RouteTableAssociation(f"public-{zone}", subnet_id=public[n].id, route_table_id=public_table.id)
    # https://runbooks.cloud-platform.service.justice.gov.uk/incidents/2024-09-20-eks-subnet-route-table.html
    if not (EDIT == "harmful" and zone == "a"):
        aws.ec2.RouteTableAssociation(f"private-{zone}", subnet_id=private[n].id, route_table_id=private_table.id)

# https://github.com/hashicorp/terraform-provider-aws/issues/27476
api = aws.ec2.SecurityGroup(
    "api", vpc_id=vpc.id, name=edited("api", sound=None), description=edited("API", refused="VPN", sound="VPN")
)

cluster = aws.eks.Cluster(
    "shop",
    role_arn=role("cluster", "eks.amazonaws.com", "AmazonEKSClusterPolicy").arn,
    version=edited("1.33", refused="1.35", sound="1.34", finished="1.35"),
    # https://github.com/pulumi/pulumi-eks/issues/1493
    access_config={
        "authentication_mode": edited("CONFIG_MAP", refused="API", sound="API_AND_CONFIG_MAP", finished="API")
    },
    # https://github.com/aws/containers-roadmap/issues/2258
    vpc_config={"subnet_ids": [it.id for it in private[: edited(2, refused=3)]], "security_group_ids": [api.id]},
)
NODE_POLICIES = ("AmazonEKSWorkerNodePolicy", "AmazonEC2ContainerRegistryPullOnly", "AmazonEKS_CNI_Policy")
managed_role, own_role = (role(name, "ec2.amazonaws.com", *NODE_POLICIES) for name in ("managed", "own"))

# https://github.com/aws/aws-cdk/issues/26931
aws.eks.NodeGroup(
    "managed",
    cluster_name=cluster.name,
    node_group_name=edited("managed", sound=None),
    instance_types=[edited("m6i.large", refused="m7i.large", sound="m7i.large")],
    node_role_arn=managed_role.arn,
    subnet_ids=[it.id for it in private[: edited(2, sound=3)]],
    scaling_config={"desired_size": 2, "min_size": 1, "max_size": 3},
)

script = cluster.name.apply(lambda name: base64.b64encode(f"#!/bin/bash\n/etc/eks/bootstrap.sh {name}\n".encode()))
template = aws.ec2.LaunchTemplate(
    "own",
    image_id="ami-0abc",
    instance_type="m6i.large",
    iam_instance_profile={"arn": aws.iam.InstanceProfile("own", role=own_role.name).arn},
    vpc_security_group_ids=[cluster.vpc_config.cluster_security_group_id],
    user_data=script.apply(bytes.decode),
)
aws.autoscaling.Group(
    "own",
    min_size=1,
    max_size=3,
    vpc_zone_identifiers=[private[1].id],
    launch_template={"id": template.id, "version": "$Latest"},
    tags=[
        {"key": cluster.name.apply("kubernetes.io/cluster/{}".format), "value": "owned", "propagate_at_launch": True}
    ],
)
if SOUND or EDIT == "refused":
    aws.eks.AccessEntry("own", cluster_name=cluster.name, principal_arn=own_role.arn, type="EC2_LINUX")

# https://github.com/pulumi/pulumi-eks/issues/293
if EDIT not in ("refused", "finished"):
    rows = edited(own_role, harmful=managed_role).arn.apply(
        lambda arn: json.dumps(
            [
                {
                    "rolearn": arn,
                    "username": "system:node:{{EC2PrivateDNSName}}",
                    "groups": ["system:bootstrappers", "system:nodes"],
                }
            ]
        )
    )
    pulumi.CustomResource(
        "kubernetes:core/v1:ConfigMap",
        "aws-auth",
        {"metadata": {"name": "aws-auth", "namespace": "kube-system"}, "data": {"mapRoles": rows}},
        ResourceOptions(depends_on=[cluster]),
    )

# https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/583
second = [subnet("pods-b", "10.0.21.0/24", "b")] if SOUND or EDIT == "harmful" else []
aws.ec2.VpcEndpoint(
    "ssm",
    vpc_id=vpc.id,
    service_name="com.amazonaws.us-west-2.ssm",
    vpc_endpoint_type="Interface",
    subnet_ids=[it.id for it in (*private, *edited([], harmful=second))],
)

# https://github.com/nebari-dev/nebari/issues/2537
if SOUND or EDIT == "harmful":
    aws.eks.Addon(
        "coredns",
        cluster_name=cluster.name,
        addon_name="coredns",
        resolve_conflicts_on_create=edited(None, sound="OVERWRITE"),
    )
