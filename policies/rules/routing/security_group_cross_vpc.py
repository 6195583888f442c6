"""A security group is used in a VPC other than its own.

Why: AWS refuses a cluster, an instance or an endpoint whose security group and subnets are in different VPCs, unless a
`SecurityGroupVpcAssociation` shares the group. A group with no `vpcId` is in the default VPC, and so are those of a
pulumi-eks cluster that is given subnets and no `vpcId`. A rule can name a group of another VPC only over a peering
connection or a transit gateway. That only warns, since the connection may be out of view.

Example:
    group = aws.ec2.SecurityGroup("control")
    aws.eks.Cluster("shop", vpc_config={"subnet_ids": subnet_ids, "security_group_ids": [group.id]}, ...)

Use instead:
    group = aws.ec2.SecurityGroup("control", vpc_id=vpc.id)
    aws.eks.Cluster("shop", vpc_config={"subnet_ids": subnet_ids, "security_group_ids": [group.id]}, ...)

Fix: Set the group's `vpcId` to the VPC of the subnets.

Errors:
    belong to different networks
    InvalidGroup.NotFound

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/security-group-rules.html
    https://github.com/pulumi/pulumi-eks/issues/517
    https://github.com/aws/karpenter-provider-aws/issues/3390
"""

from ...model import Cluster, Endpoint, Fleet, GroupRule, listed
from ...model.reach import names_of, reports_for
from ...model.reach.placement import misuses_with, unconnected_peers
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("security-group-cross-vpc", Level.MANDATORY, __doc__)


def used_in_another_vpc(user: Cluster | Fleet | Endpoint) -> Faults:
    for misuses in misuses_with(user):
        if not reports_for(user, (it.user for it in misuses)):
            continue
        own = next(it for it in misuses if it.user is user)
        group, others = own.groups.items[0], dict.fromkeys(it.user for it in misuses if it.user is not user)
        home = f"is in {listed(group.vpc, 'or')}" if group.vpc else "has no vpcId, and so is in the default VPC"
        has = "has" if own.groups.certain else "may have"
        groups = dict.fromkeys(group for it in misuses for group in it.groups.items)
        # A pulumi-eks cluster lists its own groups itself, so only their VPC can be changed.
        lists = [] if own.is_by_component else dict.fromkeys(Edit(*it.setting) for it in misuses)
        subject = "the pulumi-eks cluster" if own.is_by_component else listed(groups)
        yield violation(
            user,
            f"{user} is in {own.vpc}, but {has} {group}, which {home}."
            + f" The same goes for {listed(others)}." * bool(others),
            effect="AWS refuses a security group from another VPC.",
            fix=f"set vpcId of {subject} to that of {own.vpc}" + ", or use a group that is in it" * bool(lists),
            certain=own.is_certain,
            path=own.setting.path if own.setting.target.resource is user.resource else "",
            detail=names_of(own.groups.items),
            edits=[*(Edit(it, "vpcId") for it in groups), *lists],
        )


rule.check(Cluster)(used_in_another_vpc)
rule.check(Fleet)(used_in_another_vpc)
rule.check(Endpoint)(used_in_another_vpc)


@rule.check(GroupRule)
def peer_in_another_vpc(entry: GroupRule) -> Faults:
    if peers := unconnected_peers(entry):
        yield warning(
            entry,
            f"{entry} names {peers} of another VPC, and no peering connection or transit gateway joins the two.",
            effect='EC2 refuses it with "You have specified two resources that belong to different networks".',
            fix="name the other VPC's address block instead, or connect the VPCs",
            path=f"{entry.direction}.{entry.peer_groups_key}" if entry.holder else entry.peer_groups_key,
            detail=names_of(peers.items),
        )
