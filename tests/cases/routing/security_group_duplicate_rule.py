from policies.testing.program import Lookup, computed
from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import ALL_OUT, component, tcp

case = cases_of("security-group-duplicate-rule")
OFFICE = "192.168.0.0/24"


def group(s, name="web", **inputs):
    return s.add("ec2.SecurityGroup", name, vpcId=s.vpc.id, **inputs)


def classic(s, name, group_id, direction="ingress", **rule):
    made = s.add("ec2.SecurityGroupRule", name, securityGroupId=group_id, type=direction)
    made.inputs |= {key: value for key, value in rule.items() if value is not None}  # one is named `self`
    return made


def modern(s, name, group_id, direction="Ingress", **rule):
    defaults = {"securityGroupId": group_id, "ipProtocol": "tcp", "fromPort": 443, "toPort": 443}
    return s.add(f"vpc.SecurityGroup{direction}Rule", name, **defaults | rule)


@case(WARN, first=BLOCK, peer=["block", "self", "group", "list"])
def in_two_spellings(s, peer):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3264"""
    web, other = group(s), group(s, "other")
    first, second = {
        "block": ({"cidrBlocks": ["10.0.0.0/16", OFFICE]}, {"cidrIpv4": OFFICE}),
        "self": ({"self": True}, {"referencedSecurityGroupId": web.id}),
        "group": ({"sourceSecurityGroupId": other.id}, {"referencedSecurityGroupId": other.id}),
        "list": ({"prefixListIds": ["pl-01"]}, {"prefixListId": "pl-01"}),
    }[peer]
    classic(s, "first", web.id, description="One", **tcp(443, **first))
    modern(s, "second", web.id, ipProtocol="6", description="Another", **second)


@case(WARN, first=BLOCK)
def only_the_description_differs(s):
    """https://github.com/londonaicentre/FLIP/pull/886"""
    web = group(s)
    for name in ("logs", "ssm"):
        modern(s, name, web.id, "Egress", cidrIpv4=ANYWHERE, description=name)


@case(WARN, first=BLOCK)
def all_protocols_with_other_ports(s):
    classic(s, "first", "sg-0f", **ALL_OUT)
    classic(s, "second", "sg-0f", **ALL_OUT | {"protocol": "all", "toPort": 65535})


@case(PASS, first=BLOCK, also={"security-group-inline-conflict": WARN})
def inline_and_separate(s):
    modern(s, "https", group(s, ingress=[tcp(443, cidrBlocks=[OFFICE])]).id, cidrIpv4=OFFICE)


@case(WARN, first=BLOCK)
def one_that_pulumi_eks_makes(s):
    web = group(s)
    component(s, web, classic(s, "store-eksNodeInternetEgressRule", web.id, "egress", **ALL_OUT))
    classic(s, "out", web.id, "egress", **ALL_OUT)


@case(PASS, first=BLOCK, direction=["ingress", "egress"])
def one_that_eks_makes(s, direction):
    rule = ALL_OUT if direction == "egress" else ALL_OUT | {"cidrBlocks": None, "self": True}
    classic(s, "again", s.cluster_group, direction, **rule)


@case(PASS, first=WARN)
def groups_that_may_have_been_looked_up(s):
    for name in ("a", "b"):
        modern(s, name, computed(Lookup(group(s, name).id), s.vpc), cidrIpv4=OFFICE)


@case(PASS)
def different_permissions(s):
    web = group(s)
    modern(s, "https", web.id, cidrIpv4=OFFICE)
    modern(s, "wider", web.id, cidrIpv4="192.168.0.0/16")
    modern(s, "range", web.id, cidrIpv4=OFFICE, toPort=444)
    modern(s, "udp", web.id, cidrIpv4=OFFICE, ipProtocol="udp")
    modern(s, "out", web.id, "Egress", cidrIpv4=OFFICE)
    modern(s, "other", group(s, "other").id, cidrIpv4=OFFICE)
    classic(s, "all-out", web.id, "egress", **ALL_OUT)


@case(PASS)
def unknown_blocks(s):
    web = group(s)
    modern(s, "nat", web.id, cidrIpv4=f"{s.eip['publicIp']}/32")
    modern(s, "office", web.id, cidrIpv4=computed(OFFICE, s.eip))


@case(BLOCK, left_out=[("fromPort", "toPort"), ("toPort",)])
def no_ports(s, left_out):
    modern(s, "https", group(s).id, cidrIpv4=OFFICE, **dict.fromkeys(left_out))


@case(PASS)
def no_ports_for_all_protocols(s):
    modern(s, "all", group(s).id, cidrIpv4=OFFICE, ipProtocol="-1", fromPort=None, toPort=None)


@case(WARN, first=BLOCK, description=["The shop's nodes", "Nodes -> API", "Nodes — all"])
def refused_description(s, description):
    group(s, description=description)


@case(PASS)
def accepted_description(s):
    group(s, description="Nodes (all): #1, a/b & c_d@e [f]+=;{g}!$*-.")
