from policies.testing.shop import SHAPES

from ..case import PASS, WARN, cases_of
from ..parts import fargate

case = cases_of("node-addon-order")


def addon(s, name):
    return s.add("eks.Addon", name, clusterName=s.cluster["name"], addonName=name)


@case(WARN, shape=SHAPES)
def nodes_wait_for_coredns(s, shape):
    s.nodes(shape).after(s.table("between").after(addon(s, "coredns")))


@case(WARN)
def cni_waits_for_nodes(s):
    s.cluster.set(bootstrapSelfManagedAddons=False)
    addon(s, "vpc-cni").after(s.managed())


@case(PASS, why=["race", "fargate", "others"])
def coredns_can_start(s, why):
    coredns, group = addon(s, "coredns"), s.managed()
    addon(s, "vpc-cni").after(group)
    if why != "race":
        group.after(coredns)
        fargate(s, s.private) if why == "fargate" else s.managed("system")
