"""Exemptions: which findings to leave out, where, why and until when."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from typing import Any, NamedTuple

from .catalog import Catalog
from .pack_policies import EXEMPTIONS
from .patterns import StackPattern, is_literal, matches
from .schemas import schema_of
from .validation import problems_with

TAG_PREFIX = "eksguard:exempt:"


class Exemption(NamedTuple):
    number: int
    rule: str
    resource: str
    fault: str
    stack: StackPattern
    reason: str
    expires: date | None

    def __str__(self) -> str:
        return f'the exemption of "{self.resource}" from {self.rule} (exemptions.entries[{self.number}])'

    @property
    def days_left(self) -> int | None:
        """0 on its last day, in UTC, and negative once it has expired."""
        return None if self.expires is None else (self.expires - datetime.now(UTC).date()).days

    @property
    def is_expired(self) -> bool:
        return (self.days_left or 0) < 0

    def is_only_for(self, stack: str) -> bool:
        """It names this stack and no other, so if it is unused here it is unused everywhere."""
        project, _, name = stack.partition("/")
        return self.stack.stack == stack or self.resource.startswith(f"urn:pulumi:{name}::{project}::")


class Exemptions:
    def __init__(self, settings: Mapping[str, Any], catalog: Catalog) -> None:
        schema = schema_of(EXEMPTIONS)
        entries = settings.get("entries")
        listed = entries if isinstance(entries, list) else []
        others = {key: value for key, value in settings.items() if value is not listed}
        self.problems = list(problems_with(others, {"type": "object", "properties": schema}, EXEMPTIONS.name))
        self.allow_tags = settings.get("allowTags") is True
        self.deployed = settings.get("deployed") is True
        self.notices: list[str] = []
        """Entries that are valid, and can have no effect."""
        self._by_stack: dict[str, list[Exemption]] = defaultdict(list)
        """Those with a wildcard in their stack are under `*`."""
        for number, entry in enumerate(listed):
            path = f"{EXEMPTIONS.name}.entries[{number}]"
            if problems := list(problems_with(entry, schema["entries"]["items"], path)):
                self.problems += problems
            else:
                self._add(number, entry, path, catalog)

    def _add(self, number: int, entry: Mapping[str, str], path: str, catalog: Catalog) -> None:
        try:
            expires = date.fromisoformat(entry["expires"].strip()) if "expires" in entry else None
        except ValueError:
            self.problems.append(f"{path}.expires must be a date such as 2027-06-30.")
            return
        rule, reason = entry["rule"].strip(), entry["reason"].strip()
        if rule not in catalog:
            self.problems.append(f"{path}: {catalog.unknown(rule)}")
        elif not reason:
            self.problems.append(f'{path} has an empty "reason", which is required.')
        else:
            stack = StackPattern.parse(entry.get("stack", "*"))
            self.notices += filter(None, [stack.mistake(f"{path}.stack")])
            exemption = Exemption(
                number, rule, entry.get("resource", "*"), entry.get("fault", ""), stack, reason, expires
            )
            self._by_stack[stack.stack if is_literal(stack.stack) else "*"].append(exemption)

    def for_stack(self, stack: str, organization: str) -> StackExemptions:
        entries = sorted([*self._by_stack.get(stack, ()), *self._by_stack.get("*", ())])
        return StackExemptions([entry for entry in entries if entry.stack.matches(stack, organization)])


class StackExemptions:
    """The entries for one stack. They are indexed, because a generated file has one for each finding."""

    def __init__(self, entries: list[Exemption]) -> None:
        self.entries = entries
        self.rules = {entry.rule for entry in entries}
        self._exact: dict[tuple[str, str], list[Exemption]] = defaultdict(list)
        self._globs: dict[str, list[Exemption]] = defaultdict(list)
        for entry in entries:
            self._exact[entry.rule, entry.resource].append(entry)
            if not is_literal(entry.resource):
                self._globs[entry.rule].append(entry)

    def covering(self, rule: str, names: Iterable[str]) -> list[Exemption]:
        """The entries for a rule whose `resource` matches one of these names or URNs."""
        found: set[Exemption] = set()
        for name in names:
            found.update(self._exact.get((rule, name), ()))
            found.update(entry for entry in self._globs.get(rule, ()) if matches(entry.resource, name))
        return sorted(found)
