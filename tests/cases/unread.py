"""Stacks in which a part is made by a resource that the model does not read."""

from tools.program import encoded
from tools.shop import ANYWHERE

from .case import BLOCK, PASS, cases_of
from .parts import node_group, private_cluster, vpc_config

MAKERS = ["native", "cloudcontrol", "template", "nested", "url"]
CODE = ["command", "function", "userdata", "dynamic"]
SOURCES = ["aws-native:ec2:Subnet", "cloudformation.Stack", "command:local:Command", "pulumi-python:dynamic:Resource"]


def unread(s, maker, name, target):
    """The equivalent of CloudFormation's AWS::EC2::`name`, handed the id of `target`."""
    handed = {"parameters": {"Target": target.id}}
    token, inputs = {
        "native": (f"aws-native:ec2:{name.replace('VPC', 'Vpc')}", {"targetId": target.id}),
        "cloudcontrol": ("cloudcontrol.Resource", {"typeName": f"AWS::EC2::{name}", "desiredState": target.id}),
        "template": (
            "cloudformation.Stack",
            {"templateBody": f"Resources: {{It: {{Type: AWS::EC2::{name}}}}}"} | handed,
        ),
        "nested": ("cloudformation.Stack", {"templateBody": "Resources: {It: {Type: Custom::Part}}"} | handed),
        "url": ("cloudformation.Stack", {"templateUrl": "https://example.com/parts.yaml"} | handed),
        "command": ("command:local:Command", {"create": f"./add-route {target.id}"}),
        "function": ("lambda.Function", {"environment": {"variables": {"TARGET": target.id}}}),
        "userdata": ("ec2.LaunchTemplate", {"userData": encoded(f"#!/bin/sh\n/opt/add-route {target.id}\n")}),
        "dynamic": ("pulumi-nodejs:dynamic:Resource", {"target": target.id}),
    }[maker]
    return s.add(token, maker, **inputs)


def id_from(s, token, value):
    source = s.add(token, "source")
    source.recorded["id"] = value
    return source.id


case = cases_of("node-egress")


@case(PASS, maker=MAKERS + CODE)
def route_made_otherwise(s, maker):
    s.remove(s.private_route)
    unread(s, maker, "Route", s.private_table)
    s.managed()


@case(BLOCK, maker=["native", "cloudcontrol", "template"])
def something_else_made_otherwise(s, maker):
    s.remove(s.private_route)
    unread(s, maker, "RouteTable", s.private_table)
    s.managed()


@case(BLOCK, maker=["template", "url", *CODE])
def route_made_otherwise_in_another_table(s, maker):
    s.remove(s.private_route)
    unread(s, maker, "Route", s.public_table)
    s.managed()


@case(BLOCK, maker=CODE)
def code_that_is_only_handed_the_vpc(s, maker):
    s.remove(*(s.associations[subnet] for subnet in s.private))
    unread(s, maker, "Route", s.vpc)
    s.managed()


@case(PASS, maker=MAKERS)
def association_made_otherwise(s, maker):
    s.remove(s.associations[s.private[0]])
    unread(s, maker, "SubnetRouteTableAssociation", s.private[0])
    s.managed()


@case(PASS, maker=MAKERS)
def endpoint_made_otherwise(s, maker):
    s.remove(private_cluster(s)["ec2"])
    unread(s, maker, "VPCEndpoint", s.vpc)
    s.managed()


case = cases_of("route-cross-vpc")


@case(PASS)
def gateway_attached_otherwise(s):
    s.igw.set(vpcId=None)
    s.add("aws-native:ec2:VpcGatewayAttachment", "attachment", vpcId=s.vpc.id, internetGatewayId=s.igw.id)


case = cases_of("route-duplicate-destination")


@case(BLOCK)
def twins_beside_a_route_made_otherwise(s):
    unread(s, "native", "Route", s.private_table)
    s.route("again", s.private_table, ANYWHERE, transitGatewayId="tgw-01")


case = cases_of("cidr-subnet-in-vpc")


@case(PASS, maker=MAKERS)
def block_made_otherwise(s, maker):
    s.subnet("pods", "100.64.0.0/18", s.private_table).after(unread(s, maker, "VPCCidrBlock", s.vpc))


case = cases_of("cluster-subnets")


@case(PASS, token=SOURCES)
def second_subnet_from_an_unread_resource(s, token):
    vpc_config(s, subnetIds=[s.private[0].id, id_from(s, token, "subnet-0f")])


case = cases_of("node-security-groups")


@case(PASS, maker=MAKERS)
def egress_rule_made_otherwise(s, maker):
    group = node_group(s, egress=None)
    unread(s, maker, "SecurityGroupEgress", group)
    s.nodes(groups=[group.id])


@case(PASS)
def second_group_from_an_unread_resource(s):
    s.nodes(groups=[node_group(s, egress=None).id, id_from(s, "aws-native:ec2:SecurityGroup", "sg-0f")])


case = cases_of("node-network-acl")


@case(PASS, maker=MAKERS)
def acl_rules_made_otherwise(s, maker):
    acl = s.add("ec2.NetworkAcl", "closed", vpcId=s.vpc.id, subnetIds=[subnet.id for subnet in s.private])
    unread(s, maker, "NetworkAclEntry", acl)
    s.managed()


case = cases_of("node-dns")


@case(PASS, maker=MAKERS)
def name_servers_set_otherwise(s, maker):
    s.vpc.set(enableDnsSupport=False)
    unread(s, maker, "VPCDHCPOptionsAssociation", s.vpc)
    s.managed()
