from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import component, dual_stack, endpoints, fargate, private_cluster

case = cases_of("fargate-subnets")


@case(BLOCK)
def public_subnets(s):
    """https://github.com/awslabs/eks-perf-tests/issues/195"""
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


@case(WARN, first=BLOCK)
def subnets_made_public_beside_endpoints(s):
    """A profile that exists stays when its subnets get a gateway route, and its pods can still use the endpoints."""
    endpoints(s)
    fargate(s, s.public)


def selectors(count):
    return [{"namespace": f"team-{number}"} for number in range(count)]


@case(BLOCK)
def six_selectors(s):
    fargate(s, s.private).set(selectors=[*selectors(5), {"namespace": "kube-system"}])


@case(BLOCK)
def reserved_name(s):
    """https://github.com/pulumi/pulumi-eks/issues/426"""
    fargate(s, s.private).set(fargateProfileName="eks-fargateProfile-b871e08")


@case(PASS)
def five_selectors_and_a_similar_name(s):
    fargate(s, s.private).set(selectors=selectors(5) + selectors(1), fargateProfileName="eks_pods")
