"""Export files that many stacks may need. Each is indexed once, and only a few stay in memory."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

from ..graph import Resource
from .estate import Estate, Links

_MOST_IN_MEMORY = 32


class Shelf:
    def __init__(self, links: Mapping[str, Links], load: Callable[[str], list[Resource]]) -> None:
        """Both are by the file's label. Of two files of one stack, the later stands for it."""
        self._by_stack = {it.stack: label for label, it in links.items()}
        self.estate = Estate((label, links[label]) for label in self._by_stack.values())
        self.load = lru_cache(_MOST_IN_MEMORY)(load)
        self.unlinked = [label for label, it in self.estate.links.items() if it.stack and not (it.has or it.lacks)]
        """Stacks with no AWS ids at all, such as one of Helm charts. No id shows who needs them."""

    def label_of(self, stack: str) -> str | None:
        """The file that holds `project/stack`."""
        return self._by_stack.get(stack)
