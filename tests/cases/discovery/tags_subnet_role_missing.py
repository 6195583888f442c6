from policies.testing.program import computed

from ..case import PASS, WARN, cases_of
from .parts import ELB

case = cases_of("tags-subnet-role-missing")


def untag(s):
    for subnet in s.public + s.private:
        subnet.set(tags=None)


@case(WARN)
def no_role_tags(s):
    untag(s)


@case(PASS, how=["resources", "annotation", "unneeded", "spare"])
def found_otherwise(s, how):
    if how == "spare":
        s.subnet("spare", "10.0.20.0/24")
        return
    untag(s)
    if how == "resources":
        for subnet in s.public:
            s.add("ec2.Tag", subnet.logical_name, resourceId=computed(subnet.id, *s.public), key=ELB, value="1")
    elif how == "annotation":
        s.add(
            "kubernetes:networking.k8s.io/v1:Ingress",
            "web",
            metadata={"annotations": {"alb.ingress.kubernetes.io/subnets": "a,b"}},
        )
    else:
        s.add("kubernetes:core/v1:Service", "queue", spec={"type": "ClusterIP"})
