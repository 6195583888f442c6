from ..case import PASS, WARN, cases_of
from ..parts import release
from .parts import GROUPS, tag

case = cases_of("tags-autoscaler")


ENABLED = "k8s.io/cluster-autoscaler/enabled"


@case(WARN, shape=GROUPS)
def beside_the_chart(s, shape):
    release(s, "cluster-autoscaler", autoDiscovery={"clusterName": s.cluster["name"]})
    s.nodes(shape)


@case(WARN)
def tagged_with_the_pulumi_name(s):
    s.nodes().set(tags=[tag(s.cluster_tag), tag(ENABLED), tag("k8s.io/cluster-autoscaler/shop")])


@case(PASS, why=["tagged", "custom", "listed", "fixed", "managed"])
def discovered_or_not_scaled(s, why):
    """https://github.com/kubernetes/autoscaler/issues/8973"""
    values = {
        "custom": {"autoDiscovery": {"tags": ["scale=yes"]}},
        "listed": {"autoscalingGroups": [{"name": "workers"}]},
    }
    release(s, "cluster-autoscaler", **values.get(why, {}))
    group = s.nodes("managed" if why == "managed" else "template")
    keys = {"tagged": [ENABLED, f"k8s.io/cluster-autoscaler/{s.cluster['name']}"], "custom": ["scale"]}.get(why)
    if keys:
        group.set(tags=[tag(s.cluster_tag), *(tag(key, propagate=False) for key in keys)])
    if why == "fixed":
        group.set(minSize=3)
