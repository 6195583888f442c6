"""An update makes a cluster's control plane gain or lose an availability zone, or move to another VPC.

Why: A cluster's subnets can be changed, but they must stay in its VPC, and cover exactly the zones that it was
created with. Nodes are not bound by that: they may use subnets that the cluster does not list.

Example:
    # Deployed with subnets in zones a and b.
    aws.eks.Cluster("shop", vpc_config={"subnet_ids": [a.id, b.id, c.id]}, role_arn=role.arn)

Use instead:
    cluster = aws.eks.Cluster("shop", vpc_config={"subnet_ids": [a.id, b.id]}, role_arn=role.arn)
    aws.eks.NodeGroup("zone-c", cluster_name=cluster.name, subnet_ids=[c.id], node_role_arn=nodes.arn, ...)

Fix: Give the cluster at least one subnet in each of its zones, and none elsewhere. Give a subnet in a new zone to the
node groups only. Other zones, or another VPC, take a new cluster.

Errors:
    InvalidParameterException: Provided subnets belong to the AZs …. But they should belong to the exact set of AZs

References:
    https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html
    https://github.com/aws/containers-roadmap/issues/2258
"""

from ...model import listed
from ...model.change.updates import SUBNET_IDS, ClusterUpdate
from ..fault import Faults, violation
from ..rule import Level, Rule
from ._wording import hedged

rule = Rule("change-cluster-subnets", Level.MANDATORY, __doc__, explained_by=["cluster-subnets"])

_SAME_ZONES = "EKS keeps a control plane in the zones that it was created with, and will refuse the update."


@rule.check(ClusterUpdate)
def other_vpc_or_zones(cluster: ClusterUpdate) -> Faults:
    if not cluster.changes_subnets:
        return
    doubt = cluster.interruption
    if moved := cluster.subnets_in_another_vpc():
        yield violation(
            cluster,
            hedged(f"{cluster} is given {moved}, outside the VPC that it was created in", doubt),
            effect="A cluster cannot move to another VPC, so EKS will refuse the update.",
            fix="keep its VPC and subnets. To move, create a second cluster in the new VPC, move the workloads, "
            "and delete this one in a later update",
            certain=not doubt,
            path=SUBNET_IDS,
            kind="other-vpc",
        )
    elif added := cluster.subnets_in_new_zones():
        zones = listed(dict.fromkeys(map(str, added.answers)))
        yield violation(
            cluster,
            hedged(
                f"{cluster} was created in {listed(cluster.old_zones)}, and now {added.uses} in {zones}",
                doubt,
            ),
            effect=_SAME_ZONES,
            fix=f"leave {zones} out of the cluster's subnets. Node groups can use subnets there all the same",
            certain=added.certain and not doubt,
            path=SUBNET_IDS,
            kind="gained-zone",
        )
    elif lost := cluster.lost_zones():
        yield violation(
            cluster,
            hedged(f"{cluster} is left with no subnet in {listed(lost)}, where it had one", doubt),
            effect=_SAME_ZONES,
            fix=f"keep a subnet in {listed(lost)} among the cluster's subnets. A small one will do, and the node "
            "groups need not use it",
            certain=not doubt,
            path=SUBNET_IDS,
            kind="lost-zone",
        )
