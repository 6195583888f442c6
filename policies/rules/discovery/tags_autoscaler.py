"""The Cluster Autoscaler cannot discover a self-managed group.

Why: It finds groups by their tags, and never scales one that lacks them. The rule applies only where the
stack shows the autoscaler, or the group has one of its two tags. EKS tags managed groups itself.

Example:
    k8s.helm.v3.Release("autoscaler", chart="cluster-autoscaler", values={"autoDiscovery": {"clusterName": "shop"}})
    aws.autoscaling.Group("workers", min_size=1, max_size=10, ...)

Use instead:
    k8s.helm.v3.Release("autoscaler", chart="cluster-autoscaler", values={"autoDiscovery": {"clusterName": "shop"}})
    aws.autoscaling.Group("workers", min_size=1, max_size=10, tags=[
        {"key": "k8s.io/cluster-autoscaler/enabled", "value": "true", "propagate_at_launch": False},
        {"key": "k8s.io/cluster-autoscaler/shop", "value": "owned", "propagate_at_launch": False},
    ], ...)

Fix: Tag the group `k8s.io/cluster-autoscaler/enabled` and `k8s.io/cluster-autoscaler/<cluster name>`. The tags
need not propagate.

References:
    https://github.com/kubernetes/autoscaler/blob/master/cluster-autoscaler/cloudprovider/aws/README.md
"""

from functools import partial

from ...model import ScalingGroup, Workloads, listed, or_else
from ...model.eks.autoscaler import ENABLED_TAG, TAG_PREFIX, discovery_keys
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("tags-autoscaler", Level.ADVISORY, __doc__)


@rule.check(ScalingGroup)
def discoverable(group: ScalingGroup) -> Faults:
    workloads = Workloads.of(group.stack)
    installs = workloads.running("cluster-autoscaler")
    own_keys = [key for key in group.tags.known_keys() if key.startswith(TAG_PREFIX)]
    if not (installs or own_keys or workloads.names_autoscaler) or group.min_size == group.max_size:
        return
    cluster = group.cluster.one()
    installs = [install for install in installs if or_else(partial(install.cluster.includes, cluster), True)]
    if not installs and not workloads.names_autoscaler and not own_keys:
        return
    options = [discovery_keys(install, cluster) for install in installs] or [[ENABLED_TAG, TAG_PREFIX + cluster.name]]
    lacking = [[key for key in keys if not group.tags.has(key)] for keys in options]
    if all(lacking):
        yield violation(
            group,
            f"{group} can scale, and lacks the tag {listed(lacking[0])}.",
            effect="The Cluster Autoscaler does not discover it, and never scales it.",
            fix="add the tag to the group",
            path="tags",
            kind="undiscoverable-group",
        )
