import json

from tools.program import computed
from tools.shop import SHAPES

from .case import BLOCK, PASS, WARN, cases_of
from .parts import component, node_group, other_vpc, release

GROUPS = ("template", "mixed", "configuration")
ELB, INTERNAL = "kubernetes.io/role/elb", "kubernetes.io/role/internal-elb"


def tag(key, value="owned", propagate=True):
    return {"key": key, "value": value, "propagateAtLaunch": propagate}


def default_tags(s, tags):
    s.provider.set(defaultTags=json.dumps({"tags": tags}))


def add_tags(resources, tags):
    for resource in resources:
        resource.set(tags=resource.inputs.get("tags", {}) | tags)


def untag(s):
    for subnet in s.public + s.private:
        subnet.set(tags=None)


case = cases_of("tags-node-cluster")


@case(BLOCK, shape=GROUPS)
def not_propagated(s, shape):
    s.nodes(shape).set(tags=[tag(s.cluster_tag, propagate=False)])


@case(BLOCK)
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


case = cases_of("tags-cluster-name")


@case(BLOCK, shape=GROUPS)
def on_a_group(s, shape):
    s.nodes(shape).set(tags=[tag("kubernetes.io/cluster/shop")])


@case(BLOCK)
def the_components_name_with_unknown_user_data(s):
    component(s, s.cluster)
    s.nodes(
        "instance", user_data=f"{s.bootstrap}# {s.cluster['endpoint']}", tags={"kubernetes.io/cluster/store": "owned"}
    )


@case(WARN, on=["subnet", "vpc", "group"])
def elsewhere(s, on):
    add_tags(
        [{"subnet": s.private[0], "vpc": s.vpc, "group": node_group(s)}[on]], {"kubernetes.io/cluster/shop": "shared"}
    )


@case(PASS)
def beside_the_right_tag_or_in_another_vpc(s):
    s.nodes().set(tags=[tag("kubernetes.io/cluster/shop"), tag(s.cluster_tag)])
    s.subnet("theirs", "10.1.0.0/24", vpcId=other_vpc(s).id, tags={"kubernetes.io/cluster/shop": "shared"})


@case(PASS)
def fixed_name(s):
    s.cluster.set(name="shop")
    add_tags(s.private, {"kubernetes.io/cluster/shop": "shared"})


case = cases_of("tags-subnet-role-missing")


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


case = cases_of("tags-subnet-role-value")


@case(WARN, value=["true", True, "shared"])
def ignored_value(s, value):
    s.public[0].set(tags={ELB: value})


@case(PASS, value=["", "0", 1])
def accepted_value(s, value):
    s.subnet("third", "10.0.20.0/24", s.public_table, tags={ELB: value})


case = cases_of("tags-subnet-role-tier")


@case(BLOCK, table=["nat", "main"])
def private_subnet(s, table):
    s.subnet("third", "10.0.20.0/24", s.private_table if table == "nat" else None, tags={ELB: "1"})


@case(BLOCK, also={"tags-subnet-zones": WARN})
def vpc_with_no_internet_gateway(s):
    s.subnet("inside", "10.1.0.0/24", vpcId=other_vpc(s).id, tags={ELB: "1"})


@case(BLOCK)
def by_a_tag_resource(s):
    s.add("ec2.Tag", "role", resourceId=s.private[0].id, key=ELB, value="1")


@case(PASS, target=[{"vpcEndpointId": "vpce-01"}, {"transitGatewayId": "tgw-01"}, {"networkInterfaceId": "eni-01"}])
def inspected(s, target):
    s.public_route.set(gatewayId=None, **target)


@case(PASS)
def internal_role_on_public_or_unseen_routes(s):
    add_tags(s.public, {INTERNAL: "1"})
    s.subnet("theirs", "10.1.0.0/24", vpcId="vpc-0f", tags={ELB: "1"})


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


case = cases_of("tags-subnet-cluster")
BLUE = {"kubernetes.io/cluster/blue": "shared"}


@case(WARN, tier=["public", "private"])
def only_for_another(s, tier):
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


case = cases_of("tags-legacy-cluster", {"tags-legacy-cluster": "advisory"})


@case(WARN)
def untagged(s):
    pass


@case(PASS)
def tagged_network(s):
    for part in (s.vpc, *s.private):
        s.add("ec2.Tag", part.logical_name, resourceId=part.id, key=s.cluster_tag, value="shared")


case = cases_of("tags-security-group")


@case(WARN, shape=SHAPES)
def beside_the_clusters_group(s, shape):
    group = node_group(s, tags={s.cluster_tag: "owned"})
    pool = s.nodes(shape, groups=[s.cluster_group, group.id])
    if shape == "cloudformation":
        s.settings.set(userData=s.bootstrap)
        pool.set(tags={})


@case(WARN)
def two_of_its_own(s):
    s.nodes(groups=[node_group(s, name, tags={s.cluster_tag: "owned"}).id for name in ("nodes", "more")])


@case(WARN)
def none_of_two_on_an_interface(s):
    s.nodes(
        vpcSecurityGroupIds=None, networkInterfaces=[{"securityGroups": [node_group(s).id, node_group(s, "more").id]}]
    )


@case(PASS)
def lone_or_exactly_one(s):
    s.nodes(groups=[node_group(s).id])
    s.nodes(name="two", groups=[s.cluster_group, node_group(s, "more").id])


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


case = cases_of("tags-karpenter")
DISCOVERY = {"karpenter.sh/discovery": "shop"}


def node_class(s, subnets=None, groups=None):
    spec = {
        "subnetSelectorTerms": subnets or [{"tags": DISCOVERY}],
        "securityGroupSelectorTerms": groups or [{"tags": {"aws:eks:cluster-name": s.cluster["name"]}}],
    }
    return s.add("kubernetes:karpenter.k8s.aws/v1:EC2NodeClass", "default", spec=spec)


@case(WARN, selector=["subnets", "groups"])
def matching_nothing(s, selector):
    add_tags(s.private, DISCOVERY)
    node_class(s, **{selector: [{"tags": {"karpenter.sh/discovery": "shop-prod"}}]})


@case(WARN, has_class=[True, False])
def public_subnet_too(s, has_class):
    add_tags([*s.private, s.public[0].set(mapPublicIpOnLaunch=False)], DISCOVERY)
    if has_class:
        node_class(s)


@case(PASS, terms=[None, [{"id": "subnet-0f"}], [{"tags": {INTERNAL: "*"}}]])
def matching(s, terms):
    add_tags([*s.private, node_group(s)], DISCOVERY)
    node_class(s, terms, [{"tags": DISCOVERY}])


case = cases_of("tags-metadata-keys")
SERVED = {"metadataOptions": {"instanceMetadataTags": "enabled"}}


@case(BLOCK, shape=["template", "mixed", "instance"])
def cluster_tag(s, shape):
    s.nodes(shape, **SERVED)


@case(BLOCK)
def managed_with_a_bad_key(s):
    s.managed(template=SERVED | {"tagSpecifications": [{"resourceType": "instance", "tags": {"Cost Centre": "7"}}]})


@case(WARN)
def managed(s):
    s.managed(template=SERVED)


@case(PASS)
def keys_that_stay_behind(s):
    template = s.add("ec2.LaunchTemplate", "web", tags={"a/b": "c"}, **SERVED)
    tags = [tag("a/b", propagate=False), tag("team:name")]
    s.add(
        "autoscaling.Group", "web", launchTemplate={"id": template.id}, vpcZoneIdentifiers=[s.private[0].id], tags=tags
    )
