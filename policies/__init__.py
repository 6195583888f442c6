"""eksguard: stops broken AWS networks and EKS clusters at `pulumi preview`.

Write a rule with `Rule`, `violation` and `warning` against the classes in `eksguard.model`, and pass it to `serve`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .rules import Edit, Faults, Level, Rule, violation, warning

if TYPE_CHECKING:
    from pulumi_policy import Policy

__all__ = ["Edit", "Faults", "Level", "Rule", "serve", "violation", "warning"]


def serve(rules: Iterable[Rule | Policy] = (), *, name: str = "eksguard") -> None:
    """Runs as a policy pack, with the built-in rules and these.

    Beside rules, it takes `ResourceValidationPolicy` and `StackValidationPolicy` objects from `pulumi_policy`, and runs
    them as `PolicyPack` would. One that states no enforcement level is advisory.
    """
    from .analyzer import run  # the command has no use for gRPC

    run(name, list(rules))
