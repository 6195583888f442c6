"""The CrossGuard plug-in: engine calls in, diagnostics out."""

from __future__ import annotations

from functools import cache

from pulumi_policy import Policy

from ..config import Catalog
from ..rules import Rule
from ..sources.own_state import Operation
from ..sources.places import Places
from . import sdk
from .pack import methods


def run(name: str, extra: list[Rule | Policy]) -> None:
    def load() -> dict[str, sdk.Method]:
        rules, stock = rules_and_policies(extra)
        locate = cache(Places.of_engine)
        return methods(name, Catalog(rules), stock, Operation.of_engine(locate), locate)

    sdk.serve(load)


def rules_and_policies(given: list[Rule | Policy]) -> tuple[list[Rule], list[Policy]]:
    for item in given:
        if not isinstance(item, Rule | Policy):
            kinds = "Rule, ResourceValidationPolicy and StackValidationPolicy"
            raise TypeError(f"serve takes {kinds} objects, and was given a {type(item).__name__}.")
    return [it for it in given if isinstance(it, Rule)], [it for it in given if isinstance(it, Policy)]
