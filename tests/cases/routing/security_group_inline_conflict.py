from policies.testing.shop import ANYWHERE

from ..case import PASS, WARN, cases_of
from ..parts import ALL_OUT, tcp

case = cases_of("security-group-inline-conflict")


def _group_with_rule(s, separate, **inline_rules):
    group = s.add("ec2.SecurityGroup", "web", vpcId=s.vpc.id, **inline_rules)
    if separate == "classic":
        s.add(
            "ec2.SecurityGroupRule",
            "https",
            securityGroupId=group.id,
            type="ingress",
            **tcp(443, cidrBlocks=[ANYWHERE]),
        )
    else:
        s.add("vpc.SecurityGroupIngressRule", "https", securityGroupId=group.id, ipProtocol="-1", cidrIpv4=ANYWHERE)
    return group


@case(WARN, separate=["classic", "vpc"])
def same_direction(s, separate):
    _group_with_rule(s, separate, ingress=[])


@case(PASS, separate=["classic", "vpc"])
def other_direction(s, separate):
    _group_with_rule(s, separate, egress=[ALL_OUT])


@case(PASS)
def ignored(s):
    _group_with_rule(s, "vpc", ingress=[]).state["ignoreChanges"] = ["ingress"]
