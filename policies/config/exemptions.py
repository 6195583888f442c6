"""Exemptions: which findings to leave out, where, why and until when."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, date, datetime
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from .catalog import EXEMPTIONS, Catalog, schema_of
from .validation import problems_with

TAG_PREFIX = "eksguard:exempt:"


def matches(pattern: str, text: str) -> bool:
    """A name may itself hold brackets, so it also matches as written."""
    return pattern == text or (not _is_literal(pattern) and fnmatchcase(text, pattern))


def _is_literal(pattern: str) -> bool:
    return "*" not in pattern and "?" not in pattern and "[" not in pattern


class Exemption(NamedTuple):
    number: int
    rule: str
    resource: str
    stack: str
    reason: str
    expires: date | None

    def __str__(self) -> str:
        return f'the exemption of "{self.resource}" from {self.rule} (exemptions.entries[{self.number}])'

    @property
    def is_expired(self) -> bool:
        """It holds to the end of its last day, in UTC."""
        return self.expires is not None and self.expires < datetime.now(UTC).date()

    def covers(self, urn: str, name: str) -> bool:
        return matches(self.resource, urn) or matches(self.resource, name)

    def names(self, stack: str) -> bool:
        """It is for this stack and no other, so if it is unused here it is unused everywhere."""
        project, _, name = stack.partition("/")
        return self.stack == stack or self.resource.startswith(f"urn:pulumi:{name}::{project}::")


class Exemptions:
    def __init__(self, settings: Mapping[str, Any], catalog: Catalog) -> None:
        schema = schema_of(EXEMPTIONS)
        entries = settings.get("entries")
        listed = entries if isinstance(entries, list) else []
        others = {key: value for key, value in settings.items() if value is not listed}
        self.problems = list(problems_with(others, {"type": "object", "properties": schema}, EXEMPTIONS.name))
        self.allow_tags = settings.get("allowTags") is True
        self._entries: list[Exemption] = []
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
            self._entries.append(
                Exemption(number, rule, entry.get("resource", "*"), entry.get("stack", "*"), reason, expires)
            )

    def for_stack(self, stack: str) -> StackExemptions:
        return StackExemptions([entry for entry in self._entries if matches(entry.stack, stack)])


class StackExemptions:
    """Indexed, because a generated file has an entry for each finding."""

    def __init__(self, entries: list[Exemption]) -> None:
        self.entries = entries
        self._exact: dict[tuple[str, str], list[Exemption]] = defaultdict(list)
        self._globs: dict[str, list[Exemption]] = defaultdict(list)
        for entry in entries:
            self._exact[entry.rule, entry.resource].append(entry)
            if not _is_literal(entry.resource):
                self._globs[entry.rule].append(entry)

    def covering(self, rule: str, urn: str, name: str) -> list[Exemption]:
        exact = [entry for key in (urn, name) for entry in self._exact.get((rule, key), ())]
        return sorted({*exact, *(entry for entry in self._globs.get(rule, ()) if entry.covers(urn, name))})
