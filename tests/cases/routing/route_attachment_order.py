from policies.testing.shop import ANYWHERE

from ..case import PASS, WARN, cases_of
from ..parts import inline, transit
from .parts import added_later, attachment

case = cases_of("route-attachment-order")

OFFICE = "172.16.0.0/12"


@case(PASS, first=WARN, gateway=["shared", "own"])
def racing(s, gateway):
    """https://github.com/terraform-aws-modules/terraform-aws-transit-gateway/pull/144"""
    target = "tgw-01" if gateway == "shared" else transit(s).id
    attachment(s, transitGatewayId=target)
    s.route("office", s.private_table, OFFICE, transitGatewayId=target)


@case(WARN)
def added_to_a_live_vpc(s):
    added_later(attachment(s), s.route("office", s.private_table, OFFICE, transitGatewayId="tgw-01"))


@case(WARN)
def inline_routes(s):
    added_later(attachment(s))
    routes = [{"cidrBlock": block, "transitGatewayId": "tgw-01"} for block in (OFFICE, "192.168.0.0/16")]
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id}, *routes)


@case(PASS, first=WARN)
def waiting_for_another_gateway(s):
    attachment(s)
    other = attachment(s, "other", transitGatewayId="tgw-02")
    s.route("office", s.private_table, OFFICE, transitGatewayId="tgw-01").after(other)


@case(PASS, first=WARN)
def no_attachment(s):
    s.route("office", s.private_table, OFFICE, transitGatewayId="tgw-01")


@case(PASS, first=WARN)
def internet_gateway_attached_separately(s):
    """https://github.com/giantswarm/aws-operator/issues/634"""
    s.igw.set(vpcId=None)
    s.add("ec2.InternetGatewayAttachment", "igw", vpcId=s.vpc.id, internetGatewayId=s.igw.id)


@case(PASS, how=["id", "dependsOn", "accepter", "table"])
def ordered(s, how):
    hub = attachment(s)
    route = s.route("office", s.private_table, OFFICE, transitGatewayId="tgw-01")
    added_later(hub, route)
    if how == "id":
        route.set(transitGatewayId=hub["transitGatewayId"])
    elif how == "accepter":
        route.after(
            s.add("ec2transitgateway.VpcAttachmentAccepter", "hub", transitGatewayAttachmentId="tgw-attach-1").after(
                hub
            )
        )
    else:
        (route if how == "dependsOn" else s.private_table).after(hub)


@case(PASS, first=WARN)
def attachment_that_exists(s):
    attachment(s)
    added_later(s.route("office", s.private_table, OFFICE, transitGatewayId="tgw-01"))


@case(PASS)
def vpc_of_another_stack(s):
    s.route("office", s.table("theirs", vpcId="vpc-0f"), OFFICE, transitGatewayId="tgw-01")
