"""The settings of `external-resources`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from .catalog import EXTERNAL_RESOURCES, schema_of
from .exemptions import matches
from .validation import problems_with

EXPORTS_VARIABLE = "EKSGUARD_STACK_EXPORTS"
_DEFAULT_TIMEOUT = 60.0
_LONGEST_TIMEOUT = 3600


class External:
    def __init__(self, settings: Mapping[str, Any]) -> None:
        schema = {"type": "object", "properties": schema_of(EXTERNAL_RESOURCES)}
        self.problems: list[str] = []
        valid = {}
        for key, value in settings.items():
            problems = list(problems_with({key: value}, schema, EXTERNAL_RESOURCES.name))
            if key == "timeoutSeconds" and not problems and not 0 < value <= _LONGEST_TIMEOUT:
                problems = [f"{EXTERNAL_RESOURCES.name}.{key} must be above 0, and at most {_LONGEST_TIMEOUT}."]
            self.problems += problems
            if not problems:
                valid[key] = value
        from_environment = filter(None, os.environ.get(EXPORTS_VARIABLE, "").split(os.pathsep))
        self.exports: list[str] = list(dict.fromkeys([*valid.get("stackExports", ()), *from_environment]))
        self.reservations: dict[str, dict[str, Any]] = valid.get("capacityReservations", {})
        self.own_state: bool = valid.get("ownState", True)
        self.follow_references: bool = valid.get("followReferences", True)
        self.aws_lookup: bool = valid.get("awsLookup", False)
        self.timeout: float = valid.get("timeoutSeconds", _DEFAULT_TIMEOUT)
        self._stacks: dict[str, list[str]] = valid.get("stacks", {})

    @property
    def names_stacks(self) -> bool:
        return bool(self.exports or self._stacks)

    def stacks_for(self, stack: str) -> list[str]:
        return list(
            dict.fromkeys(name for glob, names in self._stacks.items() if matches(glob, stack) for name in names)
        )
