"""A block must also hold where the model has seen a sign that something is out of view."""

from __future__ import annotations

from collections.abc import Collection

from ..config import Config
from ..graph import Resource
from .checks import Raised, Run
from .result import sentence


def confirmed(run: Run, config: Config, not_reached: Collection[Resource] = ()) -> list[Raised]:
    """The run's faults. One that a cautious model does not find too becomes a warning, and says why."""
    certain = [raised for raised in run.raised if raised.fault.certain and config.blocks(raised.rule)]
    if not certain or not (run.stack.caveats or not_reached):
        return run.raised
    left_out = set(not_reached)
    model = run.stack.cautious(resource for resource in run.stack.graph.resources if resource not in left_out)
    again = Run(model, config).rules(dict.fromkeys(it.rule for it in certain), {it.subject for it in certain})
    holding = {(raised.subject, raised.identity) for raised in again.raised if raised.fault.certain}
    reasons = {(rule, subject): doubt.reason for doubt, rule, subject in again.doubts}

    def judged(raised: Raised) -> Raised:
        if not (raised.fault.certain and config.blocks(raised.rule)) or (raised.subject, raised.identity) in holding:
            return raised
        reason = reasons.get((raised.rule, raised.subject))
        if reason not in model.caveats:
            reason = next(iter(model.caveats), "it rests on a resource that this update may still change")
        return raised.as_warning(sentence(f"This only warns, because {reason}"))

    return [judged(raised) for raised in run.raised]
