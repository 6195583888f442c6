"""A case changes a sound stack, and states every finding that must follow, deployed and at a first preview."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import partial
from itertools import product
from typing import NamedTuple

from policies.testing import Shop
from policies.testing.change import Change

BLOCK, WARN, PASS = ("mandatory",), ("advisory",), ()
SAME = object()


class Case(NamedTuple):
    rule: str
    name: str
    build: Callable
    deployed: tuple
    first: tuple
    others: dict
    config: dict

    def program(self):
        shop = Shop()
        self.build(shop)
        return shop

    def expected(self, *, deployed):
        levels = {self.rule: self.deployed if deployed else self.first}
        for rule, expected in self.others.items():
            levels[rule] = expected[not deployed] if isinstance(expected, list) else expected
        return sorted((rule, level) for rule, found in levels.items() for level in found)


CASES = []
_WITHOUT_COVERAGE = {"coverage": "disabled"}
"""Many cases name outside resources by id. `tests/test_estates.py` covers what the pack says about that."""


def cases_of(rule, config=None):
    settings = _WITHOUT_COVERAGE | (config or {})

    def case(deployed, *, first=SAME, also=None, **variants):
        """`also` holds other rules' findings; a list gives them as [deployed, first]. Keywords list variants."""

        def register(build):
            for name, chosen in _variants(rule, build, variants):
                at_first = deployed if first is SAME else first
                CASES.append(Case(rule, name, partial(build, **chosen), deployed, at_first, also or {}, settings))
            return build

        return register

    return case


def _variants(rule, build, variants):
    for values in product(*variants.values()):
        numbers = (str(options.index(value)) for options, value in zip(variants.values(), values, strict=True))
        labels = (it if isinstance(it, str) and it.isalnum() else n for it, n in zip(values, numbers, strict=True))
        yield "-".join([rule, build.__name__, *labels]), dict(zip(variants, values, strict=True))


class ChangeCase(NamedTuple):
    """A sound stack is deployed, edited and previewed. It states every finding of the change rules."""

    rule: str
    name: str
    build: Callable
    in_pack: dict
    in_file: dict
    """What the command finds in `pulumi preview --json`, which shows more of the plan than a pack is sent."""

    def change(self):
        """The planned change, and the other stacks in view."""
        shop = Shop()
        shop.others = []
        steps = self.build(shop)
        next(steps)
        old = deepcopy(shop.states(deployed=True))
        with suppress(StopIteration):
            steps.send(dict(zip(shop.declared.values(), old, strict=True)))
        return Change(shop, old), shop.others

    def expected(self, *, in_file):
        levels = self.in_file if in_file else self.in_pack
        return sorted((rule, level) for rule, found in levels.items() for level in found)


CHANGE_CASES = []


def changes_of(rule):
    def case(expected, *, in_file=SAME, also=None, **variants):
        """The function sets the stack up, and `old = yield` deploys it. `old` gives each resource's state."""

        def register(build):
            in_pack = {rule: expected} | (also or {})
            for name, chosen in _variants(rule, build, variants):
                shown = in_pack if in_file is SAME else in_pack | {rule: in_file}
                CHANGE_CASES.append(ChangeCase(rule, name, partial(build, **chosen), in_pack, shown))
            return build

        return register

    return case
