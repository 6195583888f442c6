"""Nodes, an image release or `kube-proxy` do not fit the cluster's Kubernetes version.

Why: A managed group cannot be newer than its control plane, and an Amazon Linux `releaseVersion` must be for the
group's own version. Kubernetes supports a kubelet or a `kube-proxy` that is up to three minor versions behind the
control plane, and none that is ahead. Where the real cluster may be newer than the state says, the rule only warns.
A `kube-proxy` version that is looked up from the cluster's, as pulumi-eks does, passes.

Example:
    cluster = aws.eks.Cluster("shop", version="1.34", ...)
    aws.eks.NodeGroup("workers", cluster_name=cluster.name, version="1.35", ...)

Use instead:
    cluster = aws.eks.Cluster("shop", version="1.34", ...)
    aws.eks.NodeGroup("workers", cluster_name=cluster.name, version=cluster.version, ...)

Fix: Take the version from the cluster's output, and upgrade the cluster before its nodes.

Unconfirmed: That EKS still refuses a new group on an older version than its cluster's, as its API reference says.

Errors:
    is not valid for kubernetes version

References:
    https://docs.aws.amazon.com/eks/latest/userguide/update-managed-node-group.html
    https://docs.aws.amazon.com/eks/latest/APIReference/API_CreateNodegroup.html
    https://kubernetes.io/releases/version-skew-policy/
    https://github.com/eksctl-io/eksctl/issues/7976
"""

from ...model import Addon, Cluster, Entity, Family, Launch, ManagedGroup, NodePool, or_else
from ...model.core.novelty import is_new
from ...model.eks.declared_version import ClusterVersion, DeclaredVersion, pinned_version
from ...model.eks.managed_inputs import ManagedInputs
from ...model.eks.version import Version
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule
from ._versions import malformed_version

rule = Rule("node-version-skew", Level.MANDATORY, __doc__)

_LARGEST_LAG = 3


@rule.check(ManagedGroup, local=True)
def malformed(group: ManagedGroup) -> Faults:
    yield from malformed_version(group)


@rule.check(ManagedGroup)
def group_version(group: ManagedGroup) -> Faults:
    declared = DeclaredVersion.of(group)
    # With an image of its own, a group's `version` only records the cluster's at the time of its creation.
    if (version := declared.current) is None or _has_own_image(group):
        return
    cluster = group.cluster.one()
    if (control_plane := cluster.version) is None:
        return
    lag, cause = version.behind(control_plane), f"{group} has Kubernetes {version}, and {cluster} has {control_plane}."
    if lag < 0 and declared.wanted:
        state = ClusterVersion.of(cluster)
        yield violation(
            group,
            cause,
            effect="EKS refuses a group that is newer than its control plane."
            + (" If the cluster has been upgraded outside Pulumi, refresh the stack." if state.may_be_newer else ""),
            fix="pass the cluster's version output, and upgrade the cluster first",
            certain=not (state.may_be_newer or state.is_forced),
            path="version",
            kind="ahead-of-cluster",
            edits=[Edit(group, "version"), Edit(cluster, "version")],
        )
    elif lag > _LARGEST_LAG:
        yield from _unsupported_skew(group, "version", f"{group} has Kubernetes", version, cluster)
    elif lag > 0 and is_new(group):
        effect = "EKS may refuse a new group on another version than its cluster's."
        fix = "pass the cluster's version output"
        yield warning(group, cause, effect=effect, fix=fix, path="version", kind="new-and-behind")


def _has_own_image(group: ManagedGroup) -> bool:
    return or_else(lambda: group.launches.any(lambda launch: launch.has_own_image), False)


@rule.check(ManagedGroup)
def release_for_other_version(group: ManagedGroup) -> Faults:
    inputs, declared = ManagedInputs.of(group), DeclaredVersion.of(group)
    release = inputs.release_kubernetes
    if release is None or group.declared_family() in (Family.BOTTLEROCKET, Family.WINDOWS) or _has_own_image(group):
        return
    if declared.current and declared.current.number == release.number:
        return
    if version := declared.wanted:
        source, certain = f"its version is {version}", True
    else:
        cluster = group.cluster.one()
        if (version := cluster.version) is None or version.number == release.number:
            return
        source = f"{cluster} has {version}"
        may_be_upgrade = version.behind(release) > 0 and ClusterVersion.of(cluster).may_be_newer
        certain = not may_be_upgrade and (group.exists or is_new(group))
    yield violation(
        group,
        f"{group} has the releaseVersion {inputs.release}, which is for Kubernetes {release}, and {source}.",
        effect=f'EKS {"refuses" if certain else "may refuse"} it: "not valid for kubernetes version".',
        fix=f"use a release for {version}, or remove releaseVersion to get the newest",
        certain=certain,
        path="releaseVersion",
    )


@rule.check_launches(NodePool)
def image_version(launch: Launch) -> Faults:
    if version := launch.image_version:
        holder, path = launch.image_setting
        subject = f"{holder} has an image for Kubernetes"
        yield from _unsupported_skew(holder, path, subject, version, launch.fleet.cluster.one())


@rule.check(Addon)
def kube_proxy(addon: Addon) -> Faults:
    if addon.is_named("kube-proxy") and (version := pinned_version(addon)):
        yield from _unsupported_skew(addon, "addonVersion", f"{addon} has kube-proxy", version, addon.cluster.one())


def _unsupported_skew(at: Entity, path: str, subject: str, version: Version, cluster: Cluster) -> Faults:
    if (control_plane := cluster.version) is None or 0 <= (lag := version.behind(control_plane)) <= _LARGEST_LAG:
        return
    yield warning(
        at,
        f"{subject} {version}, and {cluster} has {control_plane}.",
        effect="Kubernetes does not support a node component that is "
        + ("newer than the control plane." if lag < 0 else "more than three minor versions behind the control plane."),
        fix=f"move it to Kubernetes {control_plane}",
        path=path,
        kind="ahead-of-cluster" if lag < 0 else "too-far-behind",
        detail=f"{cluster.resource.name}",
    )
