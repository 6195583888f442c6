"""The stacks that are timed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from ipaddress import IPv4Network
from itertools import islice
from pathlib import Path

from policies.testing.engine import State
from policies.testing.shop import SHAPES, Network, Shop

_GENERATED = re.compile(r"(?<=-)(?:[0-9a-f]{17}|[0-9a-f]{7})\b")
_NAMED = re.compile(rf"\b[a-z]+-{_GENERATED.pattern}")
_URN = re.compile(r'"urn:pulumi:(?:[^":]+::){2}[^"]*?::')


def load(path: Path) -> list[State]:
    states: list[State] = json.loads(path.read_bytes())["deployment"]["resources"]
    return states


def typical() -> list[State]:
    """Stands in where no real export is given."""
    shop = Shop()
    for number, shape in enumerate(SHAPES * 5):
        shop.nodes(shape, f"pool-{number}")
    return shop.states(deployed=True)


def copy_of(states: list[State], number: int) -> list[State]:
    """The same stack with URNs, ids and generated names of its own."""
    text = _GENERATED.sub(lambda match: f"{match[0][:-3]}{number:03x}", json.dumps(states))
    copied: list[State] = json.loads(_URN.sub(rf"\g<0>copy{number}-", text))
    return copied


def repeated(states: list[State], size: int) -> list[State]:
    return [state for number in range(max(1, round(size / len(states)))) for state in copy_of(states, number)]


def many_subnets(count: int) -> list[State]:
    shop = Shop()
    free = (
        block for block in IPv4Network("10.0.0.0/16").subnets(new_prefix=28) if block.network_address.packed[2] > 11
    )
    for number, block in enumerate(islice(free, count)):
        shop.subnet(f"subnet-{number}", str(block), shop.private_table, "ab"[number % 2])
    shop.managed()
    return shop.states(deployed=True)


def many_node_groups(count: int) -> list[State]:
    shop = Shop()
    for number in range(count):
        shop.nodes(SHAPES[number % 4], f"pool-{number}")
    return shop.states(deployed=True)


def many_unread(count: int) -> list[State]:
    shop = Shop()
    for number in range(count):
        shop.add("s3.BucketObject", f"object-{number}", bucket="site", key=f"page-{number}", content="text " * 40)
    return shop.states(deployed=True)


def sharing_a_security_group(count: int) -> list[State]:
    shop = Shop()
    everything = {"protocol": "-1", "fromPort": 0, "toPort": 0, "cidrBlocks": ["0.0.0.0/0"]}
    group = shop.add("ec2.SecurityGroup", "nodes", vpcId=shop.vpc.id, ingress=[everything], egress=[everything])
    for number in range(count):
        shop.nodes("template", f"pool-{number}", groups=[group.id])
    return shop.states(deployed=False)


def estate(count: int) -> Iterator[list[State]]:
    """A network, and then cluster stacks on it, each with five pools of nodes."""
    whole = Shop()
    for number in range(5):
        whole.managed(f"pool-{number}", {"instanceType": "m6i.large"})
    states = whole.states(deployed=True)
    network = {state["urn"] for state in Network().states(deployed=True)}
    yield [state for state in states if state["urn"] in network]
    shared_ids = {state["id"] for state in states if state["urn"] in network}
    cluster = json.dumps([it for it in states if it["urn"] not in network or it["type"].startswith("pulumi:")])
    for number in range(1, count):
        # Ids and names are each stack's own, except those of the network.
        text = _NAMED.sub(lambda it: it[0] if it[0] in shared_ids else f"{it[0][:-4]}{number:04x}", cluster)  # noqa: B023
        yield json.loads(text.replace("::shop::", f"::team-{number}::"))
