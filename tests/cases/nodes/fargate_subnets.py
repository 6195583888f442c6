from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import component, dual_stack, fargate, private_cluster

case = cases_of("fargate-subnets")


@case(BLOCK)
def public_subnets(s):
    fargate(s, s.public)


@case(BLOCK, first=WARN)
def both_tiers(s):
    fargate(s, [s.public[0], s.private[0]])


@case(WARN, also={"ipv6-private-subnet-gateway": BLOCK})
def ipv6_route_alone(s):
    dual_stack(s)
    s.route("ipv6", s.private_table, "::/0", gatewayId=s.igw.id)
    fargate(s, s.private)


@case(PASS)
def one_subnet_with_endpoints(s):
    private_cluster(s)
    component(s, fargate(s, s.private[:1]))
