"""Managed prefix lists."""

from __future__ import annotations

from collections.abc import Iterable

from ..cidr import CidrField
from ..core import kinds, tokens
from ..core.entity import Entity, once


class PrefixList(Entity):
    """An `ec2.ManagedPrefixList`, or a separate entry of one."""

    label = "prefix list"
    TYPES = (tokens.PREFIX_LIST, tokens.PREFIX_LIST_ENTRY)
    KIND = kinds.PREFIX_LIST

    @once
    def version(self) -> int | None:
        if self.resource.type == tokens.PREFIX_LIST_ENTRY:
            return None
        return {"IPv4": 4, "IPv6": 6}.get(self.props.text("addressFamily") or "")

    def cidr_fields(self) -> Iterable[CidrField]:
        entries = [self.props] if self.resource.type == tokens.PREFIX_LIST_ENTRY else self.props.blocks("entries")
        return [CidrField(entry, "cidr", self.version, checked=False) for entry in entries]
