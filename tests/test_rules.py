"""Every case in `tests/cases`, at a first preview and deployed."""

import pytest

from tools.shop import Shop

from .cases import CASES
from .harness import CATALOG, check, preview, verdicts

RULES = [rule for rule in CATALOG if rule.checks]


@pytest.mark.parametrize("deployed", [False, True], ids=["first", "deployed"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, deployed):
    states = case.program().states(deployed=deployed)
    found = preview(states, case.config)
    assert verdicts(found) == case.expected(deployed=deployed), "\n".join(it.message for it in found)
    by_command = check(states, case.config).findings
    assert sorted((it.rule, it.level.value, it.site.urn) for it in by_command) == sorted(it[:3] for it in found)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_messages(rule, snapshot):
    messages = {
        f"[{it.level}] {it.name}\n{it.message}"
        for case in CASES
        if case.rule == rule.name and (case.deployed or case.first)
        for deployed in (False, True)
        for it in preview(case.program().states(deployed=deployed), case.config)
        if it.rule == rule.name
    }
    assert "\n\n".join(sorted(messages)) == snapshot


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_rule_fails_and_passes_in_both_phases(rule):
    cases = [case for case in CASES if case.rule == rule.name]
    assert {bool(case.first) for case in cases} == {bool(case.deployed) for case in cases} == {True, False}


def test_resources_that_target_leaves_uncreated_prove_nothing():
    shop = Shop()
    shop.managed()
    states = shop.states(deployed=False)
    for state in states:
        if state["type"].endswith((":Route", ":RouteTableAssociation")):
            state["inputs"] = state["outputs"] = {}
    assert (preview(states), check(states).findings) == ([], [])


@pytest.mark.parametrize("rule", list(CATALOG), ids=lambda rule: rule.name)
def test_rule_is_documented(rule):
    assert all(rule.documentation)
