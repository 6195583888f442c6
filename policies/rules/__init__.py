"""The rules, one to a file. A module in one of the areas that defines `rule` is found by itself."""

from __future__ import annotations

import os
from importlib import import_module

from .fault import Edit, Fault, Faults, violation, warning
from .rule import Check, Level, Move, Rule

__all__ = ["Check", "Edit", "Fault", "Faults", "Level", "Move", "Rule", "built_in_rules", "violation", "warning"]

AREAS = ("routing", "addressing", "capacity", "discovery", "userdata", "nodes", "changes")


def built_in_rules() -> list[Rule]:
    rules = []
    for area in AREAS:
        for file_name in sorted(os.listdir(os.path.join(__path__[0], area))):
            if file_name.endswith(".py") and not file_name.startswith(("_", ".")):
                rule: Rule = import_module(f".{area}.{file_name[:-3]}", __name__).rule
                rule.area = area
                rules.append(rule)
    return rules
