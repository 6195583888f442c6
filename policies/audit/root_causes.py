"""One fault gives one finding: a symptom is dropped where the rule for its cause has reported it."""

from __future__ import annotations

from collections import defaultdict

from ..config import Config
from ..graph import Resource
from .checks import Raised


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
