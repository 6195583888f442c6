"""Runs each check on each subject, so that neither a doubt nor a bug in one hides another."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..config import Config
from ..graph import Doubt, Resource, Undecided
from ..model import Entity, Stack
from ..rules import Check, Fault, Rule


class Raised(NamedTuple):
    """A fault, with the rule and the check's subject that gave it."""

    rule: Rule
    subject: Resource
    at: Resource
    """Where it is reported: always a resource of the stack being judged."""
    fault: Fault
    note: str = ""
    is_deployed: bool | None = None
    is_tolerated: bool = False
    """It is certain, and still must not stop this change."""
    is_worded: bool = False
    """Its message is final, and is not to be put in a component's terms."""

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.rule.name, self.at.urn, self.fault.id

    def as_warning(self, note: str) -> Raised:
        return self._replace(fault=self.fault._replace(certain=False), note=note)


class Crash(NamedTuple):
    rule: Rule
    check: Check
    at: Resource | None
    error: Exception


class Run:
    """What some rules found on one model."""

    def __init__(self, stack: Stack, config: Config) -> None:
        self.stack, self._config = stack, config
        self.raised: list[Raised] = []
        self.crashes: list[Crash] = []
        self.doubts: dict[tuple[Doubt, Rule, Resource], None] = {}
        self.passed = 0
        self.decided: set[Rule] = set()
        """The rules that reached a verdict on at least one resource."""

    def rules(self, rules: Iterable[Rule], only: Collection[Resource] | None = None) -> Run:
        for rule in rules:
            self.rule(rule, rule.checks, only)
        return self

    def rule(self, rule: Rule, checks: Iterable[Check], only: Collection[Resource] | None = None) -> None:
        """Runs the checks on every subject in the stack, or on `only` these resources."""
        examined: set[Resource] = set()
        failed: set[Resource] = set()
        already_raised = len(self.raised)
        for check in checks:
            try:
                subjects = self.stack.own(check.subject)
            except MemoryError:
                raise
            except Exception as error:
                self.crashes.append(Crash(rule, check, None, error))
                continue
            if only is not None:
                subjects = [subject for subject in subjects if subject.resource in only]
            if not subjects:
                continue
            selects, run = check.subject.selects, check.bound_to(self._config.parameters(rule))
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
                except MemoryError:
                    raise
                except Exception as error:
                    failed.add(subject.resource)
                    self.crashes.append(Crash(rule, check, subject.resource, error))
        passed = len(examined - failed)
        self.passed += passed
        if passed or len(self.raised) > already_raised:
            self.decided.add(rule)

    def _record(self, rule: Rule, check: Check, subject: Entity, fault: Fault) -> None:
        certain = fault.certain and check.subject.is_sure_of(subject)
        fault = fault._replace(certain=certain, kind=fault.kind or check.kind)
        at = fault.at.resource if fault.at.is_own else subject.resource
        self.raised.append(Raised(rule, subject.resource, at, fault))
