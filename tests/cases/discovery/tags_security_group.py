from policies.testing.shop import SHAPES

from ..case import PASS, WARN, cases_of
from ..parts import node_group

case = cases_of("tags-security-group")


@case(WARN, shape=SHAPES)
def beside_the_clusters_group(s, shape):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1986"""
    group = node_group(s, tags={s.cluster_tag: "owned"})
    pool = s.nodes(shape, groups=[s.cluster_group, group.id])
    if shape == "cloudformation":
        s.settings.set(userData=s.bootstrap)
        pool.set(tags={})


@case(WARN)
def two_of_its_own(s):
    """https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/1594"""
    s.nodes(groups=[node_group(s, name, tags={s.cluster_tag: "owned"}).id for name in ("nodes", "more")])


@case(WARN)
def none_of_two_on_an_interface(s):
    s.nodes(
        vpcSecurityGroupIds=None, networkInterfaces=[{"securityGroups": [node_group(s).id, node_group(s, "more").id]}]
    )


@case(PASS, also={"node-security-groups": WARN})
def lone_or_exactly_one(s):
    s.nodes(groups=[node_group(s).id])
    s.nodes(name="two", groups=[s.cluster_group, node_group(s, "more").id])
