from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, cases_of
from ..nodes.identity_parts import auto_mode
from ..parts import release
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


def untag_public(s):
    for subnet in s.public:
        subnet.set(tags=None)


def ingress(s, class_name="alb", **annotations):
    metadata = {"annotations": {f"alb.ingress.kubernetes.io/{key}": value for key, value in annotations.items()}}
    return s.add(
        "kubernetes:networking.k8s.io/v1:Ingress", "web", metadata=metadata, spec={"ingressClassName": class_name}
    )


def service(s, class_name=None, **annotations):
    prefixed = {f"service.beta.kubernetes.io/aws-load-balancer-{key}": value for key, value in annotations.items()}
    spec = {"type": "LoadBalancer", "loadBalancerClass": class_name}
    return s.add("kubernetes:core/v1:Service", "web", metadata={"annotations": prefixed}, spec=spec)


def auto_mode_class(s, **parameters):
    auto_mode(s)
    s.add("kubernetes:eks.amazonaws.com/v1:IngressClassParams", "alb", metadata={"name": "alb"}, spec=parameters)
    spec = {"controller": "eks.amazonaws.com/alb", "parameters": {"name": "alb"}}
    metadata = {"name": "alb", "annotations": {"ingressclass.kubernetes.io/is-default-class": "true"}}
    s.add("kubernetes:networking.k8s.io/v1:IngressClass", "alb", metadata=metadata, spec=spec)


def controller(s, version, **values):
    release(s, "aws-load-balancer-controller", vpcId=s.vpc.id, **values).set(version=version)


@case(WARN, first=BLOCK, request=["service", "ingress", "default", "chart", "image", "external"])
def controller_needs_the_tag(s, request):
    untag_public(s)
    {
        "service": lambda: (auto_mode(s), service(s, scheme="internet-facing")),
        "ingress": lambda: (auto_mode_class(s), ingress(s, scheme="internet-facing")),
        "default": lambda: (auto_mode_class(s, scheme="internet-facing"), ingress(s, None)),
        "chart": lambda: (controller(s, "1.12.0"), ingress(s, scheme="internet-facing")),
        "image": lambda: (controller(s, None, image={"tag": "v2.8.1"}), ingress(s, scheme="internet-facing")),
        "external": lambda: (controller(s, "1.8.1"), service(s, type="external", scheme="internet-facing")),
    }[request]()


@case(WARN, version=[None, "1.13.0", "3.0.0"])
def controller_may_guess(s, version):
    """https://github.com/pulumi/pulumi-eks/issues/415"""
    untag(s)
    controller(s, version)
    ingress(s, scheme="internet-facing")


@case(WARN)
def awsx_subnets_may_be_tagged_in_apply(s):
    untag_public(s)
    s.vpc.under(s.add("awsx:ec2:Vpc", "main"))
    auto_mode(s), service(s, scheme="internet-facing")


@case(PASS, why=["internal", "named", "parameters", "grouped", "nginx", "builtin", "other"])
def public_tag_not_needed(s, why):
    untag_public(s)
    {
        "internal": lambda: (auto_mode(s), service(s)),
        "named": lambda: (auto_mode(s), service(s, scheme="internet-facing", subnets=s.public[0].id)),
        "parameters": lambda: (auto_mode_class(s, scheme="internet-facing", subnets={"ids": ["a", "b"]}), ingress(s)),
        "grouped": lambda: (controller(s, "1.8.1"), ingress(s, **{"group.name": "shared"})),
        "nginx": lambda: (controller(s, "1.8.1"), ingress(s, "nginx", scheme="internet-facing")),
        "builtin": lambda: service(s, scheme="internet-facing"),
        "other": lambda: (auto_mode(s), service(s, "example.com/own", scheme="internet-facing")),
    }[why]()
