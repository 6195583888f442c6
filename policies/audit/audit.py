"""From resources and a configuration to results."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from ..config import EXEMPTIONS, EXTERNAL_RESOURCES, INTERNAL_ERROR, UNDECIDED, Config
from ..graph import Doubt, Resource, listed
from ..model import Stack
from ..rules import Check, Level, Rule
from ..sources.gather import Problem, gather
from .checks import Run
from .ledger import Ledger
from .result import Finding, Open, Result, Site, printable

if TYPE_CHECKING:
    from ..sources.places import Places

_ROOT_TYPE = "pulumi:pulumi:Stack"
LocalChecks = list[tuple[Rule, list[Check]]]


def audit(
    stacks: Mapping[str, list[Resource]],
    config: Config,
    locate: Callable[[], Places],
    *,
    only: Collection[str] | None = None,
    finish: Callable[[Stack, Result], Result] = lambda model, result: result,
) -> dict[str, Result]:
    """Checks each stack, or `only` some, in view of the others. `stacks` holds resources by their origin."""
    model, problems = gather(stacks if config.active else {}, config.external, locate)
    results = {}
    for origin, own in stacks.items():
        if only is None or origin in only:
            model.focus = origin
            # A stack that is being destroyed is empty, and nothing may stand in its way.
            results[origin] = finish(
                model, _judge(model, own, config, problems[origin]) if own and config.active else _nothing(own)
            )
    return results


def local_types(config: Config) -> dict[str, LocalChecks]:
    """For each type, the checks that can run on a resource alone."""
    by_type: dict[str, dict[Rule, list[Check]]] = defaultdict(lambda: defaultdict(list))
    for rule in config.active:
        for check in rule.checks:
            for token in check.subject.TYPES if check.is_local else ():
                by_type[token][rule].append(check)
    return {token: list(checks.items()) for token, checks in by_type.items()}


def audit_alone(resource: Resource, checks: LocalChecks, config: Config) -> list[Finding]:
    """The faults that one resource's inputs prove. Warnings, doubts and crashes wait for the whole stack."""
    run = Run(Stack([resource]))
    for rule, own in checks:
        run.rule(rule, own)
    if not run.raised:
        return []
    ledger = Ledger(config, resource.stack_name)
    uncertain = {raised.key for raised in run.raised if not raised.fault.certain}
    for rule, at, fault, key in run.raised:
        if key not in uncertain:
            ledger.add(rule, at, fault.cause, fault.effect, fault.fix, key=key)
    return ledger.findings


def _nothing(own: list[Resource]) -> Result:
    return Result(own[0].stack_name if own else "", len(own), [], [], [], 0)


def _judge(model: Stack, own: list[Resource], config: Config, problems: list[Problem]) -> Result:
    root = min(own, key=lambda resource: (resource.type != _ROOT_TYPE, resource.urn))
    run, ledger = Run(model), Ledger(config, root.stack_name)
    for rule in config.active:
        run.rule(rule, rule.checks)
    for rule, at, fault, key in run.raised:
        ledger.add(rule, at, fault.cause, fault.effect, fault.fix, certain=fault.certain, key=key)
    for rule, resource, what in run.crashes if config.level(INTERNAL_ERROR) is not Level.DISABLED else ():
        cause = f"The rule {rule.name} failed on {resource or 'this stack'}: {what}"
        ledger.add(
            INTERNAL_ERROR,
            resource or root,
            cause,
            "That one check was not made",
            "report it to the pack's maintainers",
        )
    # These two are told even where their policies are disabled: a setting that has no effect must not seem to.
    for problem in problems:
        ledger.add(EXTERNAL_RESOURCES, root, problem.cause, "Checks that need it were not made", problem.fix)
    for mistake in config.problems:
        ledger.add(EXEMPTIONS, root, f"In the configuration, {mistake}", "That setting is ignored", "correct it")
    undecided = _undecided(run, ledger, config)
    for entry in ledger.unused_exemptions() if config.level(EXEMPTIONS) is not Level.DISABLED else ():
        ledger.add(EXEMPTIONS, root, f"{entry} matches no finding", "It would hide a new fault unnoticed", "remove it")
    return Result(root.stack_name, len(own), ledger.findings, ledger.exempt, undecided, run.passed)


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
            ledger.add(
                UNDECIDED,
                counted[0][1],
                doubt.reason,
                f"So {', '.join(rules)} could not be checked on {listed(resources)}",
                doubt.remedy,
            )
    return causes
