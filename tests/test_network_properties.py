"""Properties of the routing and addressing rules, and how the network model's work grows."""

import ipaddress
import itertools
import random

import pytest

from policies.testing.runner import blocking, check, preview_change
from policies.testing.shop import Shop

from .cases.addressing.cidr_remote_network import hybrid
from .cases.addressing.cidr_subnet_capacity import subnet, workers
from .cases.routing.parts import attachment, nat_gateway
from .test_growth import calls


def blocks(shop, rule, *, deployed=True):
    return any(it.blocks and it.rule == rule for it in check(shop.states(deployed=deployed)).findings)


def can_place(groups, room):
    """Hall's theorem: the nodes fit unless some subnets have less room than the groups confined to them need."""
    choices = (set(it) for size in range(len(room)) for it in itertools.combinations(range(len(room)), size + 1))
    return all(sum(n for n, own in groups if own <= chosen) <= sum(room[i] for i in chosen) for chosen in choices)


@pytest.mark.parametrize("seed", range(40))
def test_nodes_that_can_be_placed_are_never_blocked(seed):
    chance, shop = random.Random(seed), Shop()
    prefixes = [chance.choice((27, 28)) for _ in range(3)]
    subnets = [subnet(shop, prefix, f"s{n}", 20 + n) for n, prefix in enumerate(prefixes)]
    room = [2 ** (32 - prefix) - 5 for prefix in prefixes]
    groups = [(chance.randint(1, 22), set(chance.sample(range(3), chance.randint(1, 3)))) for _ in range(3)]
    for n, (count, own) in enumerate(groups):
        workers(shop, count, [subnets[i] for i in sorted(own)], f"g{n}")
    is_blocked = blocks(shop, "cidr-subnet-capacity")
    assert not (is_blocked and can_place(groups, room))
    assert is_blocked or all(count <= sum(room[i] for i in own) for count, own in groups)
    assert blocks(shop, "cidr-subnet-capacity", deployed=False) == is_blocked


@pytest.mark.parametrize("seed", range(30))
def test_remote_networks_block_exactly_when_two_ranges_overlap(seed):
    chance, shop = random.Random(seed), Shop()
    nodes, pods = (
        ipaddress.ip_network(f"10.{chance.randrange(6)}.0.0/{chance.choice((14, 15, 16))}", strict=False)
        for _ in range(2)
    )
    hybrid(shop, [str(nodes)], [str(pods)])
    ranges = (nodes, pods, ipaddress.ip_network("10.0.0.0/16"))
    assert blocks(shop, "cidr-remote-network") == any(a.overlaps(b) for a, b in itertools.combinations(ranges, 2))


def test_an_attachment_that_exists_blocks_only_when_its_subnets_change():
    sound, faulty = Shop(), Shop()
    attachment(sound)
    attachment(faulty, subnetIds=[faulty.private[0].id, faulty.public[0].id])
    assert blocking(preview_change(sound, faulty)) == ["gateway-settings"]
    assert blocking(preview_change(faulty, faulty)) == []


def tables_beside_unused_gateways(s, numbers):
    for n in numbers:
        nat_gateway(s, f"n{n}", s.public[0])
        workers(s, 1, [s.subnet(f"s{n}", f"10.0.{100 + n}.0/24", s.table(f"t{n}"))], f"g{n}")


def groups_that_share_one_subnet(s, numbers):
    for n in numbers:
        workers(s, 1, [s.private[0], subnet(s, 24, f"s{n}", 100 + n)], f"g{n}")


def routes_to_transit_gateways(s, numbers):
    for n in numbers:
        attachment(s, f"a{n}", transitGatewayId=f"tgw-{n}")
        s.route(f"r{n}", s.private_table, f"172.16.{n}.0/24", transitGatewayId=f"tgw-{n}")


@pytest.mark.parametrize("deployed", [True, False])
@pytest.mark.parametrize(
    "shape", [tables_beside_unused_gateways, groups_that_share_one_subnet, routes_to_transit_gateways]
)
def test_each_further_resource_costs_the_same(shape, deployed):
    calls(shape, 50, deployed)  # fills the caches that outlive a preview
    small, middle, large = (calls(shape, size, deployed) for size in (10, 30, 50))
    assert large - middle < 1.05 * (middle - small)
