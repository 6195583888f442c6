from ..case import PASS, WARN, cases_of
from .parts import secondary

case = cases_of("cidr-association-order")


@case(WARN)
def racing(s):
    """https://github.com/hashicorp/terraform-provider-aws/issues/9592"""
    secondary(s, "10.41.0.0/16")
    s.subnet("pods", "10.41.64.0/18")


@case(PASS, how=["vpcId", "dependsOn", "indirect"])
def ordered(s, how):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/pull/162"""
    association = secondary(s, "100.64.0.0/16")
    subnet = s.subnet("pods", "100.64.0.0/18", vpcId=association["vpcId"] if how == "vpcId" else s.vpc.id)
    subnet.after(*{"vpcId": [], "dependsOn": [association], "indirect": [s.table("pods").after(association)]}[how])
