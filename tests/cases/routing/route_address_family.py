from ..case import BLOCK, PASS, cases_of
from ..parts import default_via, egress_only, firewall

case = cases_of("route-address-family")


@case(BLOCK, to=["::/0", "64:ff9b::/64"])
def ipv6_to_nat(s, to):
    s.route("ipv6", s.private_table, to, natGatewayId=s.nat.id)


@case(BLOCK)
def ipv4_to_egress_only(s):
    """https://github.com/hashicorp/terraform-provider-aws/issues/21195"""
    default_via(s, egressOnlyGatewayId=egress_only(s).id)


@case(BLOCK)
def ipv6_to_carrier(s):
    s.route("ipv6", s.private_table, "::/0", carrierGatewayId="cagw-01")


@case(BLOCK, target=[{"natGatewayId": "nat-01"}, {"vpcEndpointId": "vpce-01"}])
def ipv6_prefix_list(s, target):
    listed = s.add("ec2.ManagedPrefixList", "partners", addressFamily="IPv6")
    s.add("ec2.Route", "listed", routeTableId=s.private_table.id, destinationPrefixListId=listed.id, **target)


@case(PASS)
def nat64_firewall_and_unknown_list(s):
    """https://github.com/hashicorp/terraform-provider-aws/issues/29837"""
    s.route("nat64", s.private_table, "64:FF9B:0::/96", natGatewayId=s.nat.id)
    s.route("ipv6", s.private_table, "::/0", vpcEndpointId=firewall(s, s.public[0]))
    s.add(
        "ec2.Route", "listed", routeTableId=s.private_table.id, destinationPrefixListId="pl-01", natGatewayId=s.nat.id
    )
