"""Every policy of the pack: the rules, and the policies that judge no resource."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..rules import Rule, built_in_rules
from .pack_policies import MARKERS, PACK_POLICIES
from .schemas import schema_of


def nearest(word: str, names: Iterable[str]) -> str:
    import difflib

    [name] = difflib.get_close_matches(word[:100], list(names), n=1, cutoff=0)
    return name


class Catalog:
    def __init__(self, extra: Iterable[Rule] = ()) -> None:
        self._by_name: dict[str, Rule] = {}
        for rule in (*built_in_rules(), *extra, *PACK_POLICIES, *MARKERS):
            if self._by_name.setdefault(rule.name, rule) is not rule:
                raise ValueError(f"Two rules are named {rule.name}.")
        for rule in self:
            schema_of(rule)  # refuses a parameter that JSON cannot hold
            for name in rule.explained_by:
                if name not in self:
                    raise ValueError(f"{rule.name} is explained_by a rule that is missing: {self.unknown(name)}")

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._by_name.values())

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Rule:
        return self._by_name[name]

    def unknown(self, name: str) -> str:
        guess = nearest(name, (rule.name for rule in self if rule not in MARKERS))
        return f'there is no rule "{name}". Did you mean "{guess}"?'
