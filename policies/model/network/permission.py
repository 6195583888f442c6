"""A security group's rules as EC2 stores them: one permission for each peer, and no permission twice."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...graph import known, like, or_else
from ..cidr import ANYWHERE, Cidr
from ..core import tokens
from .prefix_list import PrefixList
from .security_group import EGRESS, INGRESS, GroupRule, SecurityGroup

_WITH_PORTS = ("tcp", "udp", "icmp", "icmpv6")
_COMPONENTS = (tokens.EKS_COMPONENT, *tokens.EKS_NODE_COMPONENTS)


class Permission(NamedTuple):
    """What makes two rules the same to EC2. A description does not."""

    direction: str
    protocol: str
    ports: tuple[int, int] | None
    peer: Cidr | SecurityGroup | PrefixList

    def __str__(self) -> str:
        traffic = "all traffic" if self.protocol == "all" else f"protocol {self.protocol}"
        if self.ports:
            first, last = self.ports
            traffic = f"{like(self.protocol, self.protocol.upper())} {first}" + (f"-{last}" if last != first else "")
        return f"{traffic} {'from' if self.direction == INGRESS else 'out to'} {self.peer}"


class Duplicate(NamedTuple):
    """Permissions that a group also has from `first`, or where that is None, from AWS."""

    group: SecurityGroup
    first: GroupRule | None
    permissions: list[Permission]


def permissions_of(rule: GroupRule, group: SecurityGroup) -> list[Permission]:
    """Those whose peer is known."""
    peers: list[Cidr | SecurityGroup | PrefixList] = [*rule.peer_groups.sure, *rule.prefix_lists.sure]
    peers += [group] * rule.admits_self
    for field in rule.cidr_fields():
        written = (text for text in field.props.elements(field.key) if isinstance(text, str))
        peers += filter(None, map(Cidr.parse, written))
    if not rule.direction or rule.lacks_ports:
        return []
    ports = rule.ports if rule.protocol in _WITH_PORTS else None
    return [Permission(rule.direction, rule.protocol, ports, peer) for peer in dict.fromkeys(peers)]


def _from_aws(group: SecurityGroup) -> set[Permission]:
    """The provider removes these from a group that it makes or adopts."""
    if not group.is_made_by_aws:
        return set()
    return {Permission(INGRESS, "all", None, group), Permission(EGRESS, "all", None, ANYWHERE[4])}


def _declared(group: SecurityGroup) -> Iterator[GroupRule]:
    """Its rules, those that are there first before those that would collide with them."""
    for rule in group.inline_rules:
        if not group.exists or or_else(lambda: group.manages(rule.direction or ""), False):  # noqa: B023
            yield rule
    separate = (rule for rule in group.separate_rules.sure if not rule.resource.is_observed)
    # The user cannot remove one that pulumi-eks makes.
    yield from sorted(separate, key=lambda it: (not it.exists, it.is_own, not it.inside(*_COMPONENTS)))


def _duplicates(group: SecurityGroup) -> dict[GroupRule, dict[GroupRule | None, list[Permission]]]:
    firsts: dict[Permission, GroupRule | None] = dict.fromkeys(_from_aws(group))
    found: dict[GroupRule, dict[GroupRule | None, list[Permission]]] = defaultdict(lambda: defaultdict(list))
    for rule, permissions in known(_declared(group), lambda rule: permissions_of(rule, group)):
        for permission in permissions:
            if (first := firsts.setdefault(permission, rule)) is not rule:
                found[rule][first].append(permission)
    return found


def duplicates_in(rule: GroupRule) -> list[Duplicate]:
    """What a rule that is a resource of its own repeats."""
    if rule.holder:
        return []
    group = rule.separate_group.one()
    repeated = rule.stack.remembered(_duplicates, group).get(rule, {})
    return [Duplicate(group, first, permissions) for first, permissions in repeated.items()]


def rests_on_a_guess(rule: GroupRule) -> bool:
    """It names a group by an unknown id that was computed from a VPC, or from a cluster in a component.

    That is most likely the group that AWS makes with it, but a look-up by `vpcId` leaves the same dependency.
    """
    unknown = (groups for groups in (rule.group, rule.peer_groups) if groups.doubt)
    return any(
        it.is_untouched or (it.is_made_by_eks and it.inside(*_COMPONENTS)) for some in unknown for it in some.sure
    )
