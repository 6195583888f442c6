"""An add-on and the nodes wait for each other.

Why: An add-on that runs a Deployment, such as `coredns`, stays degraded until there are nodes. Nodes that depend on it
are never created, and it times out after 20 minutes. In a cluster that starts without the default add-ons, as one in
Auto Mode does, a managed group waits for a CNI, so `vpc-cni` must not depend on the group.

Example:
    coredns = aws.eks.Addon("coredns", cluster_name=cluster.name, addon_name="coredns")
    aws.eks.NodeGroup("workers", ..., opts=pulumi.ResourceOptions(depends_on=[coredns]))

Use instead:
    workers = aws.eks.NodeGroup("workers", ...)
    aws.eks.Addon("coredns", cluster_name=cluster.name, addon_name="coredns",
        opts=pulumi.ResourceOptions(depends_on=[workers]))

Fix: Create `vpc-cni` before the nodes, and `coredns` after them.

Unconfirmed: That a managed group always fails without a CNI. Public reports show it, and AWS does not document it.

Errors:
    timeout while waiting for state to become 'ACTIVE' (last state: 'DEGRADED')
    NetworkPluginNotReady: cni plugin not initialized
    NodeCreationFailure: Unhealthy nodes in the kubernetes cluster

References:
    https://github.com/pulumi/pulumi-eks/issues/1819
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3497
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3256
"""

from ...model import Addon, listed
from ...model.eks.cni import Cni
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-addon-order", Level.ADVISORY, __doc__)

_WITH_DEPLOYMENTS = ("coredns", "aws-ebs-csi-driver", "aws-efs-csi-driver", "metrics-server", "snapshot-controller")


@rule.check(Addon)
def nodes_wait_for_addon(addon: Addon) -> Faults:
    if not any(map(addon.is_named, _WITH_DEPLOYMENTS)):
        return
    cluster = addon.cluster.one()
    if cluster.pools and all(pool.depends_on(addon) for pool in cluster.pools) and not cluster.has_serverless_compute:
        yield violation(
            cluster.pools[0],
            f"{addon} needs nodes to become healthy, and is a dependency of {listed(cluster.pools)}.",
            effect="The add-on times out after 20 minutes, and the nodes are never created.",
            fix="make the add-on depend on the nodes instead",
            path="dependsOn",
            detail=addon.name or "",
            edits=[Edit(pool, "dependsOn") for pool in cluster.pools],
        )


@rule.check(Addon)
def cni_waits_for_nodes(addon: Addon) -> Faults:
    if not addon.is_named("vpc-cni") or (cluster := addon.cluster.one()).installs_default_addons:
        return
    waiting = [pool for pool in cluster.pools if pool.is_managed and addon.depends_on(pool)]
    if waiting and Cni.of(cluster).is_vpc_cni:
        yield violation(
            addon,
            f"{addon} depends on {listed(waiting)}, and {cluster} starts with no CNI.",
            effect="The nodes never become ready, so the group fails and the add-on is never created.",
            fix="remove that dependency, and make the group depend on the add-on",
            path="dependsOn",
        )
