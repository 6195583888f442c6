"""Findings about the check itself: crashes, unreadable sources, mistakes in the configuration, undecided checks."""

from __future__ import annotations

import os
import traceback
from collections import defaultdict

from ..config import EXEMPTIONS, EXTERNAL_RESOURCES, INTERNAL_ERROR, UNDECIDED, Config
from ..graph import Doubt, Resource, listed
from ..rules import Rule
from ..sources.gather import Problem
from .checks import Crash, Run
from .ledger import Ledger
from .result import Open, Site, printable


def report_crashes(run: Run, root: Resource, config: Config, ledger: Ledger) -> None:
    if not config.is_on(INTERNAL_ERROR):
        return
    wants_traceback = config.parameters(INTERNAL_ERROR)["traceback"]
    for crash in run.crashes:
        cause = f"The rule {crash.rule.name} failed on {crash.at or 'this stack'}: {_described(crash)}"
        fix = "correct that line" if crash.rule.is_users_own else "report it to the pack's maintainers"
        if wants_traceback:
            note = "\n".join(map(printable, "".join(traceback.format_exception(crash.error)).splitlines()))
        else:
            fix, note = f'{fix}. For the whole error, set "internal-error": {{"traceback": true}}', ""
        ledger.tell(INTERNAL_ERROR, crash.at or root, cause, "That one check was not made", fix, note)


def _described(crash: Crash) -> str:
    """The kind of error and its line: for a user's rule, the last line in their file. Its text could quote a secret."""
    frames = traceback.extract_tb(crash.error.__traceback__)
    own = [frame for frame in frames if crash.rule.is_users_own and frame.filename == crash.check.code.co_filename]
    if crash.rule.is_users_own and not own:  # such as a check that takes the wrong arguments, or forgets to yield
        file, line = crash.check.code.co_filename, crash.check.code.co_firstlineno
    else:
        file, line = (own or frames)[-1].filename, (own or frames)[-1].lineno or 0
    return f"{type(crash.error).__name__} at {os.path.basename(file)}:{line}"


def report_settings(problems: list[Problem], root: Resource, config: Config, ledger: Ledger) -> None:
    """These are told even where their policies are disabled: a setting that has no effect must not seem to."""
    for cause, fix, blocks in problems:
        ledger.tell(EXTERNAL_RESOURCES, root, cause, "Checks that need it were not made", fix, may_block=blocks)
    for mistake in (*config.problems, *config.notices):
        ledger.tell(EXEMPTIONS, root, f"In the configuration, {mistake}", "That setting is ignored", "correct it")


def report_unused_exemptions(root: Resource, config: Config, ledger: Ledger) -> None:
    for entry in ledger.unused_exemptions() if config.is_on(EXEMPTIONS) else ():
        ledger.tell(EXEMPTIONS, root, f"{entry} matches no finding", "It would hide a new fault unnoticed", "remove it")


def report_undecided(run: Run, config: Config, ledger: Ledger) -> list[Open]:
    """The undecided checks by cause. They are findings too where the `undecided` policy is on."""
    by_cause: dict[Doubt, list[tuple[Rule, Resource]]] = defaultdict(list)
    for doubt, rule, resource in run.doubts:
        if not ledger.excuse(rule, resource, None):
            by_cause[doubt].append((rule, resource))
    causes = []
    for doubt, checks in sorted(by_cause.items(), key=lambda item: item[0]):
        checks.sort(key=lambda check: (check[1].urn, check[0].name))
        sites = [(rule.name, Site.of(resource)) for rule, resource in checks]
        causes.append(Open(printable(doubt.reason), printable(doubt.remedy), sites))
        if config.is_on(UNDECIDED):
            counted = [check for check in checks if not ledger.excuse(UNDECIDED, check[1], "")] or checks
            rules = ", ".join(sorted({rule.name for rule, _ in counted}))
            effect = f"So {rules} could not be checked on {listed(dict.fromkeys(it for _, it in counted))}"
            ledger.tell(UNDECIDED, counted[0][1], doubt.reason, effect, doubt.remedy)
    return causes


def not_applicable(run: Run, config: Config) -> dict[str, str]:
    """The policies that judged nothing, each with the reason."""
    undecided = {rule for _, rule, _ in run.doubts} | {crash.rule for crash in run.crashes}
    reasons = {}
    for rule in config.catalog:
        if not config.is_on(rule):
            reasons[rule.name] = "It is off."
        elif rule.checks and rule not in run.decided:
            reasons[rule.name] = (
                "No check could be made." if rule in undecided else "The stack has nothing for it to judge."
            )
    return reasons
