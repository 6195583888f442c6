from policies.testing.shop import ANYWHERE, SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    private_cluster,
    vpc_config,
)
from ..unread import MAKERS, unread
from .reachability import PROXY

case = cases_of("node-network-acl")


def entry(number, low, high, cidr=ANYWHERE, action="allow"):
    return {"ruleNo": number, "protocol": "tcp", "fromPort": low, "toPort": high, "cidrBlock": cidr, "action": action}


HTTPS, REPLIES, EVERYTHING = entry(100, 443, 443), entry(100, 32768, 61000), entry(900, 0, 65535)


def acl(s, subnets, ingress, egress):
    return s.add(
        "ec2.NetworkAcl", "filter", vpcId=s.vpc.id, subnetIds=[it.id for it in subnets], ingress=ingress, egress=egress
    )


@case(BLOCK, shape=SHAPES)
def no_replies(s, shape):
    network_acl = acl(s, [], [HTTPS], [HTTPS])
    for subnet in s.private:
        s.add("ec2.NetworkAclAssociation", subnet.logical_name, subnetId=subnet.id, networkAclId=network_acl.id)
    s.nodes(shape)


@case(BLOCK)
def lower_number_denies(s):
    network_acl = acl(s, s.private[:1], [EVERYTHING], None)
    for number, action in ((200, "allow"), (100, "deny")):
        s.add(
            "ec2.NetworkAclRule",
            action,
            networkAclId=network_acl.id,
            egress=True,
            ruleNumber=number,
            ruleAction=action,
            protocol="-1",
            cidrBlock=ANYWHERE,
        )
    s.managed(subnetIds=[s.private[0].id])


@case(BLOCK)
def adopted_default_with_no_rules(s):
    s.add("ec2.DefaultNetworkAcl", "default", defaultNetworkAclId=s.vpc["defaultNetworkAclId"])
    s.managed()


@case(BLOCK)
def on_the_nat_subnet(s):
    acl(s, s.public[:1], [HTTPS], [EVERYTHING])
    s.managed()


@case(BLOCK)
def linux_with_windows_ports(s):
    acl(s, s.private[:1], [entry(100, 49152, 65535)], [HTTPS])
    s.managed(subnetIds=[s.private[0].id])


@case(WARN)
def some_reply_ports_closed(s):
    acl(s, s.private[:1], [entry(100, 36000, 65535)], [HTTPS])
    s.managed(subnetIds=[s.private[0].id])


@case(BLOCK)
def nat_subnet_with_linux_ports(s):
    acl(s, s.public[:1], [HTTPS, entry(200, 32768, 61000)], [EVERYTHING])
    s.managed()


@case(WARN, private=[True, False])
def between_the_cluster_subnets(s, private):
    vpc_config(s, endpointPrivateAccess=private)
    rules = [entry(10, 0, 65535, "10.0.11.0/24", "deny"), EVERYTHING]
    acl(s, s.private[:1], rules, rules)
    s.managed(subnetIds=[s.private[0].id])


@case(PASS, ingress=[[REPLIES], [entry(10, 40000, 40000, action="deny"), EVERYTHING]])
def enough(s, ingress):
    acl(s, s.private[:1], ingress, [HTTPS])
    s.managed()


@case(PASS)
def windows_ports(s):
    acl(s, s.private[:1], [entry(100, 49152, 65535)], [HTTPS])
    s.managed(amiType="WINDOWS_CORE_2022_x86_64")


@case(PASS, design=["endpoints", "proxy"])
def vpc_only(s, design):
    inside = [entry(100, 0, 65535, "10.0.0.0/16")]
    acl(s, s.private[:1], inside, inside)
    if design == "endpoints":
        private_cluster(s)
    s.nodes(user_data=s.bootstrap + PROXY * (design == "proxy"))


@case(PASS, maker=MAKERS)
def acl_rules_made_otherwise(s, maker):
    acl = s.add("ec2.NetworkAcl", "closed", vpcId=s.vpc.id, subnetIds=[subnet.id for subnet in s.private])
    unread(s, maker, "NetworkAclEntry", acl)
    s.managed()
