from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, cases_of
from .parts import added_later

case = cases_of("route-inline-conflict")


@case(BLOCK, routes=[[], [{"cidrBlock": "10.8.0.0/16", "gatewayId": "vgw-01"}]])
def both_forms(s, routes):
    s.private_table.set(routes=routes)


@case(BLOCK)
def adopted_table_named_by_the_vpc(s):
    s.add("ec2.DefaultRouteTable", "default", defaultRouteTableId=s.vpc["defaultRouteTableId"], routes=[])
    s.route("main", s.private_table, natGatewayId=s.nat.id).set(routeTableId=s.vpc["mainRouteTableId"])


@case(PASS, first=WARN)
def racing_the_adoption(s):
    s.add("ec2.DefaultRouteTable", "default", defaultRouteTableId=s.vpc["defaultRouteTableId"])
    s.route("main", s.private_table, natGatewayId=s.nat.id).set(routeTableId=s.vpc["mainRouteTableId"])


@case(PASS)
def ignored_or_only_recorded(s):
    s.private_table.set(routes=[]).state["ignoreChanges"] = ["routes"]
    s.public_table.recorded["routes"] = [{"cidrBlock": ANYWHERE, "gatewayId": "igw-01"}]


@case(BLOCK)
def new_route_in_a_live_table(s):
    s.private_table.set(routes=[{"cidrBlock": "10.8.0.0/16", "gatewayId": "vgw-01"}])
    added_later(s.private_route)
