"""Karpenter's selectors match nothing, or match subnets in which its nodes cannot join.

Why: An `EC2NodeClass` whose terms match no subnet or no security group launches nothing. One that also matches
public subnets with no public IPs launches nodes that never register. `karpenter.sh/discovery` is only a
convention: any tag that the selector uses will do.

Example:
    aws.ec2.Subnet("private", tags={"karpenter.sh/discovery": "shop"}, ...)
    spec = {"subnetSelectorTerms": [{"tags": {"karpenter.sh/discovery": "shop-prod"}}], ...}

Fix: Give the private subnets and the nodes' security group the tags that the selectors ask for.
"""

from ...model import Candidates, Entity, NodeClass, SecurityGroup, Subnet
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-karpenter", Level.ADVISORY, __doc__)

_DISCOVERY_TAG = "karpenter.sh/discovery"
_SUBNETS, _GROUPS = "subnetSelectorTerms", "securityGroupSelectorTerms"


def _strands_nodes(subnet: Subnet) -> bool:
    return not subnet.maps_public_ip and subnet.is_public()


def _stranded(at: Entity, cause: str, path: str, subnets: list[Subnet]) -> Fault:
    effect = "Nodes that Karpenter launches there have no way out, and never register."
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
            effect=f"Karpenter reports {error}, and launches no nodes.",
            fix="make the tags and the selector agree, in keys and values",
            path=f"spec.{key}",
            kind="selector-matches-nothing",
        )


@rule.check(NodeClass)
def subnet_selector(node_class: NodeClass) -> Faults:
    subnets = node_class.cluster.then(lambda cluster: cluster.vpc).then(lambda vpc: vpc.subnets)
    yield from _matches_something(node_class, _SUBNETS, subnets, "SubnetsNotFound")
    if not node_class.gives_public_ip and (
        public := subnets.certainly(lambda it: _strands_nodes(it) and node_class.matches(_SUBNETS, it))
    ):
        cause = f"{node_class} selects public {public}, where mapPublicIpOnLaunch is off."
        yield _stranded(node_class, cause, f"spec.{_SUBNETS}", public.items)


@rule.check(NodeClass)
def group_selector(node_class: NodeClass) -> Faults:
    clusters = node_class.cluster
    groups = clusters.then(lambda cluster: cluster.vpc).then(lambda vpc: vpc.security_groups)
    candidates = Candidates.union([groups, clusters.map(lambda cluster: cluster.own_security_group)])
    return _matches_something(node_class, _GROUPS, candidates, "SecurityGroupsNotFound")


@rule.check(Subnet)
def discovery_tag(subnet: Subnet) -> Faults:
    if subnet.tags.has(_DISCOVERY_TAG) and not subnet.stack.all(NodeClass) and _strands_nodes(subnet):
        cause = f"Public {subnet} has the tag {_DISCOVERY_TAG}, and mapPublicIpOnLaunch is off."
        yield _stranded(subnet, cause, "tags", [subnet])
