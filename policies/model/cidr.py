"""Address blocks of either family, as ranges of numbers."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ..graph import Doubt, Props, Secret, Undecided, like, reveal

T = TypeVar("T")
_BITS = {4: 32, 6: 128}


class Cidr:
    """An IPv4 or IPv6 block. `::/0` equals `::0/0`. It prints as it was written, unless that is secret."""

    __slots__ = ("first", "has_host_bits", "last", "prefix", "text", "version")

    def __init__(self, text: str, version: int, address: int, prefix: int) -> None:
        hosts = (1 << (_BITS[version] - prefix)) - 1
        self.text, self.version, self.prefix = text, version, prefix
        self.first, self.last = address & ~hosts, address | hosts
        self.has_host_bits = address != self.first

    @classmethod
    def parse(cls, text: str) -> Cidr | None:
        parts = _parse(reveal(text))
        return cls(text, *parts) if parts else None

    def __str__(self) -> str:
        return f"{self.text}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cidr) and self.order == other.order

    def __hash__(self) -> int:
        return hash(self.order)

    @property
    def order(self) -> tuple[int, int, int]:
        """Sorts a block before the blocks inside it."""
        return self.version, self.first, self.prefix

    @property
    def network(self) -> str:
        """The block without its host bits."""
        address = ipaddress.IPv4Address(self.first) if self.version == 4 else ipaddress.IPv6Address(self.first)
        return like(self.text, f"{address}/{self.prefix}")

    @property
    def is_secret(self) -> bool:
        return isinstance(self.text, Secret)

    @property
    def is_private(self) -> bool:
        """Inside RFC 1918 space."""
        return any(block.contains(self) for block in RFC_1918)

    @property
    def is_internal(self) -> bool:
        """No address in it is reached over the internet."""
        return self.is_private or SHARED_SPACE.contains(self)

    def contains(self, other: Cidr) -> bool:
        return self.version == other.version and self.first <= other.first and other.last <= self.last

    def overlaps(self, other: Cidr) -> bool:
        return self.version == other.version and self.first <= other.last and other.first <= self.last


@lru_cache(maxsize=1 << 15)
def _parse(text: str) -> tuple[int, int, int] | None:
    # `ip_network` also takes a bare address, a dotted mask and a scope; the provider does not.
    written, _, prefix = text.partition("/")
    if not (prefix.isascii() and prefix.isdigit() and len(prefix) <= 3) or "%" in written:
        return None
    try:
        address = ipaddress.IPv6Address(written) if ":" in written else ipaddress.IPv4Address(written)
    except ValueError:
        return None
    return (address.version, int(address), int(prefix)) if int(prefix) <= address.max_prefixlen else None


def block(text: str) -> Cidr:
    """A block that is known to be well formed."""
    parsed = Cidr.parse(text)
    if parsed is None:
        raise ValueError(f"{text} is not a CIDR block")
    return parsed


RFC_1918 = (block("10.0.0.0/8"), block("172.16.0.0/12"), block("192.168.0.0/16"))
SHARED_SPACE = block("100.64.0.0/10")
ANYWHERE = {4: block("0.0.0.0/0"), 6: block("::/0")}
GLOBAL_IPV6 = block("2000::/3")
NAT64 = block("64:ff9b::/96")


class CidrField(NamedTuple):
    """A property that holds CIDR blocks, with the IP version and the prefix lengths that it takes."""

    props: Props
    key: str
    version: int | None
    prefixes: range | None = None
    checked: bool = True
    """The provider is known to refuse a faulty value here."""

    @property
    def name(self) -> str:
        return self.props.path + self.key

    def written(self) -> Iterator[str]:
        """Each known value as it was written. After the last, it raises `Undecided` if any is unknown."""
        values = self.props.elements(self.key)
        yield from (value for value in values if isinstance(value, str))
        self.props.texts(self.key)

    def value(self) -> Cidr | None:
        """Its block. An invalid one is undecided, so that cidr-valid alone reports it."""
        text = self.props.text(self.key)
        return None if text is None else self._usable(text)

    def values(self) -> list[Cidr]:
        return [self._usable(text) for text in self.props.texts(self.key)]

    def _usable(self, text: str) -> Cidr:
        cidr = Cidr.parse(text)
        if (
            cidr is None
            or (cidr.has_host_bits and self.checked)
            or cidr.version != (self.version or cidr.version)
            or (self.prefixes and cidr.prefix not in self.prefixes)
        ):
            raise Undecided(Doubt(f"{self.name} of {self.props.resource} is not a valid block", "correct it"))
        return cidr


def nested_blocks(items: Iterable[tuple[T, Cidr]]) -> Iterator[tuple[tuple[T, Cidr], tuple[T, Cidr]]]:
    """Each block that lies inside another, paired with the widest block around it.

    Two blocks overlap only if one contains the other, so one pass in sorted order finds every overlap.
    """
    widest = None
    for item in sorted(items, key=lambda item: item[1].order):
        if widest and widest[1].contains(item[1]):
            yield item, widest
        else:
            widest = item
