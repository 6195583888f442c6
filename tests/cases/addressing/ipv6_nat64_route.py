from ..case import PASS, WARN, cases_of
from ..parts import (
    dual_stack,
)
from ..routing.parts import attachment

case = cases_of("ipv6-nat64-route")


@case(WARN)
def to_the_internet_gateway(s):
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/972"""
    dual_stack(s)
    s.public[0].set(enableDns64=True)
    s.route("ipv6", s.public_table, "::/0", gatewayId=s.igw.id)


@case(PASS, route=[("64:ff9b::/96", "natGatewayId", "nat-01"), ("::/0", "transitGatewayId", "tgw-01")])
def translated(s, route):
    dual_stack(s)
    s.private[0].set(enableDns64=True)
    s.route("nat64", s.private_table, route[0], **{route[1]: route[2]}).after(attachment(s))
