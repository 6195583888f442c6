from policies.testing.program import computed
from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    dual_stack,
    inline,
    other_vpc,
    tcp,
    vpc_config,
)

case = cases_of("cidr-valid")


@case(
    BLOCK,
    cidr=["10.0.20.5/24", "10.0.20.0/29", "10.0.20.0", "10.0.20.0/255.255.255.0", "2001:db8::/64", "10.0.256.0/24"],
)
def subnet_block(s, cidr):
    s.subnet("odd", cidr)


@case(BLOCK)
def vpc_too_large(s):
    other_vpc(s, "10.0.0.0/8")


@case(BLOCK, cidr=["2001:db8:0:1ff::/80", "fe80::%eth0/64", "10.0.0.0/24"])
def subnet_ipv6_block(s, cidr):
    dual_stack(s)
    s.private[0].set(ipv6CidrBlock=cidr)


@case(BLOCK)
def ipv6_in_an_ipv4_destination(s):
    inline(s, {"cidrBlock": "::/0", "gatewayId": "vgw-01"})


@case(BLOCK)
def beside_an_unknown_in_a_rule(s):
    s.add(
        "ec2.SecurityGroup", "web", vpcId=s.vpc.id, ingress=[tcp(443, cidrBlocks=[computed(ANYWHERE, s.vpc), "::/0"])]
    )


@case(BLOCK)
def public_access(s):
    vpc_config(s, publicAccessCidrs=["203.0.113.7"])


@case(BLOCK)
def ipam_step(s):
    s.subnet("pooled", "10.0.20.0/24", vpcId="vpc-0f", ipv6CidrBlock="2001:db8::/62", ipv6IpamPoolId="ipam-pool-01")


@case(WARN, holder=["acl", "list"])
def unconfirmed_check(s, holder):
    if holder == "acl":
        s.add("ec2.NetworkAcl", "acl", vpcId=s.vpc.id, ingress=[{"cidrBlock": "10.0.0.1/16"}])
    else:
        s.add("ec2.ManagedPrefixList", "list", addressFamily="IPv4", entries=[{"cidr": "2001:db8::/32"}])


@case(PASS)
def wide_ipv6_pools_and_ipv6_only(s):
    dual_stack(s)
    s.subnet("wide", None, ipv6CidrBlock="2001:0DB8:0000:0110::/60", ipv6Native=True)
    s.add("ec2.Vpc", "pooled", ipv4IpamPoolId="ipam-pool-01", ipv4NetmaskLength=20)
