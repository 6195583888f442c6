"""Lists of things as a message names them."""

from __future__ import annotations

from collections.abc import Iterable

_MOST_NAMED = 4


def listed(items: Iterable[object], last: str = "and") -> str:
    """`a`, `a and b`, or `a, b, c, d and 2 more`. Things of one label share it: `subnets "a" and "b"`."""
    things = list(items)
    shown = things[:_MOST_NAMED]
    label = getattr(shown[0], "label", None) if len(shown) > 1 else None
    if label and all(f"{thing}".startswith(f"{label} ") for thing in shown):
        prefix, names = f"{label}s ", [f"{thing}".removeprefix(f"{label} ") for thing in shown]
    else:
        prefix, names = "", [f"{thing}" for thing in shown]
    if len(things) > len(shown):
        names.append(f"{len(things) - len(shown)} more")
    return prefix + f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
