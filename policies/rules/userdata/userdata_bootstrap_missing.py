"""Nothing bootstraps a node that has its own image.

Why: EKS adds no bootstrap to a self-managed node, or to a managed one whose template has an `imageId`. A
managed group then fails after about 15 minutes. User data that downloads or runs another script passes. An
image with the bootstrap baked in cannot be seen, and needs an exemption.

Example:
    aws.ec2.LaunchTemplate("nodes", image_id=eks_optimized_ami)

Fix: Add user data with a NodeConfig (AL2023) or a call of `/etc/eks/bootstrap.sh` (AL2), or remove `imageId`.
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
