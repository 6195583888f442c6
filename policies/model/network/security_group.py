"""Security groups, with their rules in all four spellings."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self

from ...graph import HIDDEN, Candidates, Undecided, any_of, either, known
from ..cidr import Cidr, CidrField
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, once, refers
from ..core.tags import CLUSTER_TAG, Tags
from .made_with_vpc import MadeWithVpc

if TYPE_CHECKING:
    from ..core.stack import Stack

INGRESS, EGRESS = "ingress", "egress"
_PROTOCOLS = {"-1": "all", "6": "tcp", "17": "udp"}
_VPC_RULES = {tokens.INGRESS_RULE: INGRESS, tokens.EGRESS_RULE: EGRESS}


def protocol_name(protocol: str | None) -> str:
    return _PROTOCOLS.get(protocol or "", (protocol or "").lower())


class SecurityGroup(MadeWithVpc):
    label = "security group"
    original_label = "default security group"
    TYPES = (tokens.SECURITY_GROUP, tokens.DEFAULT_SECURITY_GROUP)
    KIND = kinds.SECURITY_GROUP
    ADOPTER = (tokens.DEFAULT_SECURITY_GROUP, "vpcId", kinds.VPC)

    separate_rules: Attached[GroupRule] = Attached(lambda: GroupRule, lambda it: it.separate_group)

    def __str__(self) -> str:
        return f'the cluster security group of "{self.resource.name}"' if self.is_made_by_eks else super().__str__()

    @property
    def is_made_by_eks(self) -> bool:
        return self.resource.type == tokens.CLUSTER

    @property
    def is_made_by_aws(self) -> bool:
        """It starts out allowing all outbound traffic, and all traffic from itself."""
        return self.is_made_by_eks or self.is_untouched

    @once
    def tags(self) -> Tags:
        if not self.is_made_by_eks:
            return Tags() if self.is_untouched else Tags.of(self)
        name = self.resource.settled("name") or ""
        return Tags(Tags.added_to(self), Tags.given({CLUSTER_TAG + name: "owned", "aws:eks:cluster-name": name}))

    @property
    def name(self) -> str | None:
        return None if self.resource.type != tokens.SECURITY_GROUP else self.resource.settled("name")

    @once
    def inline_rules(self) -> list[GroupRule]:
        return [rule for direction in (INGRESS, EGRESS) for rule in self.inline(GroupRule, self.props, direction)]

    @once
    def rules(self) -> Candidates[GroupRule]:
        recorded = [rule for direction in (INGRESS, EGRESS) for rule in self.recorded(GroupRule, direction)]
        rules = self.joined(self.inline_rules, self.separate_rules, recorded, "rules")
        if self.is_made_by_eks and self.resource.is_observed:
            return rules.doubting(HIDDEN.doubt(f"the cluster security group of {self.resource}"))
        return rules

    def allows(self, direction: str, port: int, peer: Peer, protocol: str = "tcp") -> bool:
        groups, others = self.stack.remembered(self._openings, direction, port, protocol)
        return either(
            lambda: self.is_made_by_aws and (direction == EGRESS or peer.groups.includes(self)),
            lambda: peer.is_among(groups),
            lambda: others.any(lambda rule: rule.opens(direction, protocol, port) and rule.admits(peer, self)),
        )

    def _openings(self, direction: str, port: int, protocol: str) -> tuple[set[SecurityGroup], Candidates[GroupRule]]:
        """The groups that rules plainly admit to a port, and the rules that take more thought.

        A control plane can have a rule for each of hundreds of pools, and every pool asks.
        """
        rules = self.rules
        plain = dict(known(rules.sure, lambda it: it.only_groups() if it.opens(direction, protocol, port) else ()))
        rest = [rule for rule in rules.sure if rule not in plain]
        return {group for groups in plain.values() for group in groups}, rules.with_sure(rest)


class Peer:
    """The other end of a connection: its security groups, and a test for the blocks that include it."""

    def __init__(
        self,
        is_within: Callable[[Cidr], bool],
        groups: Candidates[SecurityGroup] | None = None,
        *,
        any_group: bool = False,
    ) -> None:
        self.is_within = is_within
        self.groups: Candidates[SecurityGroup] = groups or Candidates()
        self.any_group = any_group

    def is_among(self, groups: set[SecurityGroup]) -> bool:
        return bool(groups) and (self.any_group or self.groups.any(groups.__contains__))


class GroupRule(Entity):
    label = "security group rule"
    TYPES = (tokens.GROUP_RULE, *_VPC_RULES, *SecurityGroup.TYPES)

    holder: SecurityGroup | None = None
    """The group that lists it inline."""
    _group = Link(SecurityGroup, "securityGroupId")

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Self]:
        separate = [stack.view(cls, resource) for resource in stack.graph.of_type(tokens.GROUP_RULE, *_VPC_RULES)]
        inline: list[Any] = [rule for group in stack.all(SecurityGroup) for rule in group.inline_rules]
        return separate + inline

    def __str__(self) -> str:
        return f"{self.holder}" if self.holder else super().__str__()

    @once
    def separate_group(self) -> Candidates[SecurityGroup]:
        return Candidates() if self.holder else self._group

    @once
    def direction(self) -> str | None:
        if self.listed_at:
            return self.listed_at[0]
        return _VPC_RULES.get(self.resource.type) or self.props.text("type")

    @property
    def _is_vpc_rule(self) -> bool:
        return self.resource.type in _VPC_RULES

    def cidr_fields(self) -> Iterable[CidrField]:
        ipv4, ipv6 = ("cidrIpv4", "cidrIpv6") if self._is_vpc_rule else ("cidrBlocks", "ipv6CidrBlocks")
        return CidrField(self.props, ipv4, 4), CidrField(self.props, ipv6, 6)

    def opens(self, direction: str, protocol: str, port: int) -> bool:
        if self.direction != direction:
            return False
        own = protocol_name(self.props.text("ipProtocol" if self._is_vpc_rule else "protocol"))
        if own != protocol:
            return own == "all"
        return (self.props.number("fromPort") or 0) <= port <= (self.props.number("toPort") or 0)

    @refers
    def _peer_groups(self) -> Candidates[SecurityGroup]:
        key = (
            "referencedSecurityGroupId"
            if self._is_vpc_rule
            else "securityGroups"
            if self.holder
            else "sourceSecurityGroupId"
        )
        return self.refer(SecurityGroup, self.props, key)

    def only_groups(self) -> tuple[SecurityGroup, ...] | None:
        """The groups that it names, if it names nothing else."""
        keys = (*(field.key for field in self.cidr_fields()), self._prefix_list_key)
        if any(map(self.props.may_be_set, keys)) or (not self._is_vpc_rule and self.props.flag("self")):
            return None
        return self._peer_groups.exactly()

    @property
    def _prefix_list_key(self) -> str:
        return "prefixListId" if self._is_vpc_rule else "prefixListIds"

    def admits(self, peer: Peer, group: SecurityGroup) -> bool:
        return any_of(
            (self._admits_group, self._admits_block, self._admits_prefix_list), lambda test: test(peer, group)
        )

    def _admits_group(self, peer: Peer, group: SecurityGroup) -> bool:
        groups = self._peer_groups
        if not self._is_vpc_rule and self.props.flag("self"):
            groups = Candidates.union([groups, Candidates([group])])
        if not groups or peer.any_group or not peer.groups:
            return bool(groups) and peer.any_group
        return not set(groups.sure).isdisjoint(peer.groups.sure) or not groups.excludes(peer.groups)

    def _admits_block(self, peer: Peer, group: SecurityGroup) -> bool:
        return any_of(self.cidr_fields(), lambda field: any_of(field.values(), peer.is_within))

    def _admits_prefix_list(self, peer: Peer, group: SecurityGroup) -> bool:
        if self.props.may_be_set(self._prefix_list_key):
            raise Undecided(HIDDEN.doubt(f"the prefix list in {self.resource}"))
        return False
