"""From a stack and a configuration to a result."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from ..config import COVERAGE, Config
from ..graph import Resource
from ..model import Stack
from ..rules import Check, Rule
from ..sources.gather import Request, Sources, Surroundings
from . import notices
from .caveats import confirmed
from .checks import Raised, Run
from .coverage import report_coverage
from .dependents import breaks_elsewhere
from .history import with_old_faults_tolerated
from .ledger import Ledger
from .result import Finding, Result
from .root_causes import causes_in_place_of_symptoms, without_symptoms
from .subject import OldState, Subject, no_old_state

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
        idle = dict.fromkeys((rule.name for rule in config.catalog), "It was not run.")
        return finish(Stack([]), Result(own[0].stack_name if own else "", len(own), [], [], [], 0, not_applicable=idle))
    request = Request(own, subject.organization, subject.deployed_resources, wants_dependents=subject.is_preview)
    around = sources.around(request, config.external)
    context = around.resources
    old = subject.old_state() if subject.is_preview else None
    before = Stack([*old, *context], subject.origin) if isinstance(old, list) else old
    model = Stack([*own, *context], subject.origin, before=before, is_deploying=subject.about_to_deploy is not None)
    return finish(model, _judge(model, subject, around, config))


def _judge(model: Stack, subject: Subject, around: Surroundings, config: Config) -> Result:
    own = subject.resources
    root = min(own, key=lambda resource: (resource.type != _ROOT_TYPE, resource.urn))
    run, ledger = Run(model, config), Ledger(config, root.stack_name, subject.organization, model)
    if subject.about_to_deploy:
        run.rules(config.active, {subject.about_to_deploy})
        faults = causes_in_place_of_symptoms(run, config, subject.not_reached)
    else:
        faults = without_symptoms(confirmed(run.rules(config.active), config), config)
    for raised in _in_view_of_the_change(faults, model, subject, around, config):
        ledger.add(raised)
    if subject.about_to_deploy:
        return Result(root.stack_name, len(own), ledger.findings, ledger.exempt, [], run.passed)
    if config.is_on(COVERAGE):
        report_coverage(model, subject.old_state() if subject.is_preview else None, around, config, ledger)
    notices.report_crashes(run, root, config, ledger)
    notices.report_settings(around.problems, root, config, ledger)
    undecided = notices.report_undecided(run, config, ledger)
    notices.report_unused_exemptions(root, config, ledger)
    result = Result(root.stack_name, len(own), ledger.findings, ledger.exempt, undecided, run.passed)
    return result._replace(not_applicable=notices.not_applicable(run, config), seen=tuple(around.stacks))


def _in_view_of_the_change(
    faults: list[Raised], model: Stack, subject: Subject, around: Surroundings, config: Config
) -> list[Raised]:
    """The faults, marked as new or already deployed, and those that the change causes in other stacks."""
    looks_elsewhere = subject.is_preview and bool(around.listed)
    if not (faults or looks_elsewhere) or not isinstance(old := subject.old_state(), list):
        return faults
    if faults:
        before = model.before or Stack([*old, *around.resources], subject.origin)
        faults = with_old_faults_tolerated(faults, before, config)
    if looks_elsewhere and old:
        # A clash, such as two stacks' routes for one destination, is found from both sides.
        found_here = {it.rule for it in faults if it.fault.certain and it.is_deployed is False}
        faults += (it for it in breaks_elsewhere(model, subject, old, around, config) if it.rule not in found_here)
    return faults


def local_types(config: Config) -> dict[str, LocalChecks]:
    """For each type, the checks that can run on a resource alone."""
    by_type: dict[str, dict[Rule, list[Check]]] = defaultdict(lambda: defaultdict(list))
    for rule in config.active:
        for check in rule.checks:
            for token in check.subject.TYPES if check.is_local else ():
                by_type[token][rule].append(check)
    return {token: list(checks.items()) for token, checks in by_type.items()}


def audit_alone(
    resource: Resource, checks: LocalChecks, config: Config, old_state: OldState = no_old_state, organization: str = ""
) -> list[Finding]:
    """The faults that one resource's inputs prove. Warnings, doubts and crashes wait for the whole stack."""
    model = Stack([resource])
    run = Run(model, config)
    for rule, own in checks:
        run.rule(rule, own)
    if not run.raised:
        return []
    ledger = Ledger(config, resource.stack_name, organization)
    faults = [it for it in confirmed(run, config) if it.fault.certain]
    faults = [it for it in faults if not ledger.may_excuse_by_component(it.rule, resource)]
    if faults and config.exemptions.deployed and isinstance(old := old_state(), list):
        urns = {resource.urn, *resource.aliases}
        faults = with_old_faults_tolerated(faults, Stack(it for it in old if it.urn in urns), config)
    for raised in faults:
        ledger.add(raised)
    return ledger.findings
