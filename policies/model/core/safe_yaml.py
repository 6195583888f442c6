"""Loads YAML that a program holds, such as user data. A document that is invalid or too large reads as unknown."""

from __future__ import annotations

from typing import Any

import yaml

from ...graph import HIDDEN, Secret, reveal
from ...graph.values import MALFORMED, MAX_DEPTH, decode

MAX_NODES = 100_000
"""The most values that a text may hold once its aliases are expanded."""

_Base: Any = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


class _Loader(_Base):  # type: ignore[misc]
    """Reads local tags, such as CloudFormation's `!Ref`, as unknowns."""


_Loader.add_multi_constructor("!", lambda loader, suffix, node: HIDDEN)


def load_all(text: str) -> list[object]:
    """The documents in `text`. Their values are secrets if the text is one."""
    plain = reveal(text)
    try:
        if not _is_within_limits(plain):
            return [HIDDEN]
        documents: list[Any] = list(yaml.load_all(plain, _Loader))
    except MemoryError:
        raise
    except Exception:  # PyYAML's constructors raise many kinds of error, and each would quote the text
        # Without libyaml, PyYAML refuses valid YAML that has a tab between tokens, or a `?` inside `[...]`.
        may_be_valid = not yaml.__with_libyaml__ and ("\t" in plain or "?" in plain)
        return [HIDDEN if may_be_valid else MALFORMED]
    return [decode(document, isinstance(text, Secret)) for document in documents if document is not None]


def _is_within_limits(text: str) -> bool:
    """Counts what the aliases would expand to, without expanding them."""
    total = 0
    sizes: dict[str | None, int] = {}
    enclosing: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            # An alias of a node that encloses it would expand for ever.
            total += sizes.get(event.anchor, MAX_NODES)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            total += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionStartEvent):
            enclosing.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = enclosing.pop()
            sizes[anchor] = total - start
        if total > MAX_NODES or len(enclosing) > MAX_DEPTH:
            return False
    return True
