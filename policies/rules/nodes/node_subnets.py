"""A group has no subnets, or has subnets outside its cluster's VPC.

Why: A filter that matches nothing gives an empty list, and the group fails. That happens when code compares a
resource's property, which is an output, with a string. EKS also refuses a managed group in another VPC, on an Outpost
or in a Wavelength Zone. Self-managed nodes in another VPC only get a warning.

Example:
    aws.eks.NodeGroup("gpu", subnet_ids=[s.id for s in subnets if s.availability_zone == zone], ...)

Use instead:
    aws.eks.NodeGroup("gpu", subnet_ids=[subnets_by_zone[zone].id], ...)

Fix: Check the code that picks the subnets, and use subnets of the cluster's VPC.

Unconfirmed: Whether self-managed nodes work from a peered VPC.

Errors:
    InvalidParameterException: Specified subnets must belong to cluster's vpc

References:
    https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html
    https://docs.aws.amazon.com/eks/latest/userguide/managed-node-groups.html
    https://github.com/rancher/rancher/issues/28144
"""

from ...model import Fleet, ManagedGroup, NodePool, Subnet, listed, or_else
from ...model.eks.launch import subnets_path
from ..fault import Faults, violation
from ..rule import Level, Rule

rule = Rule("node-subnets", Level.MANDATORY, __doc__)


@rule.check(Fleet, local=True)
def no_subnets(fleet: Fleet) -> Faults:
    if fleet.has_no_subnets:
        effect = "AWS refuses the group, and the update fails."
        yield violation(
            fleet,
            f"{fleet} has an empty list of subnets.",
            effect=effect,
            fix="check the code that picks them",
            path=subnets_path(fleet),
        )


@rule.check(NodePool)
def other_vpc(pool: NodePool) -> Faults:
    home = pool.cluster.then(lambda cluster: cluster.vpc)
    if outside := pool.subnets.where(lambda subnet: subnet.vpc.excludes(home)):
        yield violation(
            pool,
            f"{pool} {outside.uses} of {listed(outside.items[0].vpc, 'or')}, and its cluster is in "
            f"{listed(home, 'or')}.",
            effect="EKS refuses the group."
            if pool.is_managed
            else "The control plane may not be able to reach the nodes.",
            fix="use subnets of the cluster's VPC",
            certain=outside.certain and pool.is_managed,
            path=subnets_path(pool),
        )


def _is_unsupported(subnet: Subnet) -> bool:
    return subnet.is_on_outpost or or_else(lambda: subnet.zone.is_wavelength, False)


@rule.check(ManagedGroup)
def outside_region(group: ManagedGroup) -> Faults:
    if remote := group.subnets.where(_is_unsupported):
        cause = f"{group} {remote.uses}, on an Outpost or in a Wavelength Zone."
        yield violation(
            group,
            cause,
            effect="EKS refuses the group.",
            fix="use self-managed nodes there",
            certain=remote.certain,
            path="subnetIds",
        )
