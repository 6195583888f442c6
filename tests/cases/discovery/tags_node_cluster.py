import json

from policies.testing.shop import SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from .parts import GROUPS, tag

case = cases_of("tags-node-cluster")


def default_tags(s, tags):
    s.provider.set(defaultTags=json.dumps({"tags": tags}))


@case(BLOCK, shape=GROUPS)
def not_propagated(s, shape):
    s.nodes(shape).set(tags=[tag(s.cluster_tag, propagate=False)])


@case(BLOCK, also={"cluster-version": WARN})
def with_unknown_user_data_on_old_kubernetes(s):
    s.cluster.set(version="1.25")
    s.nodes(user_data=f"{s.bootstrap}# {s.cluster['endpoint']}").set(tags=[tag(s.cluster_tag, propagate=False)])


@case(BLOCK, first=PASS)
def in_cloudformation(s):
    stack = s.nodes("cloudformation")
    stack.set(templateBody=stack.inputs["templateBody"].replace("'true'", "'false'"))


@case(BLOCK, where=["tags", "volume"])
def stranded_on_the_template(s, where):
    tags = {s.cluster_tag: "owned"}
    s.nodes(
        **{"tags": tags} if where == "tags" else {"tagSpecifications": [{"resourceType": "volume", "tags": tags}]}
    ).set(tags=None)


@case(BLOCK)
def default_tags_stop_at_a_group(s):
    s.cluster.set(name="shop")
    default_tags(s, {"kubernetes.io/cluster/shop": "owned"})
    s.nodes().set(tags=None)


@case(BLOCK)
def untagged_instance(s):
    s.nodes("instance", tags=None)


@case(BLOCK)
def tagged_for_the_other_cluster(s):
    green = s.add("eks.Cluster", "green", vpcConfig=s.cluster.inputs["vpcConfig"])
    s.nodes().set(tags=[tag(f"kubernetes.io/cluster/{green['name']}")])


@case(BLOCK, first=WARN)
def probable_node(s):
    s.nodes(user_data=f"{s.bootstrap}# {s.cluster['endpoint']}").set(tags=None)


@case(PASS, shape=SHAPES)
def tagged(s, shape):
    s.nodes(shape)


@case(PASS, how=["specification", "resource", "shared", "legacy"])
def other_ways_on_a_group(s, how):
    group = s.nodes().set(
        tags={"shared": [tag(s.cluster_tag, "shared")], "legacy": [tag("KubernetesCluster", s.cluster["name"])]}.get(
            how
        )
    )
    if how == "specification":
        s.settings.set(tagSpecifications=[{"resourceType": "instance", "tags": {s.cluster_tag: "owned"}}])
    if how == "resource":
        s.add("autoscaling.Tag", "cluster", autoscalingGroupName=group["name"], tag=tag(s.cluster_tag))
        group.state["ignoreChanges"] = ["tags"]


@case(PASS, how=["defaults", "resource"])
def other_ways_on_an_instance(s, how):
    s.cluster.set(name="shop")
    instance = s.nodes("instance", tags=None)
    if how == "defaults":
        default_tags(s, {"kubernetes.io/cluster/shop": "owned"})
    else:
        s.add("ec2.Tag", "cluster", resourceId=instance.id, key=s.cluster_tag, value="owned")


@case(PASS)
def not_nodes(s):
    closed = s.subnet("closed", "10.0.20.0/24")
    kubeconfig = f"#!/bin/bash\naws eks update-kubeconfig --name {s.cluster['name']} # {s.cluster['endpoint']}"
    s.add("ec2.Instance", "bastion", subnetId=closed.id, userData=kubeconfig, tags={s.cluster_tag: "shared"})
    s.add("ec2.Instance", "k3s", subnetId=closed.id, tags={"kubernetes.io/cluster/k3s": "owned"})
    s.nodes(name="jump", subnets=[closed], userData=None, tags={s.cluster_tag: "shared"}).set(tags=None)
    s.nodes(name="unlaunched").set(launchTemplate=None, tags=None)
