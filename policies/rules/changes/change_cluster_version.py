"""An update skips a Kubernetes version, or goes back further than EKS allows.

Why: EKS upgrades a cluster by one minor version at a time. It rolls back by one only, and only within 7 days of the
upgrade. The provider's plan accepts any version, so the refusal comes in the middle of the update.

Example:
    # Deployed with version="1.33".
    aws.eks.Cluster("shop", version="1.35", role_arn=role.arn, vpc_config=network)

Use instead:
    # Deploy this, and then 1.35 in a second update.
    aws.eks.Cluster("shop", version="1.34", role_arn=role.arn, vpc_config=network)

Fix: Make one update for each minor version. If the cluster was upgraded outside the program, run `pulumi refresh`
and give the program the version that the cluster has.

Unconfirmed: Whether a rollback by one version works through the provider, for a cluster or for a node group. The
state does not hold the time of the upgrade either, so one step back only warns.

Errors:
    InvalidParameterException: Unsupported Kubernetes minor version update from 1.32 to 1.34

References:
    https://docs.aws.amazon.com/eks/latest/userguide/update-cluster.html
    https://docs.aws.amazon.com/eks/latest/userguide/rollback-cluster.html
    https://docs.aws.amazon.com/eks/latest/APIReference/API_UpdateNodegroupVersion.html
"""

from ...model import like
from ...model.change.updates import ClusterUpdate, NodeGroupUpdate, Update, VersionStep
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule
from ._wording import hedged

rule = Rule("change-cluster-version", Level.MANDATORY, __doc__)


@rule.check(ClusterUpdate)
def cluster_version(cluster: ClusterUpdate) -> Faults:
    step = cluster.version_step
    if step and step.size > 1:
        following = like(step.old.text, f"{step.old.number[0]}.{step.old.number[1] + 1}")
        yield violation(
            cluster,
            hedged(f"{cluster} goes from version {step.old} to {step.new} in one update", step.doubt),
            effect="EKS upgrades by one minor version at a time, and will refuse the update.",
            fix=f"set version to {following} and deploy, then go on by one version per update. "
            f"If the cluster is already past {step.old}, run `pulumi refresh` first",
            certain=not step.doubt,
            path="version",
            kind="skipped-version",
            edits=[Edit(cluster, "version", following)],
        )
    elif step and step.size < 0:
        yield _step_back(
            cluster,
            step,
            effect="EKS allows that only within 7 days of upgrading it in place, and otherwise refuses the update.",
            steps="To roll back, first take the nodes back in an update of their own. If standard support for "
            f"{step.new} has ended, set upgradePolicy.supportType to EXTENDED in that update too",
        )


@rule.check(NodeGroupUpdate)
def node_group_version(group: NodeGroupUpdate) -> Faults:
    if (step := group.version_step) and step.size < 0:
        yield _step_back(
            group,
            step,
            effect="EKS may refuse that, unless it is part of rolling the cluster back.",
            steps="To go back, create a new node group beside this one, and then delete this one",
        )


def _step_back(update: Update, step: VersionStep, *, effect: str, steps: str) -> Fault:
    is_one_step = step.size == -1
    return violation(
        update,
        hedged(f"{update} goes back from version {step.old} to {step.new}", "" if is_one_step else step.doubt),
        effect=effect if is_one_step else "EKS never goes back by more than one version, and will refuse the update.",
        fix=f"set version to {step.old}, which it runs now" + (f". {steps}" if is_one_step else ""),
        certain=not (is_one_step or step.doubt),
        path="version",
        kind="step-back",
        edits=[Edit(update, "version", step.old.text)],
    )
