"""An add-on and the nodes wait for each other.

Why: `coredns` stays degraded until there are nodes, so nodes that depend on it are never created, and it times
out after 20 minutes. With the default add-ons off, a managed group waits for a CNI, so `vpc-cni` must not
depend on the group.

Example:
    coredns = aws.eks.Addon("coredns", cluster_name=cluster.name, addon_name="coredns")
    aws.eks.NodeGroup("workers", ..., opts=pulumi.ResourceOptions(depends_on=[coredns]))

Fix: Create `vpc-cni` before the nodes, and `coredns` after them.
"""

from ...model import Addon, Workloads, listed
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-addon-order", Level.ADVISORY, __doc__)


@rule.check(Addon)
def coredns_after_nodes(addon: Addon) -> Faults:
    if not addon.is_named("coredns"):
        return
    cluster = addon.cluster.one()
    if cluster.pools and all(pool.depends_on(addon) for pool in cluster.pools) and not cluster.has_serverless_compute:
        yield violation(
            cluster.pools[0],
            f"{addon} needs nodes to become healthy, and is a dependency of {listed(cluster.pools)}.",
            effect="The add-on times out after 20 minutes, and the nodes are never created.",
            fix="make the add-on depend on the nodes instead",
            path="dependsOn",
            kind="nodes-wait-for-coredns",
            edits=[Edit(pool, "dependsOn") for pool in cluster.pools],
        )


@rule.check(Addon)
def cni_before_nodes(addon: Addon) -> Faults:
    if (
        not addon.is_named("vpc-cni")
        or (cluster := addon.cluster.one()).installs_default_addons
        or cluster.is_auto_mode
    ):
        return
    waiting = [pool for pool in cluster.pools if pool.is_managed and addon.depends_on(pool)]
    if waiting and not Workloads.of(addon.stack).bring_another_cni:
        yield violation(
            addon,
            f"{addon} depends on {listed(waiting)}, and {cluster} starts with no CNI.",
            effect="The nodes never become ready, so the group fails and the add-on is never created.",
            fix="remove that dependency, and make the group depend on the add-on",
            path="dependsOn",
            kind="cni-waits-for-nodes",
        )
