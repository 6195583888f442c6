"""eksguard: stops broken AWS networks and EKS clusters at `pulumi preview`.

Write a rule with `Rule`, `violation` and `warning` against the classes in `eksguard.model`, and pass it to `serve`.
"""

from __future__ import annotations

from collections.abc import Iterable

from .rules import Edit, Faults, Level, Rule, violation, warning

__all__ = ["Edit", "Faults", "Level", "Rule", "serve", "violation", "warning"]


def serve(rules: Iterable[Rule] = (), *, name: str = "eksguard") -> None:
    """Runs as a policy pack, with the built-in rules and these."""
    from .analyzer import run  # the command has no use for gRPC

    run(name, list(rules))
