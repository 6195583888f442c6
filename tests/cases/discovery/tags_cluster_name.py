from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import component, node_group, other_vpc
from .parts import GROUPS, add_tags, tag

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
