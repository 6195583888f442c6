from policies.testing.shop import SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    vpc_config,
)
from ..unread import MAKERS, unread

case = cases_of("node-dns")


@case(BLOCK, shape=SHAPES)
def support_off(s, shape):
    s.vpc.set(enableDnsSupport=False)
    s.nodes(shape)
    s.managed("second")


@case(WARN)
def hostnames_off_with_a_private_endpoint(s):
    s.vpc.set(enableDnsHostnames=None)
    vpc_config(s, endpointPrivateAccess=True)


@case(PASS)
def hostnames_off(s):
    s.vpc.set(enableDnsHostnames=None)
    s.managed()


@case(PASS)
def own_servers(s):
    s.vpc.set(enableDnsSupport=False)
    options = s.add("ec2.VpcDhcpOptions", "dns", domainNameServers=["10.0.0.53"], domainName="corp.example")
    s.add("ec2.VpcDhcpOptionsAssociation", "dns", vpcId=s.vpc.id, dhcpOptionsId=options.id)
    s.managed()


@case(PASS, maker=MAKERS)
def name_servers_set_otherwise(s, maker):
    s.vpc.set(enableDnsSupport=False)
    unread(s, maker, "VPCDHCPOptionsAssociation", s.vpc)
    s.managed()
