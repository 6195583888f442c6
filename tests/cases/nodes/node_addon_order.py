from policies.testing.shop import SHAPES

from ..case import PASS, WARN, cases_of
from ..parts import fargate, release
from .identity_parts import addon, auto_mode

case = cases_of("node-addon-order")


@case(WARN, shape=SHAPES)
def nodes_wait_for_coredns(s, shape):
    s.nodes(shape).after(s.table("between").after(addon(s, "coredns")))


@case(WARN)
def nodes_wait_for_another_deployment(s):
    s.managed().after(addon(s, "metrics-server"))


@case(WARN, mode=["plain", "auto"])
def cni_waits_for_nodes(s, mode):
    """https://github.com/alphagov/govuk-infrastructure/pull/3541
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3497
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3256
    """
    auto_mode(s) if mode == "auto" else s.cluster.set(bootstrapSelfManagedAddons=False)
    addon(s, "vpc-cni").after(s.managed())
    addon(s, "kube-proxy"), addon(s, "coredns")


@case(PASS)
def cilium_with_the_vpc_cni_kept_off(s):
    """https://github.com/cilium/cilium/issues/31041"""
    s.cluster.set(bootstrapSelfManagedAddons=False)
    group = s.managed(taints=[{"key": "node.cilium.io/agent-not-ready", "value": "true", "effect": "NO_EXECUTE"}])
    addon(s, "vpc-cni", {"affinity": {"nodeAffinity": {}}}).after(group)
    addon(s, "coredns")
    release(s, "cilium")


@case(PASS, why=["race", "fargate", "others"])
def coredns_can_start(s, why):
    coredns, group = addon(s, "coredns"), s.managed()
    addon(s, "vpc-cni").after(group)
    if why != "race":
        group.after(coredns)
        fargate(s, s.private) if why == "fargate" else s.managed("system")
