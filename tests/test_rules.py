"""Every case in `tests/cases`, at a first preview and deployed, or else as a change to a deployed stack."""

import ast
import re

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from policies.about import PACKAGE
from policies.testing.runner import check, preview, verdicts
from policies.testing.shop import Shop

from .cases import CASES
from .cases.case import CHANGE_CASES
from .cases.changes.previews import by_the_command, by_the_pack
from .catalog import CATALOG, RULES


class OneFilePerRule(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.mark.parametrize("deployed", [False, True], ids=["first", "deployed"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, deployed):
    states = case.program().states(deployed=deployed)
    found = preview(states, case.config)
    assert verdicts(found) == case.expected(deployed=deployed), "\n".join(it.message for it in found)
    by_command = check(states, case.config).findings
    assert sorted((it.rule, it.level.value, it.site.urn) for it in by_command) == sorted(it[:3] for it in found)
    identities = [it.identity for it in by_command]
    assert len(set(identities)) == len(identities), "give each fault a kind, a path or a detail of its own"


@pytest.mark.parametrize("case", CHANGE_CASES, ids=lambda case: case.name)
def test_change(case, tmp_path):
    found = by_the_pack(*case.change(), tmp_path)
    assert verdicts(found) == case.expected(in_file=False), "\n".join(it.message for it in found)
    found = by_the_command(*case.change(), tmp_path)
    assert sorted((it.rule, it.level.value) for it in found) == case.expected(in_file=True), [it.cause for it in found]
    assert len({it.identity for it in found}) == len(found), "give each fault a kind, a path or a detail of its own"


def described(finding):
    """Users put `fault` in their exemptions, so a change to one needs an upgrade step."""
    edits = ", ".join(
        f"{it.site.name} {it.path}".strip() + f"={it.value}" * (it.value is not None) for it in finding.remedies
    )
    return f"[{finding.level.value}] {finding.site.name}\n{finding.message}\n  fault: {finding.fault}\n  edits: {edits}"


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_messages(rule, snapshot, tmp_path):
    messages = {
        described(it)
        for case in CASES
        if case.rule == rule.name and (case.deployed or case.first)
        for deployed in (False, True)
        for it in check(case.program().states(deployed=deployed), case.config).findings
        if it.rule == rule.name
    }
    changes = [case for case in CHANGE_CASES if case.rule == rule.name]
    found = [it for case in changes for it in by_the_command(*case.change(), tmp_path) if it.rule == rule.name]
    messages |= set(map(described, found))
    assert "\n\n".join(sorted(messages)) + "\n" == snapshot.use_extension(OneFilePerRule)


@pytest.mark.parametrize("rule", [it for it in RULES if it.area == "changes"], ids=lambda rule: rule.name)
def test_change_rule_fails_and_passes(rule):
    assert {bool(case.in_pack[rule.name]) for case in CHANGE_CASES if case.rule == rule.name} == {True, False}


@pytest.mark.parametrize("rule", [it for it in RULES if it.area != "changes"], ids=lambda rule: rule.name)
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
    text = rule.documentation
    assert all((text.summary, text.why, text.example, text.fix))
    if rule.checks:
        assert text.corrected not in ("", text.example)
        assert text.references and all(line.startswith("https://") for line in text.references)


def test_rules_do_not_reach_into_the_model():
    inner = re.compile(r"\.(props|inputs|outputs|unsure|is_complete|graph)\b")
    sources = {path.name: path.read_text().split('"""', 2)[-1] for path in (PACKAGE / "rules").glob("*/*.py")}
    assert len(sources) > len(RULES)
    assert [name for name, code in sources.items() if inner.search(code)] == []


def test_each_public_class_of_the_model_says_what_it_is():
    trees = (ast.parse(path.read_text()) for path in (PACKAGE / "model").rglob("*.py"))
    classes = [it for tree in trees for it in tree.body if isinstance(it, ast.ClassDef) and it.name[0] != "_"]
    assert [it.name for it in classes if not ast.get_docstring(it)] == []
