"""A node has a label or a taint that the kubelet or EKS refuses.

Why: The kubelet exits when it is given a malformed label or taint, or a label under `kubernetes.io` or `k8s.io` that
is not on its short list, such as `node-role.kubernetes.io/worker`. In a managed group's `labels`, EKS also keeps
`eks.amazonaws.com/` for itself.

Example:
    aws.eks.NodeGroup("workers", labels={"node-role.kubernetes.io/worker": "true"}, ...)

Use instead:
    aws.eks.NodeGroup("workers", labels={"node.kubernetes.io/role": "worker"}, ...)

Fix: Use a domain of your own, or `node.kubernetes.io/`. Write a taint as `key=value:NoSchedule`.

Errors:
    NodeCreationFailure: Instances failed to join the kubernetes cluster
    failed to validate kubelet flags: unknown 'kubernetes.io' or 'k8s.io' labels specified with --node-labels
    for "--register-with-taints" flag: invalid taint spec

References:
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3346
    https://github.com/aws/containers-roadmap/issues/1451
    https://github.com/eksctl-io/eksctl/issues/3654
"""

from ...model import Entity, Launch, ManagedGroup, NodePool, listed
from ...model.eks.managed_inputs import ManagedInputs
from ...model.userdata import Label
from ...model.userdata.kubelet import TAINT_EFFECTS, is_valid_taint
from ..fault import Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-labels", Level.MANDATORY, __doc__)

_KEPT_BY_EKS = ("kubernetes.io/", "k8s.io/", "eks.amazonaws.com/")
_EXITS = "The kubelet exits, and the nodes never join."


def _refused(at: Entity, path: str, subject: str, label: Label, effect: str = _EXITS) -> Fault:
    if label.is_malformed:
        kind, what = "malformed-label", ", whose key or value is malformed"
        fix = "use at most 63 letters, digits, hyphens, underscores and dots, with a letter or a digit at each end"
    else:
        kind, what, fix = "reserved-label", "", "use a domain of your own, or node.kubernetes.io/"
    cause = f"{subject} the label {label.key}{what}."
    return violation(at, cause, effect=effect, fix=fix, certain=label.certain, path=path, kind=kind, detail=label.key)


@rule.check(ManagedGroup, local=True)
def group_labels(group: ManagedGroup) -> Faults:
    for label in ManagedInputs.of(group).labels:
        if label.key.startswith(_KEPT_BY_EKS):
            yield _refused(group, "labels", f"{group} has", label, "EKS refuses the group.")
        elif label.is_reserved or label.is_malformed:
            yield _refused(group, "labels", f"{group} has", label)


@rule.check_launches(NodePool)
def kubelet_labels(launch: Launch) -> Faults:
    for label in launch.bootstrap.labels:
        if label.is_reserved or label.is_malformed:
            subject = f"The user data of {launch.holder} gives the kubelet"
            yield _refused(launch.holder, launch.user_data_path, subject, label)


@rule.check_launches(NodePool)
def malformed_taint(launch: Launch) -> Faults:
    for taint in launch.bootstrap.taints:
        if not is_valid_taint(taint):
            yield violation(
                launch.holder,
                f"The user data of {launch.holder} gives the kubelet the malformed taint {taint}.",
                effect=_EXITS,
                fix=f"write it as key=value:Effect, where Effect is {listed(TAINT_EFFECTS, 'or')}",
                path=launch.user_data_path,
                detail=taint,
            )
