"""A node class's selectors match nothing, or match subnets in which its nodes cannot join.

Why: Karpenter's `EC2NodeClass` or Auto Mode's `NodeClass` launches nothing if its terms match no subnet or no security
group. One that also matches public subnets with no public IPs launches nodes that never register.
`karpenter.sh/discovery` is only a convention: any tag that the selector uses will do.

Example:
    aws.ec2.Subnet("private", tags={"karpenter.sh/discovery": "shop"}, ...)
    spec = {"subnetSelectorTerms": [{"tags": {"karpenter.sh/discovery": "shop-prod"}}], ...}

Use instead:
    aws.ec2.Subnet("private", tags={"karpenter.sh/discovery": "shop"}, ...)
    spec = {"subnetSelectorTerms": [{"tags": {"karpenter.sh/discovery": "shop"}}], ...}

Fix: Give the private subnets and the nodes' security group the tags that the selectors ask for.

Errors:
    SubnetsNotFound
    SecurityGroupsNotFound
    no subnets matched selector

References:
    https://docs.aws.amazon.com/eks/latest/userguide/create-node-class.html
    https://github.com/aws/karpenter-provider-aws/issues/1225
    https://github.com/eksctl-io/eksctl/issues/4806
"""

from ...model import Candidates, Entity, NodeClass, SecurityGroup, Subnet
from ...model.eks.node_class import AutoNodeClass
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-karpenter", Level.ADVISORY, __doc__)

_DISCOVERY_TAG = "karpenter.sh/discovery"
_SUBNETS, _GROUPS = "subnetSelectorTerms", "securityGroupSelectorTerms"


def _is_public_without_ips(subnet: Subnet) -> bool:
    return not subnet.maps_public_ip and subnet.is_public()


def _public_subnet_fault(at: Entity, cause: str, path: str, subnets: list[Subnet]) -> Fault:
    effect = "Nodes that are launched there have no way out, and never register."
    edits = [Edit(subnet, "tags") for subnet in subnets]
    fix = "keep the tag for private subnets"
    return violation(at, cause, effect=effect, fix=fix, path=path, kind="public-subnet-selected", edits=edits)


def _matches_something(
    node_class: NodeClass, key: str, candidates: Candidates[Subnet | SecurityGroup], error: str
) -> Faults:
    if (
        node_class.has_selector(key)
        and not node_class.selects_by_id(key)
        and not candidates.any(lambda it: node_class.matches(key, it))
    ):
        yield violation(
            node_class,
            f"The {key} of {node_class} match nothing in the cluster's VPC.",
            effect=f"{node_class.launcher} reports {error}, and launches no nodes.",
            fix="make the tags and the selector agree, in keys and values",
            path=f"spec.{key}",
            kind="selector-matches-nothing",
        )


@rule.check(AutoNodeClass)
@rule.check(NodeClass)
def subnet_selector(node_class: NodeClass) -> Faults:
    subnets = node_class.cluster.then(lambda cluster: cluster.vpc).then(lambda vpc: vpc.subnets)
    yield from _matches_something(node_class, _SUBNETS, subnets, "SubnetsNotFound")
    if not node_class.gives_public_ip and (
        public := subnets.certainly(lambda it: _is_public_without_ips(it) and node_class.matches(_SUBNETS, it))
    ):
        cause = f"{node_class} selects public {public}, where mapPublicIpOnLaunch is off."
        yield _public_subnet_fault(node_class, cause, f"spec.{_SUBNETS}", public.items)


@rule.check(AutoNodeClass)
@rule.check(NodeClass)
def group_selector(node_class: NodeClass) -> Faults:
    clusters = node_class.cluster
    groups = clusters.then(lambda cluster: cluster.vpc).then(lambda vpc: vpc.security_groups)
    candidates = Candidates.union([groups, clusters.map(lambda cluster: cluster.own_security_group)])
    return _matches_something(node_class, _GROUPS, candidates, "SecurityGroupsNotFound")


@rule.check(Subnet)
def discovery_tag(subnet: Subnet) -> Faults:
    has_classes = subnet.stack.all(NodeClass) or subnet.stack.all(AutoNodeClass)
    if subnet.tags.has(_DISCOVERY_TAG) and not has_classes and _is_public_without_ips(subnet):
        cause = f"Public {subnet} has the tag {_DISCOVERY_TAG}, and mapPublicIpOnLaunch is off."
        yield _public_subnet_fault(subnet, cause, "tags", [subnet])
