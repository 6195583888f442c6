from policies.testing.program import computed
from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import default_via, egress_only, inline, transit
from .parts import attached

case = cases_of("route-target-type")


@case(BLOCK)
def nat_in_gateway_id(s):
    """https://github.com/hashicorp/terraform-provider-aws/issues/31124"""
    default_via(s, gatewayId=s.nat.id)
    s.managed()  # the route works, so the nodes are not reported too


@case(BLOCK)
def inline_nat_in_gateway_id(s):
    """https://github.com/hashicorp/terraform-provider-aws/issues/1239"""
    inline(s, {"cidrBlock": ANYWHERE, "gatewayId": s.nat.id, "natGatewayId": ""})


@case(BLOCK)
def internet_gateway_in_nat_field(s):
    s.public_route.set(gatewayId=None, natGatewayId=s.igw.id)


@case(BLOCK)
def beside_a_right_route(s):
    inline(
        s,
        {"cidrBlock": ANYWHERE, "gatewayId": s.nat.id},
        {"cidrBlock": "10.8.0.0/16", "transitGatewayId": attached(s)},
    )


@case(BLOCK, first=WARN)
def sharing_the_field_with_a_gateway(s):
    vpn = s.add("ec2.VpnGateway", "vpn", vpcId=s.vpc.id)
    inline(s, {"cidrBlock": ANYWHERE, "gatewayId": s.nat.id}, {"cidrBlock": "10.8.0.0/16", "gatewayId": vpn.id})


@case(BLOCK)
def in_the_default_table(s):
    routes = [{"ipv6CidrBlock": "::/0", "gatewayId": egress_only(s).id}]
    s.add("ec2.DefaultRouteTable", "default", defaultRouteTableId=s.vpc["defaultRouteTableId"], routes=routes)


@case(BLOCK, target=[{"gatewayId": "tgw-01"}, {"transitGatewayId": "tgw-attach-01"}, {"networkInterfaceId": "i-01"}])
def literal_id(s, target):
    s.route("more", s.private_table, "10.8.0.0/16", **target)


@case(WARN)
def gateway_endpoint_as_target(s):
    s3 = s.add("ec2.VpcEndpoint", "s3", vpcId=s.vpc.id, serviceName="com.amazonaws.us-west-2.s3")
    s.route("more", s.private_table, "52.218.0.0/16", vpcEndpointId=s3.id)


@case(PASS)
def local_route(s):
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id}, {"cidrBlock": "10.0.0.0/16", "gatewayId": "local"})


@case(PASS)
def id_from_an_attachment_or_a_component(s):
    s.igw.set(vpcId=None)
    attachment = s.add("ec2.InternetGatewayAttachment", "igw", vpcId=s.vpc.id, internetGatewayId=s.igw.id)
    s.public_route.set(gatewayId=attachment["internetGatewayId"])
    s.private_route.set(natGatewayId=computed(s.nat.id, s.igw, s.vpc))


@case(BLOCK)
def inline_transit_gateway_in_gateway_id(s):
    """https://github.com/pulumi/pulumi-aws/issues/1574"""
    inline(s, {"cidrBlock": ANYWHERE, "gatewayId": transit(s).id})


@case(BLOCK, first=WARN)
def inline_vpn_gateway_in_nat_field(s):
    """https://github.com/hashicorp/terraform/issues/8873"""
    vpn = s.add("ec2.VpnGateway", "vpn", vpcId=s.vpc.id)
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id}, {"cidrBlock": "10.8.0.0/16", "natGatewayId": vpn.id})
