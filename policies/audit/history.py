"""Whether a fault is new: it is, if the model of the old state does not have it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..config import Config
from ..graph import Resource
from ..graph.values import ENCRYPTED
from ..model import Stack
from ..rules import Fault, Rule
from ..rules.fault import is_part_of
from .checks import Raised, Run
from .result import printable


def dated(faults: list[Raised], before: Stack, config: Config) -> Iterator[Raised]:
    """Each fault with `is_deployed` set, or left None where only an encrypted secret of the old state could tell."""
    subjects = {raised.subject: _earlier(raised.subject, before) for raised in faults}
    old = Run(before, config).rules(dict.fromkeys(it.rule for it in faults), set(filter(None, subjects.values())))
    # An old fault accounts for one new one, and only on its own subject: a second group on a broken template is new.
    unmatched: dict[tuple[Rule, Resource, Resource], list[Fault]] = defaultdict(list)
    for it in old.raised:
        unmatched[it.rule, it.subject, it.at].append(it.fault)
    sealed = {(rule, subject) for doubt, rule, subject in old.doubts if doubt.reason.endswith(ENCRYPTED.state)}
    for raised in faults:
        subject, at = subjects[raised.subject], _earlier(raised.at, before)
        if subject is None or at is None:
            yield raised._replace(is_deployed=False)
            continue
        is_deployed = _take(unmatched[raised.rule, subject, at], raised.fault)
        yield raised._replace(is_deployed=None if not is_deployed and (raised.rule, subject) in sealed else is_deployed)


def _take(old: list[Fault], fault: Fault) -> bool:
    """Removes the old fault that this one is. A mere suspicion in the old state does not account for a certain one."""
    for number, it in enumerate(old):
        if (it.certain or not fault.certain) and is_part_of(fault.id, it.id):
            del old[number]
            return True
    return False


def _earlier(resource: Resource, before: Stack) -> Resource | None:
    found = (before.graph.beside(resource, urn) for urn in (resource.urn, *resource.aliases))
    return next(filter(None, found), None)


def with_old_faults_tolerated(faults: list[Raised], before: Stack, config: Config) -> list[Raised]:
    """An old fault must not stop this change if `exemptions.deployed` says so, or if another stack caused it."""
    return [_tolerated(raised, config) for raised in dated(faults, before, config)]


def _tolerated(raised: Raised, config: Config) -> Raised:
    if raised.is_deployed is False or not (raised.fault.certain and config.blocks(raised.rule)):
        return raised
    culprit = raised.fault.places[0].target
    was = "is" if raised.is_deployed else "may be"
    if not culprit.is_own and not culprit.resource.is_stub:
        where = "outside Pulumi" if culprit.resource.is_observed else f"in stack {culprit.resource.stack_name}"
        note = f"This only warns: the fault {was} already deployed, and its cause lies {where}."
    elif config.exemptions.deployed:
        note = f"This only warns: the fault {was} already deployed."
    else:
        return raised
    return raised._replace(is_tolerated=True, note=printable(note))
