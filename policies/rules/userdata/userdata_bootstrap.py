"""User data names the wrong cluster, has an incomplete NodeConfig, or runs `bootstrap.sh` on AL2023.

Why: Each of these keeps the node from joining. Pulumi adds a suffix to a cluster's name, so AWS does not know it by
the name in the program. On AL2023 `/etc/eks/bootstrap.sh` is a stub that fails. That only gives a warning where a
NodeConfig joins the node anyway.

Example:
    cluster = aws.eks.Cluster("shop", ...)  # named shop-1a2b3c4
    script = "#!/bin/bash\\n/etc/eks/bootstrap.sh shop"
    aws.ec2.LaunchTemplate("nodes", image_id=ami, user_data=encode(script))

Use instead:
    cluster = aws.eks.Cluster("shop", ...)
    script = pulumi.Output.concat("#!/bin/bash\\n/etc/eks/bootstrap.sh ", cluster.name)
    aws.ec2.LaunchTemplate("nodes", image_id=ami, user_data=script.apply(encode))

Fix: Build the user data from the cluster's outputs. On AL2023, give a NodeConfig with `name`,
`apiServerEndpoint`, `certificateAuthority` and `cidr`.

Errors:
    NodeCreationFailure: Instances failed to join the kubernetes cluster
    CIDR is missing in cluster configuration

References:
    https://docs.aws.amazon.com/eks/latest/userguide/troubleshooting.html
    https://github.com/awslabs/amazon-eks-ami/issues/1885
    https://github.com/eksctl-io/eksctl/issues/3563
"""

from ...model import Family, Launch, NodePool, listed, or_else
from ...model.reach import NEVER_JOINS
from ...model.userdata import Format
from ...model.userdata.bootstrap import NODE_CONFIG_FIELDS
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("userdata-bootstrap", Level.MANDATORY, __doc__)


@rule.check_launches(NodePool)
def wrong_cluster(launch: Launch) -> Faults:
    bootstrap, holder = launch.bootstrap, launch.holder
    names = bootstrap.cluster_names
    if not names or bootstrap.is_for_outpost:
        return
    cluster = launch.fleet.cluster.one()
    if cluster.name in names or or_else(lambda: cluster.is_on_outpost, False):
        return
    # Where EKS merges, its own bootstrap may join the node first. A guarded call may never run.
    is_in_force = launch.has_own_image and not (bootstrap.calls and all(call.is_guarded for call in bootstrap.calls))
    yield violation(
        holder,
        f"The user data of {holder} names the cluster {listed(names)}, but its nodes belong to {cluster}, "
        f"named {cluster.name} in AWS.",
        effect=NEVER_JOINS,
        fix="pass the cluster's name output",
        certain=is_in_force,
        path=launch.user_data_path,
        detail=f"{cluster.resource.name}",
    )


@rule.check_launches(NodePool)
def incomplete_node_config(launch: Launch) -> Faults:
    bootstrap, holder = launch.bootstrap, launch.holder
    if not bootstrap.has_node_config or bootstrap.document.flaw or launch.is_merged_by_eks or bootstrap.runs_nodeadm:
        return
    if launch.runs_nodeadm and (
        lacking := [field for field in NODE_CONFIG_FIELDS if not bootstrap.cluster_setting(field)]
    ):
        cause = f"The NodeConfig in {holder} lacks {listed(lacking)} under spec.cluster."
        yield violation(
            holder,
            cause,
            effect="nodeadm stops, and the nodes never join.",
            fix="add what it lacks from the cluster's outputs",
            path=launch.user_data_path,
        )


@rule.check_launches(NodePool)
def script_on_al2023(launch: Launch) -> Faults:
    bootstrap, holder = launch.bootstrap, launch.holder
    if all(call.is_guarded for call in bootstrap.calls) or bootstrap.document.format is Format.UNMARKED:
        return
    if launch.family is Family.AL2023 or (launch.family is None and bootstrap.has_node_config):
        if launch.is_merged_by_eks and bootstrap.document.format is not Format.MIME:
            return  # userdata-format reports that first
        joins_anyway = launch.is_merged_by_eks or bootstrap.has_node_config or bootstrap.runs_nodeadm
        yield violation(
            holder,
            f"The user data of {holder} runs /etc/eks/bootstrap.sh, which on AL2023 is a stub that fails.",
            effect="The nodes join, but without the options that it is given." if joins_anyway else NEVER_JOINS,
            fix="remove the call, and give its options in a NodeConfig",
            certain=not joins_anyway,
            path=launch.user_data_path,
        )
