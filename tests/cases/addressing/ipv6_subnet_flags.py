from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    dual_stack,
)

case = cases_of("ipv6-subnet-flags")


@case(BLOCK, flag=["assignIpv6AddressOnCreation", "enableDns64", "ipv6Native"])
def no_block(s, flag):
    s.subnet("odd", None if flag == "ipv6Native" else "10.0.20.0/24", **{flag: True})


@case(BLOCK, extra=[{"cidrBlock": "10.0.20.0/24"}, {"privateDnsHostnameTypeOnLaunch": "ip-name"}])
def ipv6_only_with_ipv4(s, extra):
    dual_stack(s)
    s.subnet("odd", None, ipv6Native=True, ipv6CidrBlock="2001:db8:0:110::/64", **extra)


@case(WARN)
def aaaa_records(s):
    s.private[0].set(enableResourceNameDnsAaaaRecordOnLaunch=True)


@case(PASS)
def block_to_come(s):
    dual_stack(s)
    s.private[0].set(ipv6CidrBlock=computed("2001:db8:0:110::/64", s.vpc))
    s.private[1].set(ipv6CidrBlock=None, ipv6IpamPoolId="ipam-pool-01")


@case(BLOCK)
def block_on_the_vpc_alone(s):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/735"""
    s.vpc.set(assignGeneratedIpv6CidrBlock=True)
    s.public[0].set(assignIpv6AddressOnCreation=True)
