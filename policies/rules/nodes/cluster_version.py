"""A cluster's Kubernetes version is malformed, or EKS no longer supports it.

Why: EKS takes a version only as `1.<minor>`, so it refuses `1.33.1`, `v1.33`, and the `1.3` that YAML makes of an
unquoted 1.30. It also refuses a new cluster on a version whose extended support has ended, and upgrades an existing
one by itself. A date only ever gives a warning, so the calendar cannot block a stack that passed yesterday. A cluster
with no `version` passes, as does a version that is newer than this release of the pack.

Example:
    aws.eks.Cluster("shop", version="1.35.1", ...)

Use instead:
    aws.eks.Cluster("shop", version="1.35", ...)

Fix: Give a supported version with two parts, as a quoted string.

Unconfirmed: That EKS refuses `upgradePolicy.supportType` `STANDARD` for a version that is past standard support.

Errors:
    InvalidParameterException: unsupported Kubernetes version

References:
    https://docs.aws.amazon.com/eks/latest/userguide/kubernetes-versions.html
    https://endoflife.date/amazon-eks
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1669
"""

from ...model import Cluster
from ...model.eks.declared_version import ClusterVersion
from ...model.eks.version import is_well_formed
from ..fault import Edit, Faults, warning
from ..rule import Level, Rule
from ._versions import malformed_version

rule = Rule("cluster-version", Level.MANDATORY, __doc__)


@rule.check(Cluster, local=True)
def malformed(cluster: Cluster) -> Faults:
    yield from malformed_version(cluster)


@rule.check(Cluster)
def out_of_support(cluster: Cluster) -> Faults:
    declared = ClusterVersion.of(cluster)
    if not is_well_formed(declared.given or "") or (version := declared.wanted) is None:
        return
    if version.is_retired:
        yield warning(
            cluster,
            f"{cluster} is on Kubernetes {version}, whose extended support has ended.",
            effect="EKS upgrades the control plane by itself, but not the nodes or the add-ons."
            if cluster.exists
            else "EKS creates no new clusters on that version.",
            fix="upgrade it, one minor version at a time" if cluster.exists else "use a supported version",
            path="version",
            kind="retired",
        )
    elif version.is_past_standard_support and declared.declines_extended_support:
        yield warning(
            cluster,
            f"{cluster} has the supportType STANDARD, and standard support for Kubernetes {version} has ended.",
            effect="EKS upgrades the control plane by itself." if cluster.exists else "EKS may refuse the cluster.",
            fix="use a newer version, or set upgradePolicy.supportType to EXTENDED",
            path="version",
            kind="past-standard-support",
            edits=[Edit(cluster, "version"), Edit(cluster, "upgradePolicy.supportType", "EXTENDED")],
        )
