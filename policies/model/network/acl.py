"""Network ACLs. They are stateless, the matching rule with the lowest number decides, and no match means deny."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from ...graph import HIDDEN, Candidates, Undecided
from .. import network
from ..cidr import ANYWHERE, RFC_1918, SHARED_SPACE, Cidr, CidrField, block
from ..core import kinds, tokens
from ..core.entity import Attached, Entity, Link, once
from .made_with_vpc import MadeWithVpc
from .security_group import EGRESS, INGRESS, protocol_name

if TYPE_CHECKING:
    from ..core.stack import Stack

_MOST_RULES = 200
"""AWS allows 80 in each direction."""
_NOT_INTERNET = (*RFC_1918, SHARED_SPACE, block("0.0.0.0/8"), block("127.0.0.0/8"), block("224.0.0.0/3"))


def _mask(first: int, last: int) -> int:
    """A set of ports, as one bit for each."""
    first, last = max(int(first), 0), min(int(last), 65535)
    return (1 << last + 1) - (1 << first) if first <= last else 0


class _Entry(NamedTuple):
    number: int
    cidr: Cidr
    ports: int
    allows: bool


class NetworkAcl(MadeWithVpc):
    """An `ec2.NetworkAcl`, or a VPC's default ACL. A new one denies everything."""

    label = "network ACL"
    original_label = "default network ACL"
    TYPES = (tokens.ACL, tokens.DEFAULT_ACL)
    KIND = kinds.ACL
    ADOPTER = (tokens.DEFAULT_ACL, "defaultNetworkAclId", kinds.ORIGINAL_ACL)

    subnets: Link[network.Subnet] = Link(lambda: network.Subnet, "subnetIds")
    _separate_rules: Attached[AclRule] = Attached(lambda: AclRule, lambda it: it.separate_acl)
    _associations: Attached[AclAssociation] = Attached(lambda: AclAssociation, lambda it: it.acl)

    @once
    def named_subnets(self) -> Candidates[network.Subnet]:
        """Those in its `subnetIds`, and those that an association puts under it."""
        associated = self._associations.then(lambda association: association.subnet)
        return associated if self.is_untouched else Candidates.union([self.subnets, associated])

    @once
    def inline_rules(self) -> list[AclRule]:
        return [rule for direction in (INGRESS, EGRESS) for rule in self.inline(AclRule, self.props, direction)]

    @once
    def allows_everything(self) -> bool:
        """It is the default one, as AWS made it."""
        return self.is_untouched and not self.hidden and not self._separate_rules

    def _entries(self, direction: str, ports: int) -> list[_Entry]:
        """The rules that apply to any of these TCP ports, in the order in which AWS tries them."""
        if self.hidden:
            raise Undecided(self.hidden)
        rules = [*self.inline_rules, *self._separate_rules.exactly()]
        if len(rules) > _MOST_RULES or self._may_have_other_rules(direction, len(rules)):
            raise Undecided(HIDDEN.doubt(f"the full set of rules of {self.resource}"))
        entries = [entry for rule in rules if rule.direction == direction and (entry := rule.entry(ports))]
        if self.is_untouched:
            entries.append(_Entry(100, ANYWHERE[4], _mask(0, 65535), True))
        return sorted(entries, key=lambda entry: (entry.number, not entry.allows))

    def _may_have_other_rules(self, direction: str, declared: int) -> bool:
        if self.is_untouched or self.resource.ignores(direction):
            return not self.is_untouched
        recorded = sum(len(self.resource.outputs.blocks(side)) for side in (INGRESS, EGRESS))
        return not self.props.declares(direction) and self.exists and recorded > declared

    def allowed_share(self, direction: str, ports: range, peer: Cidr | None) -> float:
        """The largest share of these TCP ports that is open to any address of the peer. None is the internet."""
        wanted = _mask(ports[0], ports[-1])
        entries = self.stack.remembered(self._entries, direction, wanted)
        counts = ((_allowed(entries, address) & wanted).bit_count() for address in _samples(entries, peer))
        return max(counts, default=0) / len(ports)


def _samples(entries: list[_Entry], peer: Cidr | None) -> set[int]:
    """One address from each range of the peer's addresses that matches the same rules."""
    whole = peer or ANYWHERE[4]
    excluded = () if peer else _NOT_INTERNET
    blocks = [whole, *excluded, *(entry.cidr for entry in entries)]
    starts = {
        address for cidr in blocks for address in (cidr.first, cidr.last + 1) if whole.first <= address <= whole.last
    }
    return {address for address in starts if not any(cidr.first <= address <= cidr.last for cidr in excluded)}


def _allowed(entries: list[_Entry], address: int) -> int:
    allowed = decided = 0
    for entry in entries:
        if entry.cidr.first <= address <= entry.cidr.last:
            allowed |= entry.ports & ~decided if entry.allows else 0
            decided |= entry.ports
    return allowed


class AclRule(Entity):
    """An `ec2.NetworkAclRule`, or an entry of an ACL's `ingress` or `egress`."""

    label = "network ACL rule"
    TYPES = (tokens.ACL_RULE, *NetworkAcl.TYPES)
    _acl = Link(NetworkAcl, "networkAclId")

    @classmethod
    def find(cls, stack: Stack) -> Iterable[Self]:
        inline: list[Any] = [rule for acl in stack.all(NetworkAcl) for rule in acl.inline_rules]
        return [stack.view(cls, resource) for resource in stack.graph.of_type(tokens.ACL_RULE)] + inline

    @once
    def separate_acl(self) -> Candidates[NetworkAcl]:
        return Candidates() if self.holder else self._acl

    @property
    def direction(self) -> str:
        if self.listed_at:
            return self.listed_at[0]
        return EGRESS if self.props.flag("egress") else INGRESS

    def cidr_fields(self) -> tuple[CidrField, CidrField]:
        return CidrField(self.props, "cidrBlock", 4, checked=False), CidrField(
            self.props, "ipv6CidrBlock", 6, checked=False
        )

    def entry(self, wanted: int) -> _Entry | None:
        """None unless it applies to one of the wanted TCP ports over IPv4, so that its block need not be known."""
        props = self.props
        protocol = protocol_name(props.text("protocol"))
        if protocol not in ("all", "tcp"):
            return None
        ports = (
            _mask(0, 65535) if protocol == "all" else _mask(props.number("fromPort") or 0, props.number("toPort") or 0)
        )
        if not ports & wanted or (cidr := self.cidr_fields()[0].value()) is None:
            return None
        number, action = ("ruleNo", "action") if self.holder else ("ruleNumber", "ruleAction")
        return _Entry(props.number(number) or 0, cidr, ports, (props.text(action) or "").lower() == "allow")


class AclAssociation(Entity):
    """An `ec2.NetworkAclAssociation`, which puts one subnet under an ACL."""

    TYPES = (tokens.ACL_ASSOCIATION,)
    acl = Link(NetworkAcl, "networkAclId")
    subnet: Link[network.Subnet] = Link(lambda: network.Subnet, "subnetId")
