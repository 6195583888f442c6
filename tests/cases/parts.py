"""Changes that cases of several areas make."""

import json

from policies.testing.shop import ANYWHERE

SERVICES = ("ec2", "ecr.api", "ecr.dkr")
ALL_OUT = {"protocol": "-1", "fromPort": 0, "toPort": 0, "cidrBlocks": [ANYWHERE]}
AL2 = "resolve:ssm:/aws/service/eks/optimized-ami/1.31/amazon-linux-2/recommended/image_id"
AL2023 = "resolve:ssm:/aws/service/eks/optimized-ami/1.31/amazon-linux-2023/x86_64/standard/recommended/image_id"


def tcp(port, **peer):
    return {"protocol": "tcp", "fromPort": port, "toPort": port, **peer}


def inline(s, *routes):
    """The private table with inline routes."""
    s.remove(s.private_route)
    return s.private_table.set(routes=list(routes))


def default_via(s, **target):
    s.private_route.set(**{"natGatewayId": None} | target)


def other_vpc(s, cidr="10.1.0.0/16"):
    return s.add("ec2.Vpc", "other", cidrBlock=cidr)


def transit(s):
    return s.add("ec2transitgateway.TransitGateway", "transit")


def egress_only(s):
    return s.add("ec2.EgressOnlyInternetGateway", "egress", vpcId=s.vpc.id)


def firewall(s, subnet):
    made = s.add("networkfirewall.Firewall", "wall", vpcId=s.vpc.id, subnetMappings=[{"subnetId": subnet.id}])
    return made["firewallStatuses.0.syncStates.0.attachments.0.endpointId"]


def dual_stack(s):
    s.vpc.set(assignGeneratedIpv6CidrBlock=True)
    for number, subnet in enumerate(s.public + s.private):
        subnet.set(ipv6CidrBlock=f"2001:db8:0:10{number}::/64", assignIpv6AddressOnCreation=True)


def ipv6_cluster(s):
    dual_stack(s)
    s.cluster.set(kubernetesNetworkConfig={"ipFamily": "ipv6"})
    statement = {"Effect": "Allow", "Action": "ec2:AssignIpv6Addresses", "Resource": "*"}
    s.ipv6_policy = s.add(
        "iam.RolePolicy", "cni-ipv6", role=s.role["name"], policy=json.dumps({"Statement": [statement]})
    )
    return s.route("ipv6", s.private_table, "::/0", egressOnlyGatewayId=egress_only(s).id)


def vpc_config(s, **settings):
    s.cluster.set(vpcConfig=s.cluster.inputs["vpcConfig"] | settings)


def endpoints(s, services=SERVICES):
    s.endpoint_group = s.add(
        "ec2.SecurityGroup", "endpoints", vpcId=s.vpc.id, ingress=[tcp(443, cidrBlocks=["10.0.0.0/16"])]
    )
    made = {
        service: s.add(
            "ec2.VpcEndpoint",
            service,
            vpcId=s.vpc.id,
            serviceName=f"com.amazonaws.us-west-2.{service}",
            vpcEndpointType="Interface",
            privateDnsEnabled=True,
            subnetIds=[subnet.id for subnet in s.private],
            securityGroupIds=[s.endpoint_group.id],
        )
        for service in services
    }
    s3 = s.add(
        "ec2.VpcEndpoint",
        "s3",
        vpcId=s.vpc.id,
        serviceName="com.amazonaws.us-west-2.s3",
        routeTableIds=[s.private_table.id],
    )
    return made | {"s3": s3}


def without_nat(s):
    """With the gateway left in, a first preview would take the route to be made inside `apply()`."""
    s.remove(s.private_route, s.nat, s.eip)


def private_cluster(s):
    without_nat(s)
    vpc_config(s, endpointPrivateAccess=True)
    return endpoints(s)


def node_group(s, name="nodes", **inputs):
    """A security group that is sound for nodes on its own."""
    ingress = [
        {"protocol": "-1", "fromPort": 0, "toPort": 0, "self": True},
        tcp(10250, securityGroups=[s.cluster_group]),
    ]
    return s.add("ec2.SecurityGroup", name, **{"vpcId": s.vpc.id, "ingress": ingress, "egress": [ALL_OUT]} | inputs)


def release(s, chart, **values):
    return s.add("kubernetes:helm.sh/v3:Release", "release", chart=chart, values=values)


def fargate(s, subnets):
    return s.add(
        "eks.FargateProfile", "pods", clusterName=s.cluster["name"], subnetIds=[subnet.id for subnet in subnets]
    )


def component(s, *children, kind="Cluster"):
    made = s.add(f"eks:index:{kind}", "store")
    for child in children:
        child.under(made)
    return made
