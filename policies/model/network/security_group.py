"""Security groups. Their rules are inline, `ec2.SecurityGroupRule`s, or `vpc.SecurityGroup{Ingress,Egress}Rule`s."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Self

from ...graph import HIDDEN, Candidates, Doubt, Undecided, any_of, either, like
from ..cidr import Cidr, CidrField
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, once, refers
from ..core.tags import CLUSTER_TAG, Tags
from .made_with_vpc import MadeWithVpc
from .prefix_list import PrefixList
from .vpc import Vpc

if TYPE_CHECKING:
    from ..core.stack import Stack

INGRESS, EGRESS = "ingress", "egress"
_PROTOCOLS = {"-1": "all", "1": "icmp", "6": "tcp", "17": "udp", "58": "icmpv6"}
_VPC_RULES = {tokens.INGRESS_RULE: INGRESS, tokens.EGRESS_RULE: EGRESS}


def protocol_name(protocol: str | None) -> str:
    """`tcp` for `6` or `TCP`, and `all` for `-1`."""
    return _PROTOCOLS.get(protocol or "", (protocol or "").lower())


class SecurityGroup(MadeWithVpc):
    """A security group that a program declares, a VPC's default one, or the one that EKS makes with a cluster."""

    label = "security group"
    original_label = "default security group"
    TYPES = (tokens.SECURITY_GROUP, tokens.DEFAULT_SECURITY_GROUP)
    KIND = kinds.SECURITY_GROUP
    ADOPTER = (tokens.DEFAULT_SECURITY_GROUP, "vpcId", kinds.VPC)

    separate_rules: Attached[GroupRule] = Attached(lambda: GroupRule, lambda it: it.separate_group)
    vpc_associations: Attached[GroupVpcAssociation] = Attached(lambda: GroupVpcAssociation, lambda it: it.group)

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

    @property
    def description(self) -> str | None:
        return None if self.resource.type != tokens.SECURITY_GROUP else self.props.text("description")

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

    @once
    def has_egress_rule(self) -> bool:
        return any(rule.direction == EGRESS for rule in self.rules)

    def allows(self, direction: str, port: int, peer: Peer, protocol: str = "tcp") -> bool:
        return either(
            lambda: self.is_made_by_aws and (direction == EGRESS or peer.groups.includes(self)),
            lambda: self.openings(direction, port, protocol).admit(peer),
        )

    def openings(self, direction: str, port: int, protocol: str = "tcp") -> Openings:
        """Worked out once, since a group can have a rule for each of hundreds of node groups, and each one asks."""
        return self.stack.remembered(Openings, self, direction, port, protocol)


class Openings:
    """The security groups and address blocks to which a group's rules open one port."""

    def __init__(self, group: SecurityGroup, direction: str, port: int, protocol: str) -> None:
        self.groups: dict[SecurityGroup, Doubt | None] = {}
        self.blocks: dict[Cidr, Doubt | None] = {}
        """The value in these two is None where the port is certainly open, and otherwise why it only may be."""
        rules = group.rules
        self.doubt = None if rules.is_complete else rules.undecided().doubt
        """Set where the port may be open to others too."""
        for some, doubt in ((rules.unsure, rules.undecided().doubt), (rules.sure, None)):
            for rule in some:
                try:
                    if rule.opens(direction, protocol, port):
                        self._add(rule, group, doubt)
                except Undecided as undecided:
                    self.doubt = self.doubt or undecided.doubt

    def _add(self, rule: GroupRule, group: SecurityGroup, doubt: Doubt | None) -> None:
        peers = rule.peer_groups
        for peer in peers.unsure:
            self.groups.setdefault(peer, peers.doubt)
        self.groups.update(dict.fromkeys(peers.sure, doubt))
        if rule.admits_self:
            self.groups[group] = doubt
        for field in rule.cidr_fields():
            self.blocks.update(dict.fromkeys(field.values(), doubt))
        peers.at_most()
        if rule.prefix_lists:
            raise Undecided(HIDDEN.doubt(f"the prefix list in {rule.resource}"))

    def admit(self, peer: Peer) -> bool:
        def is_listed(group: SecurityGroup) -> bool:
            return group in self.groups and _unless(self.groups[group])

        def by_group() -> bool:
            if peer.any_group:
                return any_of(self.groups, is_listed)
            return bool(self.groups) and peer.groups.any(is_listed)

        return either(
            by_group,
            lambda: any_of(self.blocks, lambda cidr: peer.is_within(cidr) and _unless(self.blocks[cidr])),
            lambda: not _unless(self.doubt),
        )


def _unless(doubt: Doubt | None) -> bool:
    """True, or undecided where there is a doubt."""
    if doubt:
        raise Undecided(doubt)
    return True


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


class GroupRule(Entity):
    """One rule of a security group, whether it is a resource or an entry of `ingress` or `egress`."""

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
        """The group, for a rule that is a resource of its own."""
        return Candidates() if self.holder else self.group

    @property
    def group(self) -> Candidates[SecurityGroup]:
        return Candidates([self.holder]) if self.holder else SecurityGroup.unless_looked_up(self._group)

    @once
    def direction(self) -> str | None:
        if self.listed_at:
            return self.listed_at[0]
        return _VPC_RULES.get(self.resource.type) or self.props.text("type")

    @property
    def _is_vpc_rule(self) -> bool:
        return self.resource.type in _VPC_RULES

    @once
    def protocol(self) -> str:
        written = self.props.text("ipProtocol" if self._is_vpc_rule else "protocol")
        return like(written, protocol_name(written))

    @once
    def ports(self) -> tuple[int, int]:
        """The first and the last."""
        return self.props.number("fromPort") or 0, self.props.number("toPort") or 0

    @property
    def lacks_ports(self) -> bool:
        """It is for TCP or UDP, and leaves out a port. The other spellings of a rule require both."""
        has_ports = all(map(self.props.declares, ("fromPort", "toPort")))
        return self._is_vpc_rule and not has_ports and self.protocol in ("tcp", "udp")

    def opens(self, direction: str, protocol: str, port: int) -> bool:
        if self.direction != direction:
            return False
        return self.ports[0] <= port <= self.ports[1] if self.protocol == protocol else self.protocol == "all"

    def cidr_fields(self) -> Iterable[CidrField]:
        ipv4, ipv6 = ("cidrIpv4", "cidrIpv6") if self._is_vpc_rule else ("cidrBlocks", "ipv6CidrBlocks")
        return CidrField(self.props, ipv4, 4), CidrField(self.props, ipv6, 6)

    @property
    def peer_groups_key(self) -> str:
        if self._is_vpc_rule:
            return "referencedSecurityGroupId"
        return "securityGroups" if self.holder else "sourceSecurityGroupId"

    @refers
    def peer_groups(self) -> Candidates[SecurityGroup]:
        """The groups that it names as the source, or for an egress rule as the destination."""
        return self.refer(SecurityGroup, self.props, self.peer_groups_key)

    @property
    def admits_self(self) -> bool:
        return not self._is_vpc_rule and bool(self.props.flag("self"))

    @once
    def prefix_lists(self) -> Candidates[PrefixList]:
        return self.refer(PrefixList, self.props, "prefixListId" if self._is_vpc_rule else "prefixListIds")


class GroupVpcAssociation(Entity):
    """A `vpc.SecurityGroupVpcAssociation`, which lets a group be used in a second VPC."""

    TYPES = (tokens.GROUP_VPC_ASSOCIATION,)
    group = Link(SecurityGroup, "securityGroupId")
    vpc = Link(Vpc, "vpcId")
