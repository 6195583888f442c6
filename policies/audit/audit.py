"""From resources and a configuration to results."""

from __future__ import annotations

import os
import traceback
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..config import EXEMPTIONS, EXTERNAL_RESOURCES, INTERNAL_ERROR, UNDECIDED, Config
from ..graph import Doubt, Resource, listed
from ..model import Stack
from ..rules import Check, Level, Rule
from ..sources.gather import Problem, Sources
from .caveats import confirmed
from .checks import Run
from .ledger import Ledger
from .result import Finding, Open, Result, Site, printable
from .root_causes import without_symptoms
from .subject import OldState, Subject, no_old_state

if TYPE_CHECKING:
    pass

_ROOT_TYPE = "pulumi:pulumi:Stack"
LocalChecks = list[tuple[Rule, list[Check]]]


def audit(
    subject: Subject,
    config: Config,
    sources: Sources,
    finish: Callable[[Stack, Result], Result] = lambda model, result: result,
) -> Result:
    """Judges one stack, in view of what its sources supply. `finish` can add to the result from the model."""
    own = subject.resources
    # A stack that is being destroyed is empty, and nothing may stand in its way.
    if not (own and config.active):
        return finish(Stack([]), _nothing(own))
    around, problems = sources.around(own, config.external)
    old = subject.old_state() if subject.is_preview else None
    before = Stack([*old, *around], subject.origin) if isinstance(old, list) else old
    model = Stack([*own, *around], subject.origin, before=before, is_deploying=subject.about_to_deploy is not None)
    return finish(model, _judge(model, subject, config, problems))


def local_types(config: Config) -> dict[str, LocalChecks]:
    """For each type, the checks that can run on a resource alone."""
    by_type: dict[str, dict[Rule, list[Check]]] = defaultdict(lambda: defaultdict(list))
    for rule in config.active:
        for check in rule.checks:
            for token in check.subject.TYPES if check.is_local else ():
                by_type[token][rule].append(check)
    return {token: list(checks.items()) for token, checks in by_type.items()}


def audit_alone(
    resource: Resource, checks: LocalChecks, config: Config, old_state: OldState = no_old_state
) -> list[Finding]:
    """The faults that one resource's inputs prove. Warnings, doubts and crashes wait for the whole stack."""
    run = Run(Stack([resource]), config)
    for rule, own in checks:
        run.rule(rule, own)
    if not run.raised:
        return []
    ledger = Ledger(config, resource.stack_name)
    for raised in run.raised:
        if raised.fault.certain:
            ledger.add(raised)
    return ledger.findings


def _nothing(own: list[Resource]) -> Result:
    return Result(own[0].stack_name if own else "", len(own), [], [], [], 0)


def _judge(model: Stack, subject: Subject, config: Config, problems: list[Problem]) -> Result:
    own = subject.resources
    root = min(own, key=lambda resource: (resource.type != _ROOT_TYPE, resource.urn))
    run = Run(model, config).rules(config.active, {subject.about_to_deploy} if subject.about_to_deploy else None)
    ledger = Ledger(config, root.stack_name)
    for raised in without_symptoms(confirmed(run, config, subject.not_reached), config):
        ledger.add(raised)
    if subject.about_to_deploy:
        return Result(root.stack_name, len(own), ledger.findings, ledger.exempt, [], run.passed)
    for rule, _, resource, error in run.crashes if config.level(INTERNAL_ERROR) is not Level.DISABLED else ():
        cause = f"The rule {rule.name} failed on {resource or 'this stack'}: {_describe(error)}"
        ledger.tell(
            INTERNAL_ERROR,
            resource or root,
            cause,
            "That one check was not made",
            "report it to the pack's maintainers",
        )
    # These two are told even where their policies are disabled: a setting that has no effect must not seem to.
    for problem in problems:
        ledger.tell(EXTERNAL_RESOURCES, root, problem.cause, "Checks that need it were not made", problem.fix)
    for mistake in config.problems:
        ledger.tell(EXEMPTIONS, root, f"In the configuration, {mistake}", "That setting is ignored", "correct it")
    idle = {rule.name: "Nothing to judge." for rule in config.catalog if rule.checks and rule not in run.decided}
    undecided = _undecided(run, ledger, config)
    for entry in ledger.unused_exemptions() if config.level(EXEMPTIONS) is not Level.DISABLED else ():
        ledger.tell(EXEMPTIONS, root, f"{entry} matches no finding", "It would hide a new fault unnoticed", "remove it")
    return Result(root.stack_name, len(own), ledger.findings, ledger.exempt, undecided, run.passed, not_applicable=idle)


def _undecided(run: Run, ledger: Ledger, config: Config) -> list[Open]:
    by_cause: dict[Doubt, list[tuple[Rule, Resource]]] = defaultdict(list)
    for doubt, rule, resource in run.doubts:
        if not ledger.excuse(rule, resource):
            by_cause[doubt].append((rule, resource))
    causes = []
    for doubt, checks in sorted(by_cause.items(), key=lambda item: item[0]):
        checks.sort(key=lambda check: (check[1].urn, check[0].name))
        causes.append(
            Open(printable(doubt.reason), doubt.remedy, [(rule.name, Site.of(resource)) for rule, resource in checks])
        )
        if config.level(UNDECIDED) is not Level.DISABLED:
            counted = [check for check in checks if not ledger.excuse(UNDECIDED, check[1])] or checks
            rules, resources = (
                sorted({rule.name for rule, _ in counted}),
                dict.fromkeys(resource for _, resource in counted),
            )
            ledger.tell(
                UNDECIDED,
                counted[0][1],
                doubt.reason,
                f"So {', '.join(rules)} could not be checked on {listed(resources)}",
                doubt.remedy,
            )
    return causes


def _describe(error: Exception) -> str:
    """The kind of error and its line. Its text could quote a secret."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {os.path.basename(frame.filename)}:{frame.lineno}"
