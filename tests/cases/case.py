"""A case changes a sound stack, and states every finding that must follow, deployed and at a first preview."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

from policies.testing import Shop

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
        overlapping = {rule: it for (prefix, rule), it in OVERLAPS.items() if self.name.startswith(prefix)}
        for rule, expected in (self.others | overlapping).items():
            levels[rule] = expected[not deployed] if isinstance(expected, list) else expected
        return sorted((rule, level) for rule, found in levels.items() for level in found)


CASES = []
OVERLAPS = {}


def expect_also(case_prefix, rule, expected):
    """Adds to `also` of the cases whose names start with the prefix."""
    OVERLAPS[case_prefix, rule] = expected


def cases_of(rule, config=None):
    def case(deployed, *, first=SAME, also=None, **variants):
        """`also` holds other rules' findings; a list gives them as [deployed, first]. Keywords list variants."""

        def register(build):
            for values in product(*variants.values()):
                chosen = dict(zip(variants, values, strict=True))
                numbers = (str(options.index(value)) for options, value in zip(variants.values(), values, strict=True))
                labels = (
                    it if isinstance(it, str) and it.isalnum() else n for it, n in zip(values, numbers, strict=True)
                )
                name = "-".join([rule, build.__name__, *labels])
                at_first = deployed if first is SAME else first
                CASES.append(Case(rule, name, partial(build, **chosen), deployed, at_first, also or {}, config or {}))
            return build

        return register

    return case
