"""Security groups that are used in a VPC other than their own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...graph import Candidates, Match, Undecided, known, or_else
from ..components import maker_of
from ..core import tokens
from ..core.entity import Entity
from ..core.stack import Stack
from ..eks.cluster import Cluster
from ..eks.fleet import Fleet
from ..network.endpoint import Endpoint
from ..network.security_group import GroupRule, SecurityGroup
from ..network.vpc import Vpc
from .obstacle import FixAt, security_groups_setting


class Misuse(NamedTuple):
    """A cluster, a fleet or an endpoint in `vpc`, with the groups of it that are elsewhere."""

    user: Entity
    vpc: Vpc
    groups: Match[SecurityGroup, bool]
    setting: FixAt
    """Where the user lists them."""

    @property
    def is_by_component(self) -> bool:
        return self.groups.items[0].inside(tokens.EKS_COMPONENT) is not None

    @property
    def is_certain(self) -> bool:
        """Another stack's group may have an association that is not in view. An imported VPC may be the default."""
        groups = self.groups.items
        return self.groups.certain and all(it.is_own and (it.vpc or not self.vpc.hidden) for it in groups)


def _differ(first: Vpc, second: Vpc) -> bool:
    """A default VPC that the program is about to adopt has no id yet, and may be the one that a literal id names."""
    for vpc in (first, second):
        if vpc.resource.type == tokens.DEFAULT_VPC and not vpc.exists and first is not second:
            raise Undecided(vpc.hidden or vpc.props.doubt_about("id", None))
    return first is not second


def _is_outside(group: SecurityGroup, vpc: Vpc) -> bool:
    # Nodes with the cluster security group in another VPC are for the rule node-subnets.
    if group.is_made_by_eks or group.resource.is_stub or group.resource.is_observed:
        return False
    if group.vpc_associations.any(lambda association: association.vpc.includes(vpc)):
        return False
    home = group.vpc or (group.refer(Vpc, group.resource.outputs, "vpcId") if group.exists else group.vpc)
    if home:
        return home.agree(lambda it: _differ(it, vpc))
    # With no vpcId it is in the default VPC, which an `ec2.Vpc` never creates.
    if vpc.props.doubt:
        raise Undecided(vpc.props.doubt)
    return vpc.resource.type == tokens.VPC and not vpc.resource.is_observed


def _groups_of(cluster: Cluster) -> Candidates[SecurityGroup]:
    """A group that pulumi-eks makes for its cluster, and that the cluster waits for, is certain to be listed."""
    groups, maker = cluster.security_groups, maker_of(cluster.stack, cluster.resource)
    made = [it for it in groups.unsure if maker and maker_of(it.stack, it.resource) is maker]
    return groups.with_sure([*groups.sure, *made])


def _misuses(user: Entity) -> list[Misuse]:
    def among(vpc: Vpc, groups: Candidates[SecurityGroup], setting: FixAt) -> Iterator[Misuse]:
        if outside := groups.narrowed(lambda it: not it.is_untouched).where(lambda it: _is_outside(it, vpc)):
            yield Misuse(user, vpc, outside, setting)

    if isinstance(user, Cluster):
        return list(among(user.vpc.one(), _groups_of(user), FixAt(user, "vpcConfig.securityGroupIds")))
    if isinstance(user, Endpoint):
        return list(among(user.vpc.one(), user.listed_groups, FixAt(user, "securityGroupIds")))
    assert isinstance(user, Fleet)
    return [
        misuse
        for launch in user.launches.exactly()
        for groups in launch.interface_groups[:1]
        for misuse in among(user.vpc.one(), groups, security_groups_setting(launch))
    ]


def _cause_of(misuse: Misuse) -> tuple[object, Vpc]:
    """pulumi-eks makes all its groups from one `vpcId` argument."""
    group = misuse.groups.items[0]
    return group.inside(tokens.EKS_COMPONENT) or group, misuse.vpc


def _by_cause(stack: Stack) -> dict[tuple[object, Vpc], list[Misuse]]:
    users: list[Entity] = [*stack.own(Cluster), *stack.own(Fleet), *stack.own(Endpoint)]
    grouped = defaultdict(list)
    for _, misuses in known(users, lambda user: stack.remembered(_misuses, user)):
        for misuse in misuses:
            grouped[_cause_of(misuse)].append(misuse)
    return grouped


def misuses_with(user: Cluster | Fleet | Endpoint) -> list[list[Misuse]]:
    """For each of its groups that is in another VPC, all the uses that the same change would mend."""
    causes = dict.fromkeys(map(_cause_of, user.stack.remembered(_misuses, user)))
    return [user.stack.shared(_by_cause)[cause] for cause in causes]


def unconnected_peers(rule: GroupRule) -> Match[SecurityGroup, bool] | None:
    """The groups that a rule names in another VPC, where nothing in view connects the two."""
    if not rule.peer_groups:
        return None
    group = rule.group.one()
    vpc = _vpc_of(group)

    def is_unconnected(peer: SecurityGroup) -> bool:
        if peer is group or not _differ(other := _vpc_of(peer), vpc) or peer.vpc_associations or group.vpc_associations:
            return False
        # One that a cluster, nodes or an endpoint use in the wrong VPC has a finding for that.
        misused = rule.stack.shared(_misused_groups)
        return not (peer in misused or group in misused or _may_be_connected(vpc, other))

    return rule.peer_groups.narrowed(lambda it: not it.is_untouched).certainly(is_unconnected)


def _misused_groups(stack: Stack) -> set[SecurityGroup]:
    return {group for misuses in stack.shared(_by_cause).values() for it in misuses for group in it.groups.items}


def _vpc_of(group: SecurityGroup) -> Vpc:
    return (group.stack.view(Cluster, group.resource).vpc if group.is_made_by_eks else group.vpc).one()


def _may_be_connected(first: Vpc, second: Vpc) -> bool:
    is_peered = or_else(lambda: first.peerings.any(lambda peering: peering.vpcs.includes(second)), True)
    return (
        is_peered
        or bool(first.transit_attachments and second.transit_attachments)
        or bool(first.hidden or second.hidden)
    )
