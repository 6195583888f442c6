from ..case import PASS, WARN, cases_of
from ..nodes.identity_parts import auto_mode, auto_node_class
from ..parts import node_group
from .parts import INTERNAL, add_tags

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
    """https://github.com/eksctl-io/eksctl/issues/4806"""
    add_tags(s.private, DISCOVERY)
    node_class(s, **{selector: [{"tags": {"karpenter.sh/discovery": "shop-prod"}}]})


@case(WARN, has_class=[True, False])
def public_subnet_too(s, has_class):
    """https://github.com/aws/karpenter-provider-aws/issues/1225"""
    add_tags([*s.private, s.public[0].set(mapPublicIpOnLaunch=False)], DISCOVERY)
    if has_class:
        node_class(s)


@case(PASS, terms=[None, [{"id": "subnet-0f"}], [{"tags": {INTERNAL: "*"}}]])
def matching(s, terms):
    add_tags([*s.private, node_group(s)], DISCOVERY)
    node_class(s, terms, [{"tags": DISCOVERY}])


@case(WARN)
def auto_mode_class_matching_nothing(s):
    auto_node_class(s, role=auto_mode(s)["name"], subnetSelectorTerms=[{"tags": DISCOVERY}])
