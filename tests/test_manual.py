"""`eksguard rules`, `eksguard explain` and the rule reference."""

import re

import pytest

from policies import Level, Rule
from policies.cli.error_search import rules_for_error
from policies.cli.manual import explanation
from policies.config import Catalog
from policies.config.pack_policies import MARKERS
from policies.inputs import InputError
from policies.rules.topics import Topic, topic_of
from tools import rule_reference

from .catalog import CATALOG
from .test_command import eksguard

LISTED = [rule for rule in CATALOG if rule not in MARKERS]
QUOTA = Rule(
    "over-quota",
    Level.ADVISORY,
    """Too many gateways.

Why: A zone takes <count> of them.

Example:
    gateways(9)

Use instead:
    gateways(2)

Fix: Share one.

Unconfirmed: Whether deleted ones count.

Errors:
    QuotaLimitExceeded: Zone <zone> already holds 5 gateways of account 111122223333

References:
    https://example.test/quotas
""",
    parameters={"most": 5},
)
SPARE = Rule(
    "no-spare", Level.ADVISORY, "No spare.\nErrors:\n    QuotaLimitExceeded: vpc-0a1b has no spare addresses left"
)
WITH_OWN = Catalog([QUOTA, SPARE])


def test_every_rule_is_listed_once_and_no_marker():
    assert sorted(re.findall(r"^  (\S+)", eksguard("rules").stdout, re.M)) == sorted(rule.name for rule in LISTED)
    assert eksguard("explain", "all-marker").exit_code == 2


@pytest.mark.parametrize("columns", [60, 120])
def test_the_list_fits_the_terminal(columns):
    assert max(map(len, eksguard("rules", env={"COLUMNS": str(columns)}).stdout.splitlines())) <= columns


@pytest.mark.parametrize(
    ("name", "topic"),
    [
        ("route-target-type", Topic.NETWORK),
        ("cidr-service-range", Topic.CLUSTER),
        ("cluster-subnets", Topic.CLUSTER),
        ("node-egress", Topic.NODES),
        ("node-addon-order", Topic.ADD_ONS),
        ("tags-cluster-name", Topic.TAGS),
        ("over-quota", Topic.OWN),
    ],
)
def test_topics(name, topic):
    assert topic_of(WITH_OWN[name]) is topic


def test_explain_and_the_reference_show_every_section(monkeypatch):
    monkeypatch.setattr(rule_reference, "Catalog", lambda: WITH_OWN)
    [page] = (text for path, text in rule_reference.pages().items() if path.name == "own.md")
    for text in (explanation(WITH_OWN, "over-quota", 100), page):
        for words in ("gateways(9)", "gateways(2)", "Share one", "deleted ones", "Zone <zone>", "example.test/quotas"):
            assert words in text
        assert '{"over-quota": {"most": 5}}' in text
    assert "takes &lt;count> of" in page


def test_each_link_of_the_index_leads_to_its_rule():
    pages = rule_reference.pages()
    [index] = (path for path in pages if path.name == "rules.md")
    links = re.findall(r"\((rules/[\w-]+\.md)#([\w-]+)\)", pages[index])
    assert sorted(name for _, name in links) == sorted(rule.name for rule in LISTED)
    assert all(f"\n## {name}\n" in pages[index.parent / page] for page, name in links)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("QuotaLimitExceeded", ["no-spare", "over-quota"]),
        ("quotalimitexceeded", ["no-spare", "over-quota"]),
        ("no spare addresses", ["no-spare"]),
        (
            "error: creating: QuotaLimitExceeded: Zone eu-west-1b already holds 40 gateways of account 4444.",
            ["over-quota"],
        ),
        ("api error QuotaLimitExceeded: vpc-09f8e7d6c5b4a3210 has no spare\n  addresses left (400)", ["no-spare"]),
        ("api error QuotaLimitExceeded: Something that no rule quotes", ["no-spare", "over-quota"]),
        ("the zone has gateways", []),
        ("111122223333", []),
    ],
)
def test_an_error_finds_its_rules(text, names):
    assert [rule.name for rule in rules_for_error(text, [QUOTA, SPARE])] == names


def test_a_rule_that_lists_only_the_code_is_found_beside_one_that_lists_the_wording():
    bare = Rule("bare", Level.ADVISORY, "Bare.\nErrors:\n    QuotaLimitExceeded")
    line = "api error QuotaLimitExceeded: vpc-09f8 has no spare addresses left"
    assert list(rules_for_error(line, [QUOTA, SPARE, bare])) == [bare, SPARE]


def test_every_documented_error_finds_its_rule_inside_a_longer_line():
    for rule in WITH_OWN:
        for error in rule.documentation.errors:
            line = f"error: 1 error occurred: * creating resource (shop-1a2b3c): operation error, {error} (retries: 3)"
            assert rule in rules_for_error(line, WITH_OWN), error


def test_one_match_is_explained_and_several_are_listed():
    assert explanation(WITH_OWN, "no spare addresses", 80).endswith(explanation(WITH_OWN, "no-spare", 80))
    assert explanation(WITH_OWN, "[advisory]  no-spare  (aws:ec2/vpc:Vpc: main)", 80).count("No spare.") == 1
    assert explanation(WITH_OWN, "QuotaLimitExceeded", 80).startswith("The nearest errors are listed by 2 rules.")


def test_a_typo_gets_the_nearest_name():
    done = eksguard("explain", "fargate-subnet")
    assert (done.exit_code, 'Did you mean "fargate-subnets"?' in done.stderr) == (2, True)


def test_an_error_that_no_rule_lists_is_not_repeated():
    with pytest.raises(InputError, match=r"^no rule lists that error") as refusal:
        explanation(WITH_OWN, "token MARKER is too purple", 80)
    assert "MARKER" not in str(refusal.value)
