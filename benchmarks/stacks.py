"""The stacks that are timed."""

from __future__ import annotations

import json
import re
from ipaddress import IPv4Network
from itertools import islice
from pathlib import Path

from policies.testing.engine import State
from policies.testing.shop import SHAPES, Shop

_GENERATED = re.compile(r"(?<=-)(?:[0-9a-f]{17}|[0-9a-f]{7})\b")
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
