from ..case import PASS, WARN, cases_of
from ..parts import release
from .parts import ELB, add_tags

case = cases_of("tags-subnet-cluster")


BLUE = {"kubernetes.io/cluster/blue": "shared"}


@case(WARN, tier=["public", "private"])
def only_for_another(s, tier):
    """https://github.com/aws-quickstart/quickstart-amazon-eks/issues/382"""
    add_tags(getattr(s, tier), BLUE)


@case(PASS, why=["both", "kept", "gate"])
def not_in_the_way(s, why):
    if why == "kept":
        s.subnet("blue", "10.0.20.0/24", s.public_table, tags=BLUE | {ELB: "1"})
        return
    s.cluster.set(name="green")
    add_tags(s.private, BLUE | ({"kubernetes.io/cluster/green": "shared"} if why == "both" else {}))
    if why == "gate":
        release(s, "aws-load-balancer-controller", controllerConfig={"featureGates": {"SubnetsClusterTagCheck": False}})
