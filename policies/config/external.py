"""The settings of `external-resources`."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from .pack_policies import EXTERNAL_RESOURCES
from .patterns import StackPattern
from .schemas import schema_of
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
        self._stacks = [(StackPattern.parse(key), names) for key, names in valid.get("stacks", {}).items()]
        path = f"a key of {EXTERNAL_RESOURCES.name}.stacks"
        self.notices = [mistake for pattern, _ in self._stacks if (mistake := pattern.mistake(path))]
        """Entries that are valid, and can have no effect."""

    def stacks_for(self, stack: str, organization: str) -> dict[str, bool]:
        """The stacks that are listed for this one, each with whether `{stack}` made its name.

        `{org}` stays in a name where the organization is not known.
        """
        found: dict[str, bool] = {}
        for pattern, names in self._stacks:
            for name in names if pattern.matches(stack, organization) else ():
                filled = name.replace("{stack}", stack.partition("/")[2]).replace("{org}", organization or "{org}")
                found[filled] = "{stack}" in name and found.get(filled, True)
        return found
