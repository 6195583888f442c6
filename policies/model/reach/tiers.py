"""Subnet lists that a first preview cannot tell apart.

Pulumi says only which resources an unknown list of ids was computed from. For a list written by hand, those are its
subnets. For a component's output, such as awsx's `privateSubnetIds`, they are all the subnets of the VPC.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from ...graph import Candidates, known, or_else
from ..components.children import tier_of
from ..core import tokens
from ..core.entity import Entity
from ..core.stack import Stack
from ..network.subnet import Subnet
from ..network.zone import distinct_zones

_PUBLIC_PRIVATE_AND_DATABASE = 3


def _by_parent(stack: Stack) -> dict[tuple[str, str], list[Subnet]]:
    grouped = defaultdict(list)
    for subnet in stack.all(Subnet):
        grouped[subnet.resource.origin, subnet.resource.parent].append(subnet)
    return grouped


def _siblings(subnet: Subnet) -> list[Subnet]:
    return subnet.stack.shared(_by_parent).get((subnet.resource.origin, subnet.resource.parent), [subnet])


def is_from_component(entity: Entity) -> bool:
    return any(parent.is_component for parent in entity.stack.graph.ancestors(entity.resource))


def may_be_any_tier(subnets: Candidates[Subnet]) -> bool:
    """The candidates are all of a VPC's tiers, of which the program most likely means one."""
    return bool(subnets.unsure) and subnets.unsure[0].stack.remembered(_may_be_any_tier, subnets)


def _may_be_any_tier(subnets: Candidates[Subnet]) -> bool:
    first = subnets.unsure[0]
    if first.inside(tokens.AWSX_VPC):
        return True
    siblings = _siblings(first)
    if len(siblings) > len(subnets.unsure) or not set(siblings) <= set(subnets):
        return False
    tiers = len(siblings) / (len(distinct_zones(siblings)) or len(siblings))
    return tiers >= _PUBLIC_PRIVATE_AND_DATABASE or (tiers > 1 and is_from_component(first))


def is_only_private_tier(subnet: Subnet) -> bool:
    """It is private, and no other private subnet of its component is in its zone."""
    return subnet in subnet.stack.remembered(_only_private_tier, _siblings(subnet)[0])


def _only_private_tier(first: Subnet) -> set[Subnet]:
    private = [subnet for subnet in _siblings(first) if subnet.may_be_private()]
    return set(private) if len(private) == len(distinct_zones(private)) else set()


def has_likelier_tier(subnets: Candidates[Subnet], faulty: list[Subnet], working: list[Subnet]) -> bool:
    """An ordinary layout explains the candidates: nodes in the working ones, and something else in the faulty ones."""
    if not working or not may_be_any_tier(subnets):
        return False
    return any(subnet.may_be_private() for subnet in working) or all(
        tier_of(it.resource) == "isolated" for it in faulty
    )


def sharing_a_zone(subnets: Candidates[Subnet]) -> tuple[tuple[Subnet, Subnet], bool] | None:
    """Two of the candidates that are in one zone, and whether the list is certain to hold two such."""
    if pair := _first_pair(subnets.sure):
        return pair, True
    # An update that adds new subnets to a list of existing ones.
    clash = or_else(
        lambda: subnets.certainly(lambda it: it in subnets.unsure and _first_pair([*subnets.sure, it])), None
    )
    if clash and (pair := _first_pair([*subnets.sure, clash.items[0]])):
        return pair, True
    if (pair := _first_pair(subnets)) and not may_be_any_tier(subnets):
        return pair, False
    if pair or not all(subnet.zone for subnet in subnets.at_most()):
        raise subnets.undecided()
    return None


def _first_pair(subnets: Iterable[Subnet]) -> tuple[Subnet, Subnet] | None:
    seen: dict[str, Subnet] = {}
    for subnet, zone in known(subnets, lambda it: it.zone):
        for key in filter(None, zone):
            if seen.setdefault(key, subnet) is not subnet:
                return seen[key], subnet
    return None
