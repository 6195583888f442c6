"""The whole configuration, from the engine or from the file that the engine would read."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ..inputs import InputError
from ..rules import Level, Rule
from .catalog import Catalog
from .document import ALL, Document, Entry
from .exemptions import Exemptions, StackExemptions
from .external import External
from .pack_policies import COVERAGE, EXEMPTIONS, EXTERNAL_RESOURCES, INTERNAL_ERROR, MARKERS
from .schemas import schema_of
from .validation import problems_with


class Setting(NamedTuple):
    level: Level
    properties: Mapping[str, Any]


class Config:
    def __init__(
        self,
        catalog: Catalog,
        given: Mapping[str, Setting] | None = None,
        exceptions: Mapping[tuple[str, str], str] | None = None,
    ) -> None:
        """`given` is as the engine sends it: `"all"` is already applied to each policy."""
        given = given or {}
        settings = {rule: given.get(rule.name, Setting(rule.level, {})) for rule in catalog}
        self.catalog = catalog
        self.exceptions = exceptions or {}
        """Pulumi's own exceptions, by policy and URN. Only the command has them: the engine applies them itself."""
        self.exemptions = Exemptions(settings[EXEMPTIONS].properties, catalog)
        self.external = External(settings[EXTERNAL_RESOURCES].properties)
        self.problems = [catalog.unknown(name) for name in sorted(given) if name != ALL and name not in catalog]
        self._parameters = {
            rule: self._valid_parameters(rule, setting.properties)
            for rule, setting in settings.items()
            if setting.properties and rule not in (EXEMPTIONS, EXTERNAL_RESOURCES)
        }
        self.problems += self.exemptions.problems
        self.notices = self.exemptions.notices + self.external.notices
        marked = {settings[marker].level for marker in MARKERS}
        level_of_all = marked.pop() if len(marked) == 1 else None
        self._levels = {rule: _level(rule, setting, level_of_all) for rule, setting in settings.items()}
        self.active = [rule for rule in catalog if rule.checks and self.is_on(rule)]
        self._exemptions_by_stack: dict[tuple[str, str], StackExemptions] = {}

    def _valid_parameters(self, rule: Rule, properties: Mapping[str, Any]) -> dict[str, Any]:
        schema, parameters = {"type": "object", "properties": schema_of(rule)}, dict(rule.parameters)
        for key, value in properties.items():
            problems = list(problems_with({key: value}, schema, rule.name))
            self.problems += problems
            if key in parameters and not problems:
                parameters[key] = _with_whole_numbers(value)
        return parameters

    def level(self, rule: Rule) -> Level:
        return self._levels[rule]

    def is_on(self, rule: Rule) -> bool:
        return self._levels[rule] is not Level.DISABLED

    def blocks(self, rule: Rule) -> bool:
        """A certain fault of this rule stops the update."""
        return self._levels[rule] in (Level.MANDATORY, Level.REMEDIATE)

    def parameters(self, rule: Rule) -> Mapping[str, Any]:
        return self._parameters.get(rule, rule.parameters)

    def exemptions_for(self, stack: str, organization: str = "") -> StackExemptions:
        if (stack, organization) not in self._exemptions_by_stack:
            self._exemptions_by_stack[stack, organization] = self.exemptions.for_stack(stack, organization)
        return self._exemptions_by_stack[stack, organization]

    @classmethod
    def from_document(cls, catalog: Catalog, document: Any, other_policies: Collection[str] = ()) -> Config:
        """From a `--policy-pack-config` file. Anything wrong with it is an error.

        `other_policies` are stock Pulumi policies in the same pack, whose settings are left to the SDK.
        """
        entries, exceptions = Document.read(document, catalog)
        level_of_all = entries.pop(ALL, Entry()).level
        given = {}
        for name in {*entries, *(rule.name for rule in catalog)}.difference(other_policies):
            level, properties = entries.get(name, Entry())
            default = catalog[name].level if name in catalog else Level.ADVISORY
            given[name] = Setting(level or level_of_all or default, properties)
        config = cls(catalog, given, exceptions)
        if problems := config.problems + config.external.problems:
            raise InputError(" ".join(problems))
        return config


def _with_whole_numbers(value: Any) -> Any:
    """The engine sends every number as a float."""
    if isinstance(value, list):
        return [_with_whole_numbers(item) for item in value]
    if isinstance(value, dict):
        return {key: _with_whole_numbers(item) for key, item in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _level(rule: Rule, setting: Setting, level_of_all: Level | None) -> Level:
    level, is_enabled = setting.level, setting.properties.get("enabled")
    if rule.level is Level.DISABLED:
        if is_enabled is True:
            return Level.ADVISORY if level is Level.DISABLED else level
        return Level.DISABLED if level is level_of_all or is_enabled is False else level
    # A stale exemption, a bug in the pack or a partial view is no fault of the stack, so "all" makes none block.
    if level is level_of_all and rule in (EXEMPTIONS, INTERNAL_ERROR, COVERAGE):
        return Level.DISABLED if rule is COVERAGE and level is Level.DISABLED else Level.ADVISORY
    return level
