"""The cluster tag never reaches a self-managed node.

Why: AWS requires `kubernetes.io/cluster/<name>` on self-managed instances. Up to Kubernetes 1.25 the kubelet
exits without it. Later, load balancers cannot find the nodes. A template's own `tags`, and a provider's
`defaultTags`, do not reach a group's instances.

Example:
    aws.autoscaling.Group("workers", tags=[
        {"key": "kubernetes.io/cluster/shop", "value": "owned", "propagate_at_launch": False},
    ], ...)

Use instead:
    aws.autoscaling.Group("workers", tags=[
        {"key": "kubernetes.io/cluster/shop", "value": "owned", "propagate_at_launch": True},
    ], ...)

Fix: Set `propagateAtLaunch` on the group's tag, or put the tag in the template's `tagSpecifications` for
`instance`.

Unconfirmed: That untagged nodes join a cluster from Kubernetes 1.26 on. The rule blocks because AWS requires the tag.

Errors:
    AWS cloud failed to find ClusterID

References:
    https://docs.aws.amazon.com/eks/latest/userguide/worker.html
    https://github.com/zalando-incubator/kubernetes-on-aws/issues/8487
"""

from ...model import Launch, NodePool, or_else
from ...model.core.tags import CLUSTER_TAG, LEGACY_CLUSTER_TAG
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._cluster_tag import effect_on_nodes, mistaken_name

rule = Rule("tags-node-cluster", Level.MANDATORY, __doc__)


@rule.check_launches(NodePool)
def tag_reaches_instance(launch: Launch) -> Faults:
    pool = launch.fleet
    if pool.is_managed:
        return
    if not launch.tags.cluster_names() and not launch.tags.has(LEGACY_CLUSTER_TAG):
        # With no cluster tag at all, it does not matter which cluster it joins.
        launch.tags.require_complete()
    elif launch.tags.name_cluster((cluster := pool.cluster.one()).name) or mistaken_name(launch.tags, cluster):
        return
    elif cluster.resource.is_stub and launch.bootstrap.is_for_outpost:
        return  # its user data names the cluster by id
    key = CLUSTER_TAG + or_else(lambda: pool.cluster.one().name, "<cluster name>")
    cause, fix = _where_it_stops(launch, key)
    templates = [Edit(launch.template, "tagSpecifications")] if launch.template else []
    yield violation(
        pool,
        cause,
        effect=effect_on_nodes(or_else(pool.cluster.one, None)),
        fix=fix,
        path="tags",
        kind="no-cluster-tag",
        edits=[Edit(pool, "tags"), *templates],
    )


def _where_it_stops(launch: Launch, key: str) -> tuple[str, str]:
    pool, template = launch.fleet, launch.template
    if not pool.is_group:
        return f"{pool} is a node, and has no tag {key}.", "add it to the instance's tags, with the value owned"
    if or_else(lambda: pool.tags.has(key), False):
        return (
            f"{pool} has the tag {key}, but does not propagate it to its instances.",
            "set propagateAtLaunch to true on that tag",
        )
    fix = "add it to the group's tags, with the value owned and propagateAtLaunch true"
    if template and or_else(lambda: template.stranded_tags.has(key), False):
        return f"{pool} launches {template}, which has the tag {key} but not for its instances.", fix
    return f"{pool} launches nodes with no tag {key}.", fix
