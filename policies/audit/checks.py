"""Runs each check on each subject, so that neither a doubt nor a bug in one hides another."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from ..graph import Doubt, Resource, Undecided
from ..model import Entity, Stack
from ..rules import Check, Fault, Rule


class Raised(NamedTuple):
    rule: Rule
    at: Resource
    fault: Fault
    key: tuple[object, ...]


class Crash(NamedTuple):
    rule: Rule
    at: Resource | None
    what: str


class Run:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.raised: list[Raised] = []
        self.crashes: list[Crash] = []
        self.doubts: dict[tuple[Doubt, Rule, Resource], None] = {}
        self.passed = 0

    def rule(self, rule: Rule, checks: Iterable[Check]) -> None:
        examined: set[Resource] = set()
        failed: set[Resource] = set()
        for check in checks:
            try:
                subjects = self.stack.own(check.subject)
            except Exception as error:
                self.crashes.append(Crash(rule, None, _describe(error)))
                continue
            selects, run = check.subject.selects, check.run
            for subject in subjects:
                try:
                    if selects(subject):
                        examined.add(subject.resource)
                        for fault in run(subject):
                            failed.add(subject.resource)
                            self._record(rule, check, subject, fault)
                except Undecided as undecided:
                    failed.add(subject.resource)
                    self.doubts[undecided.doubt, rule, subject.resource] = None
                except Exception as error:
                    failed.add(subject.resource)
                    self.crashes.append(Crash(rule, subject.resource, _describe(error)))
        self.passed += len(examined - failed)

    def _record(self, rule: Rule, check: Check, subject: Entity, fault: Fault) -> None:
        if fault.certain and not check.subject.is_sure_of(subject):
            fault = fault._replace(certain=False)
        at = fault.at.resource if fault.at.is_own else subject.resource
        self.raised.append(
            Raised(rule, at, fault, (rule.name, rule.checks.index(check), subject.resource.urn, subject.slot))
        )


def _describe(error: Exception) -> str:
    """The kind of error and its line. Its text could quote a secret."""
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" at {os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}" if trace else ""
    return type(error).__name__ + place
