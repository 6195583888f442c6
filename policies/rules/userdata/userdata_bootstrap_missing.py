"""A node has its own image, and no user data that joins it to the cluster.

Why: EKS adds no bootstrap to a self-managed node, or to a managed one whose template has an `imageId`. A managed
group then fails after about 15 minutes. User data that downloads or runs another script passes. The rule cannot see a
bootstrap that is built into the image, so it only advises.

Example:
    aws.ec2.LaunchTemplate("nodes", image_id=eks_optimized_ami)

Use instead:
    aws.ec2.LaunchTemplate("nodes", image_id=eks_optimized_ami, user_data=node_config.apply(encode))

Fix: Add user data with a NodeConfig (AL2023) or a call of `/etc/eks/bootstrap.sh` (AL2), or remove `imageId`.

Errors:
    NodeCreationFailure: Instances failed to join the kubernetes cluster

References:
    https://docs.aws.amazon.com/eks/latest/userguide/launch-templates.html
    https://github.com/terraform-aws-modules/terraform-aws-eks/issues/1972
"""

from ...model import Launch, NodePool
from ...model.userdata import Format
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule

rule = Rule("userdata-bootstrap-missing", Level.ADVISORY, __doc__)


@rule.check_launches(NodePool)
def no_bootstrap(launch: Launch) -> Faults:
    if launch.is_merged_by_eks:
        return
    bootstrap, pool = launch.bootstrap, launch.fleet
    document = bootstrap.document
    # Data that cannot be read is other rules' to report, and unmarked data may be for a custom image.
    if bootstrap.may_bootstrap or document.flaw or document.format in (Format.UNMARKED, Format.TOML):
        return
    has = "no user data" if document.format is Format.EMPTY else "user data that does not join a cluster"
    yield violation(
        pool,
        f"{pool} launches its own image with {has}.",
        effect="Unless the image bootstraps itself, the nodes never join.",
        fix="add a NodeConfig or a call of /etc/eks/bootstrap.sh"
        + (", or remove imageId from the template" if pool.is_managed else ""),
        detail=launch.name,
        edits=[Edit(launch.holder, launch.user_data_path), Edit(*launch.image_setting)],
    )
