"""One fault gives one finding: a symptom is dropped where the rule for its cause has reported it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

from ..config import Config
from ..graph import Resource
from .caveats import confirmed
from .checks import Raised, Run


def explanations(faults: list[Raised], config: Config) -> dict[int, Raised]:
    """For the place in `faults` of each symptom, the fault that explains it."""
    by_place: dict[tuple[str, Resource], list[Raised]] = defaultdict(list)
    for raised in faults:
        by_place[raised.rule.name, raised.fault.at.resource].append(raised)

    def blocks(raised: Raised) -> bool:
        return raised.fault.certain and config.blocks(raised.rule)

    found = {}
    for number, symptom in enumerate(faults):
        causes = (
            cause
            for name in symptom.rule.explained_by
            for edit in symptom.fault.places
            for cause in by_place.get((name, edit.target.resource), ())
        )
        # A mere warning must not take the place of a block.
        if cause := next((it for it in causes if it.fault.certain or not blocks(symptom)), None):
            found[number] = cause
    return found


def without_symptoms(faults: list[Raised], config: Config) -> list[Raised]:
    explained = explanations(faults, config)
    return [raised for number, raised in enumerate(faults) if number not in explained]


def causes_in_place_of_symptoms(run: Run, config: Config, not_reached: Collection[Resource]) -> list[Raised]:
    """For a run on one resource. A fault lands where a preview puts it, so the same exemptions and exceptions apply."""
    symptoms = len(run.raised)
    names = {name for raised in run.raised for name in raised.rule.explained_by}
    places = {edit.target.resource for raised in run.raised for edit in raised.fault.places}
    run.rules((rule for rule in config.active if rule.name in names), places - {it.subject for it in run.raised})
    faults = confirmed(run, config, not_reached)
    explained = explanations(faults, config)
    return [explained.get(number, raised) for number, raised in enumerate(faults[:symptoms])]
