"""Finds an organisation's own rules in a Python file, for the pack that `eksguard init` writes and for `--rules`."""

from __future__ import annotations

import sys
from collections import UserDict
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .rule import Rule

if TYPE_CHECKING:
    from pulumi_policy import ResourceValidationPolicy, StackValidationPolicy

    OwnPolicy = Rule | ResourceValidationPolicy | StackValidationPolicy


class _Variables(UserDict[str, Any]):
    """A module's variables. It remembers every value, so that `rule = Rule(...)` can be written twice."""

    def __init__(self, module: ModuleType) -> None:
        self.data = vars(module)
        self.assigned: list[object] = []

    def __setitem__(self, name: str, value: object) -> None:
        self.data[name] = value
        self.assigned.append(value)


def load_rules(file: str | Path) -> list[OwnPolicy]:
    """Runs the file, and returns each `Rule` and each stock Pulumi policy that it defines or imports by name.

    They may also be in a list, a tuple, a set or a dict. The file can import the modules that lie beside it.
    """
    path = Path(file).absolute()
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module = sys.modules["own_rules"] = ModuleType("own_rules")
    module.__file__ = str(path)
    variables = _Variables(module)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module), variables)

    # A file with a stock policy has imported the SDK already, and the others need not wait for it.
    sdk = sys.modules.get("pulumi_policy")
    kinds = (Rule, sdk.ResourceValidationPolicy, sdk.StackValidationPolicy) if sdk else (Rule,)
    found: Iterator[Any] = (value for value in _flattened(variables.assigned, set()) if isinstance(value, kinds))
    return list(dict.fromkeys(found))


def _flattened(values: Iterable[object], seen: set[int]) -> Iterator[object]:
    for value in values:
        if not isinstance(value, list | tuple | set | frozenset | dict):
            yield value
        elif id(value) not in seen:
            seen.add(id(value))
            yield from _flattened(value.values() if isinstance(value, dict) else value, seen)
