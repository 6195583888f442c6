from ..case import PASS, WARN, cases_of
from ..parts import release

case = cases_of("tags-subnet-zones")


@case(WARN, tier=["public", "private"])
def one_zone(s, tier):
    getattr(s, tier)[1].set(tags=None)


@case(PASS, why=["nlb", "gate", "local"])
def one_zone_is_enough(s, why):
    s.public[1].set(tags=None)
    if why == "nlb":
        s.add(
            "kubernetes:core/v1:Service",
            "web",
            spec={"type": "LoadBalancer", "loadBalancerClass": "service.k8s.aws/nlb"},
        )
    elif why == "gate":
        release(s, "aws-load-balancer-controller", controllerConfig={"featureGates": {"ALBSingleSubnet": True}})
    else:
        s.public[0].set(availabilityZone="us-west-2-lax-1a")
