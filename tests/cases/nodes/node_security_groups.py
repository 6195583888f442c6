from policies.testing.shop import ANYWHERE, SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    ALL_OUT,
    endpoints,
    ipv6_cluster,
    node_group,
    tcp,
    vpc_config,
)
from ..unread import MAKERS, id_from, unread
from .reachability import PROXY

case = cases_of("node-security-groups")


@case(BLOCK, shape=SHAPES)
def no_egress_rule(s, shape):
    s.nodes(shape, groups=[node_group(s, egress=None).id])


@case(BLOCK, shape=SHAPES)
def closed_private_endpoint(s, shape):
    vpc_config(s, endpointPrivateAccess=True)
    s.nodes(shape, groups=[node_group(s).id])


@case(BLOCK)
def closed_vpc_endpoint(s):
    endpoints(s, ["ec2"])
    s.endpoint_group.set(ingress=[tcp(443, cidrBlocks=["10.0.0.0/24"])])
    s.managed()


@case(WARN)
def endpoint_on_the_default_group(s):
    endpoints(s, ["ec2"])["ec2"].set(securityGroupIds=None)
    s.managed()


@case(WARN, shape=["managed", "template"])
def closed_to_the_cluster(s, shape):
    group = node_group(s, ingress=None)
    s.nodes(shape, vpcSecurityGroupIds=None, networkInterfaces=[{"securityGroups": [group.id]}])


@case(WARN)
def private_egress_only(s):
    s.nodes(groups=[node_group(s, egress=[tcp(443, cidrBlocks=["10.0.0.0/16"])]).id])


@case(WARN)
def ipv4_egress_in_an_ipv6_cluster(s):
    ipv6_cluster(s)
    s.nodes(groups=[node_group(s).id])


@case(PASS, spelling=["classic", "vpc", "block", "listed"])
def admitted(s, spelling):
    group, control = node_group(s, egress=None), s.add("ec2.SecurityGroup", "control", vpcId=s.vpc.id)
    vpc_config(s, endpointPrivateAccess=True, securityGroupIds=[control.id])
    s.nodes(groups=[group.id])
    if spelling == "vpc":
        s.add("vpc.SecurityGroupEgressRule", "out", securityGroupId=group.id, ipProtocol="-1", cidrIpv4=ANYWHERE)
        s.add(
            "vpc.SecurityGroupIngressRule",
            "in",
            securityGroupId=control.id,
            ipProtocol="6",
            fromPort=443,
            toPort=443,
            referencedSecurityGroupId=group.id,
        )
        return
    s.add("ec2.SecurityGroupRule", "out", securityGroupId=group.id, type="egress", **ALL_OUT)
    peer = {
        "classic": {"sourceSecurityGroupId": group.id},
        "block": {"cidrBlocks": [s.vpc["cidrBlock"]]},
        "listed": {"prefixListIds": ["pl-01"]},
    }
    s.add("ec2.SecurityGroupRule", "in", securityGroupId=control.id, type="ingress", **tcp(443, **peer[spelling]))


@case(PASS)
def group_attached_after_the_launch(s):
    instance = s.nodes("instance", groups=[node_group(s, egress=None).id])
    s.add(
        "ec2.NetworkInterfaceSecurityGroupAttachment",
        "cluster",
        networkInterfaceId=instance["primaryNetworkInterfaceId"],
        securityGroupId=s.cluster_group,
    )


@case(PASS)
def primary_interface_listed_last(s):
    interfaces = [
        {"deviceIndex": 1, "securityGroups": [node_group(s, egress=None).id]},
        {"deviceIndex": 0, "securityGroups": [s.cluster_group]},
    ]
    s.nodes(vpcSecurityGroupIds=None, networkInterfaces=interfaces)


@case(PASS)
def proxy_or_a_group_outside(s):
    s.nodes(groups=[node_group(s, egress=[tcp(3128, cidrBlocks=["10.0.0.0/16"])]).id], user_data=s.bootstrap + PROXY)
    s.nodes(name="outside", groups=["sg-0f"])


@case(PASS, maker=MAKERS)
def egress_rule_made_otherwise(s, maker):
    group = node_group(s, egress=None)
    unread(s, maker, "SecurityGroupEgress", group)
    s.nodes(groups=[group.id])


@case(PASS)
def second_group_from_an_unread_resource(s):
    s.nodes(groups=[node_group(s, egress=None).id, id_from(s, "aws-native:ec2:SecurityGroup", "sg-0f")])
