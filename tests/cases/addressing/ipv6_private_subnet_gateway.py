from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    dual_stack,
    egress_only,
    inline,
)
from .parts import expose

case = cases_of("ipv6-private-subnet-gateway")


def tag_private(s, tags):
    for subnet in s.private:
        subnet.set(tags=tags)


@case(BLOCK, tags=[{"kubernetes.io/role/internal-elb": "1"}, {"SubnetType": "Private"}])
def declared_private(s, tags):
    expose(s)
    tag_private(s, tags)


@case(BLOCK)
def inline_routes(s):
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id}, {"ipv6CidrBlock": "::/0", "gatewayId": s.igw.id})


@case(WARN)
def undeclared(s):
    expose(s)
    tag_private(s, {})


@case(PASS)
def public_and_egress_only(s):
    """https://github.com/hashicorp/terraform/issues/13599"""
    dual_stack(s)
    s.route("public-ipv6", s.public_table, "::/0", gatewayId=s.igw.id)
    s.route("private-ipv6", s.private_table, "::/0", egressOnlyGatewayId=egress_only(s).id)


@case(PASS)
def ipv6_only_public_subnet(s):
    dual_stack(s)
    table = s.table("six")
    s.subnet("six", None, table, ipv6Native=True, ipv6CidrBlock="2001:db8:0:110::/64")
    s.route("six", table, "::/0", gatewayId=s.igw.id)
