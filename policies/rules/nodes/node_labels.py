"""A node has a label that the kubelet or EKS refuses.

Why: The kubelet exits when it is given a label under `kubernetes.io` or `k8s.io` that is not on its short list,
such as `node-role.kubernetes.io/worker`. EKS also keeps `eks.amazonaws.com/` for itself in a managed group's
`labels`.

Example:
    aws.eks.NodeGroup("workers", labels={"node-role.kubernetes.io/worker": "true"}, ...)

Fix: Use a domain of your own, or `node.kubernetes.io/`.
"""

from ...model import Launch, ManagedGroup, NodePool, listed
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("node-labels", Level.MANDATORY, __doc__)

_ALLOWED = frozenset(
    [f"kubernetes.io/{name}" for name in ("hostname", "arch", "os")]
    + [f"beta.kubernetes.io/{name}" for name in ("arch", "os", "instance-type")]
    + [
        f"{domain}.kubernetes.io/{name}"
        for domain in ("topology", "failure-domain.beta")
        for name in ("zone", "region")
    ]
)
_KEPT_BY_EKS = ("kubernetes.io/", "k8s.io/", "eks.amazonaws.com/")
_EXITS = "The kubelet exits, and the nodes never join."
_FIX = "use a domain of your own, or node.kubernetes.io/"


def _kubelet_refuses(key: str) -> bool:
    domain, slash, _ = key.partition("/")
    domain = f".{domain}" if slash else ""
    is_reserved = domain.endswith((".kubernetes.io", ".k8s.io"))
    return (
        is_reserved and key not in _ALLOWED and not domain.endswith((".node.kubernetes.io", ".kubelet.kubernetes.io"))
    )


@rule.check(ManagedGroup, local=True)
def group_labels(group: ManagedGroup) -> Faults:
    if refused := sorted(key for key in group.label_keys if key.startswith(_KEPT_BY_EKS) or _kubelet_refuses(key)):
        effect = "EKS refuses the group." if any(key.startswith(_KEPT_BY_EKS) for key in refused) else _EXITS
        yield violation(group, f"{group} has the label {listed(refused)}.", effect=effect, fix=_FIX, path="labels")


@rule.check_launches(NodePool)
def kubelet_labels(launch: Launch) -> Faults:
    if refused := [label for label in launch.bootstrap.labels if _kubelet_refuses(label.key)]:
        cause = (
            f"The user data of {launch.holder} gives the kubelet the label {listed(label.key for label in refused)}."
        )
        yield violation(
            launch.holder,
            cause,
            effect=_EXITS,
            fix=_FIX,
            certain=any(label.certain for label in refused),
            path=launch.user_data_path,
        )
