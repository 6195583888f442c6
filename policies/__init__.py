"""eksguard: stops broken AWS networks and EKS clusters at `pulumi preview`.

Write a rule with `Rule`, `violation` and `warning` against the classes in `eksguard.model`, and pass it to `serve`.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .bytecode import Bundle

if TYPE_CHECKING:
    from .rules import Faults, Level, Rule, violation, warning

__all__ = ["Faults", "Level", "Rule", "serve", "violation", "warning"]


def serve(rules: Iterable[Rule] = (), *, name: str = "eksguard") -> None:
    """Runs as a policy pack, with the built-in rules and these."""
    bundle = Bundle(__name__, __path__[0])
    sys.meta_path.insert(0, bundle)
    from .analyzer import run  # the command has no use for gRPC

    run(name, list(rules), bundle.save)


def __getattr__(name: str) -> object:
    """Importing the package loads no rule, so that `serve` can load them all from the bundle."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import rules

    return getattr(rules, name)
