"""The configuration file, in both of Pulumi's forms. Only the command reads it: a pack is sent the result."""

from __future__ import annotations

from collections.abc import Container
from typing import Any, NamedTuple

from ..inputs import InputError
from ..rules import Level
from .catalog import nearest

ALL = "all"
_LEVEL_KEY = "enforcementLevel"
_OTHER_FILES = {"deployment": "a stack export", "checkpoint": "a stack's state file", "steps": "a preview"}


class Entry(NamedTuple):
    level: Level | None = None
    properties: dict[str, Any] = {}  # noqa: RUF012


class Document(NamedTuple):
    entries: dict[str, Entry]
    exceptions: dict[tuple[str, str], str]
    """Pulumi's own policy exceptions: the reason for each policy and URN."""

    @classmethod
    def read(cls, document: Any, policy_names: Container[str]) -> Document:
        if not isinstance(document, dict):
            raise InputError("it must be a JSON object with a key for each policy")
        for key, what in _OTHER_FILES.items():
            if key in document and key not in policy_names:
                raise InputError(f"it seems to be {what}, not a configuration")
        if not _is_list_of_text(document.get("environments") or []):
            raise InputError('"environments" must be a list of strings')
        version = document.get("version")
        if type(version) not in (int, float):
            return cls({name: _entry(name, value) for name, value in document.items() if name != "environments"}, {})
        if version != 2:
            raise InputError('"version" must be 2')
        if misplaced := next((key for key in document if key == ALL or key in policy_names), None):
            raise InputError(f'"{misplaced}" must be inside "policies" in a version 2 file. Pulumi ignores it here')
        policies, exceptions = _object(document, "policies"), _object(document, "exceptions")
        return cls({name: _entry(name, value) for name, value in policies.items()}, _exceptions(exceptions))


def _object(document: dict[str, Any], key: str) -> dict[str, Any]:
    value = document.get(key)
    if value is not None and not isinstance(value, dict):
        raise InputError(f'"{key}" must be an object')
    return value or {}


def _is_list_of_text(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and item for item in value)


def _entry(name: str, value: Any) -> Entry:
    properties = dict(value) if isinstance(value, dict) else {_LEVEL_KEY: value}
    if _LEVEL_KEY not in properties:
        return Entry(None, properties)
    level = properties.pop(_LEVEL_KEY)
    levels = {known.value: known for known in Level}
    if not isinstance(level, str) or level not in levels:
        guess = f' Did you mean "{nearest(level, levels)}"?' if isinstance(level, str) else ""
        raise InputError(f'the level of "{name}" must be advisory, mandatory, remediate or disabled.{guess}')
    return Entry(levels[level], properties)


def _exceptions(exceptions: dict[str, Any]) -> dict[tuple[str, str], str]:
    """What the engine refuses is refused here too. It compares policies and URNs exactly, with no wildcards."""
    found: dict[tuple[str, str], str] = {}
    for key, exception in exceptions.items():
        path = f"exceptions.{key}"
        if not key.isascii() or not key.translate(dict.fromkeys(map(ord, "-._"), "a")).isalnum():
            raise InputError(f"the id of {path} may hold only letters, digits, hyphens, dots and underscores")
        reason = exception.get("reason") if isinstance(exception, dict) else None
        if not isinstance(reason, str) or not reason.strip():
            raise InputError(f'{path} must be an object with a "reason"')
        matches = exception.get("match")
        if not isinstance(matches, list) or not matches or not all(isinstance(match, dict) for match in matches):
            raise InputError(f'{path}.match must list at least one object with "policies" and "targets"')
        for number, match in enumerate(matches):
            policies, targets = match.get("policies"), match.get("targets")
            if not policies or not _is_list_of_text(policies) or ALL in policies:
                raise InputError(f'{path}.match[{number}].policies must name at least one policy, and not "all"')
            if not targets or not _is_list_of_text(targets) or not all(map(_is_urn, targets)):
                raise InputError(f"{path}.match[{number}].targets must list at least one URN, and nothing else")
            for pair in ((policy, urn) for policy in policies for urn in targets):
                found.setdefault(pair, f"Policy exception {key}: {reason.strip()}")
    return found


def _is_urn(text: str) -> bool:
    return text.startswith("urn:pulumi:") and text.count("::") >= 3
