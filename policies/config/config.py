"""The whole configuration, from the engine or from the file that the engine would read."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..inputs import InputError
from ..rules import Level, Rule
from .catalog import EXEMPTIONS, EXTERNAL_RESOURCES, INTERNAL_ERROR, Catalog, nearest, schema_of
from .exemptions import Exemptions, StackExemptions
from .external import External
from .validation import problems_with

_ALL = "all"
_LEVEL_KEY = "enforcementLevel"


class Setting(NamedTuple):
    level: Level
    properties: Mapping[str, Any]


class Config:
    def __init__(self, catalog: Catalog, given: Mapping[str, Setting] | None = None) -> None:
        """`given` is as the engine sends it: `"all"` is already applied to each policy."""
        given = given or {}
        settings = {rule.name: given.get(rule.name, Setting(rule.level, {})) for rule in catalog}
        self.catalog = catalog
        self.exemptions = Exemptions(settings[EXEMPTIONS.name].properties, catalog)
        self._exemptions_by_stack: dict[str, StackExemptions] = {}
        self.external = External(settings[EXTERNAL_RESOURCES.name].properties)
        self.problems = [catalog.unknown(name) for name in sorted(given) if name != _ALL and name not in catalog]
        for rule in catalog:
            if rule not in (EXEMPTIONS, EXTERNAL_RESOURCES) and (properties := settings[rule.name].properties):
                self.problems += problems_with(properties, {"type": "object", "properties": schema_of(rule)}, rule.name)
        self.problems += self.exemptions.problems
        blanket = _blanket_level(catalog, settings)
        self._levels = {rule: _level(rule, settings[rule.name], blanket) for rule in catalog}
        self.active = [rule for rule in catalog if rule.checks and self._levels[rule] is not Level.DISABLED]

    def level(self, rule: Rule) -> Level:
        return self._levels[rule]

    def blocks(self, rule: Rule) -> bool:
        """A certain fault of this rule stops the update."""
        return self._levels[rule] in (Level.MANDATORY, Level.REMEDIATE)

    def parameters(self, rule: Rule) -> Mapping[str, Any]:
        return rule.parameters

    def exemptions_for(self, stack: str) -> StackExemptions:
        if stack not in self._exemptions_by_stack:
            self._exemptions_by_stack[stack] = self.exemptions.for_stack(stack)
        return self._exemptions_by_stack[stack]

    @classmethod
    def from_document(cls, catalog: Catalog, document: Any) -> Config:
        """From a `--policy-pack-config` file. Anything wrong with it is an error."""
        if not isinstance(document, dict):
            raise InputError("it must be a JSON object with a key for each policy")
        entries = {name: _entry(name, value) for name, value in document.items()}
        blanket = entries.pop(_ALL, (None, {}))[0]
        given = {}
        for name in {*entries, *(rule.name for rule in catalog)}:
            level, properties = entries.get(name, (None, {}))
            given[name] = Setting(
                level or blanket or (catalog[name].level if name in catalog else Level.ADVISORY), properties
            )
        config = cls(catalog, given)
        if problems := config.problems + config.external.problems:
            raise InputError(" ".join(problems))
        return config


def _entry(name: str, value: Any) -> tuple[Level | None, dict[str, Any]]:
    properties = dict(value) if isinstance(value, dict) else {_LEVEL_KEY: value}
    if _LEVEL_KEY not in properties:
        return None, properties
    level = properties.pop(_LEVEL_KEY)
    levels = {known.value: known for known in Level}
    if not isinstance(level, str) or level not in levels:
        guess = f' Did you mean "{nearest(level, levels)}"?' if isinstance(level, str) else ""
        raise InputError(f'the level of "{name}" must be advisory, mandatory, remediate or disabled.{guess}')
    return levels[level], properties


def _blanket_level(catalog: Catalog, settings: Mapping[str, Setting]) -> Level | None:
    """The level that `"all"` set. The engine hands over only the result, in which most rules have moved to it."""
    for level in Level:
        movable = [rule for rule in catalog if rule.checks and rule.level is not level]
        if 2 * sum(settings[rule.name].level is level for rule in movable) > len(movable):
            return level
    return None


def _level(rule: Rule, setting: Setting, blanket: Level | None) -> Level:
    level, is_enabled = setting.level, setting.properties.get("enabled")
    if rule.level is Level.DISABLED:
        if is_enabled is True:
            return Level.ADVISORY if level is Level.DISABLED else level
        return Level.DISABLED if level is blanket or is_enabled is False else level
    # A stale exemption or a bug in the pack is no fault of the stack, so "all" does not make either block.
    if rule in (EXEMPTIONS, INTERNAL_ERROR) and level is blanket:
        return Level.ADVISORY
    return level
