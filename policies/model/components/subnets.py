"""Which of an awsx VPC's subnets a list is likely to hold, while their ids are unknown."""

from __future__ import annotations

from typing import TypeVar

from ...graph import Candidates
from ..core import tokens
from ..core.entity import Entity
from .children import tier_of

E = TypeVar("E", bound=Entity)

_TIERS_FOR_NODES = ("private", "public")


def in_likely_tier(subnets: Candidates[E]) -> Candidates[E]:
    """`privateSubnetIds`, `publicSubnetIds` and `isolatedSubnetIds` all have edges to every subnet of the VPC.

    Nodes go in the private tier if there is one, and else in the public one. The others stay possible, but a fault in
    them alone, such as a database tier with no way out, merits no warning.
    """
    tiers = {
        subnet: tier_of(subnet.resource)
        for subnet in subnets.unsure
        if not subnet.exists and subnet.inside(tokens.AWSX_VPC)
    }
    likely = next((tier for tier in _TIERS_FOR_NODES if tier in tiers.values()), None)
    return subnets.preferring(lambda subnet: tiers.get(subnet) in (likely, None)) if likely else subnets
