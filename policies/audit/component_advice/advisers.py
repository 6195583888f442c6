"""The advisers of each rule. They are asked in the order of their file, and the first answer is used."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ...model import or_else
from ...rules import Fault
from ...rules.fault import Edit


class Advice(NamedTuple):
    fix: str
    edits: list[Edit]


Adviser = Callable[[Fault], Advice | None]
_ADVISERS: dict[str, list[Adviser]] = {}


def special_advice(rule_name: str, fault: Fault) -> Advice | None:
    """None where the rule's own advice serves, once it names the argument."""
    answers = (or_else(lambda: adviser(fault), None) for adviser in _ADVISERS.get(rule_name, ()))  # noqa: B023
    return next(filter(None, answers), None)


def advises(*rule_names: str) -> Callable[[Adviser], Adviser]:
    def register(adviser: Adviser) -> Adviser:
        for name in rule_names:
            _ADVISERS.setdefault(name, []).append(adviser)
        return adviser

    return register
