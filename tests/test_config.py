"""Levels, exemptions and remediation."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from google.protobuf.json_format import MessageToDict

from policies.analyzer.sdk import messages
from policies.config import Config
from policies.inputs import InputError
from policies.model import Subnet
from policies.rules import Edit, Level, Rule, violation
from policies.testing.engine import configure, requests_for
from policies.testing.program import Secret, computed
from policies.testing.runner import check, connect, deployed, first_preview, preview, verdicts
from policies.testing.shop import Network, Shop

from .catalog import CATALOG, RULES

BLOCKED = [("route-target-type", "mandatory")]
TABLE = "urn:pulumi:dev::shop::aws:ec2/routeTable:RouteTable::private"


@pytest.fixture
def shop():
    shop = Shop()
    shop.remove(shop.private_route)
    shop.private_table.set(routes=[{"cidrBlock": "0.0.0.0/0", "gatewayId": shop.nat.id}])
    return shop


def exempting(**entry):
    return {"exemptions": {"entries": [{"rule": "route-target-type", "reason": "Known."} | entry]}}


@pytest.mark.parametrize("phase", [deployed, first_preview])
@pytest.mark.parametrize(
    "entry",
    [
        {},
        {"resource": "private"},
        {"resource": TABLE},
        {"resource": "priv*", "stack": "shop/*"},
        {"resource": "*RouteTable::*"},
        {"expires": "2999-12-31"},
    ],
    ids=["any", "name", "urn", "globs", "type", "dated"],
)
def test_exempt(shop, phase, entry):
    assert phase(shop, exempting(**entry)) == []


@pytest.mark.parametrize(
    "entry",
    [{"resource": "public"}, {"stack": "other/*"}, {"stack": "other/dev"}, {"resource": "public", "stack": "shop/*"}],
)
def test_not_exempt_and_not_this_stacks_to_report(shop, entry):
    assert verdicts(deployed(shop, exempting(**entry))) == BLOCKED


@pytest.mark.parametrize("phase", [deployed, first_preview])
def test_expired_is_reported_once_where_it_would_have_applied(shop, phase):
    found = phase(shop, exempting(expires="2020-01-01"))
    assert sorted(it[:3] for it in found) == [
        ("exemptions", "advisory", TABLE),
        ("route-target-type", "mandatory", TABLE),
    ]
    assert phase(Shop(), exempting(expires="2020-01-01")) == []


@pytest.mark.parametrize("entry", [{"stack": "shop/dev"}, {"resource": TABLE}])
def test_unused_in_the_stack_that_it_names(entry):
    [finding] = deployed(Shop(), exempting(**entry) | {"all": "mandatory"})
    assert finding[:2] == ("exemptions", "advisory")
    assert "matches no finding" in finding.message


def test_an_exemption_is_not_unused_while_its_check_is_undecided():
    shop = Shop()
    shop.managed(subnetIds=["subnet-0f"])
    assert "exemptions" not in dict(verdicts(deployed(shop, exempting(rule="node-egress", stack="shop/dev"))))


def test_tags_count_only_when_allowed_and_with_a_reason(shop):
    allowed = {"exemptions": {"allowTags": True}}
    shop.private_table.set(tags={"eksguard:exempt:route-target-type": Secret("MARKER")})
    assert (verdicts(deployed(shop)), deployed(shop, allowed)) == (BLOCKED, [])
    assert [it.reason for it in check(shop.states(deployed=True), allowed).exempt] == ["[secret]"]
    shop.private_table.set(tags={"eksguard:exempt:route-target-type": " "})
    assert verdicts(deployed(shop, allowed)) == BLOCKED


MISTAKES = [
    (exempting(rule="route-targt-type"), 'Did you mean "route-target-type"?'),
    (exempting(reason=" "), 'empty "reason"'),
    ({"exemptions": {"entries": [{"rule": "node-iam"}]}}, 'no "reason"'),
    (exempting(expires="30/06/2027"), "a date such as"),
    (exempting(resources="a"), 'Did you mean "resource"?'),
    ({"exemptions": {"entries": {}}}, "must be a list"),
    ({"node-egres": "advisory"}, 'Did you mean "node-egress"?'),
    ({"external-resources": {"enforcementLevel": "advisory", "stackExport": []}}, 'Did you mean "stackExports"?'),
]


@pytest.mark.parametrize(("config", "words"), MISTAKES)
def test_a_mistake_is_an_error_in_the_command_and_a_finding_in_the_pack(shop, config, words):
    with pytest.raises(InputError) as error:
        Config.from_document(CATALOG, config)
    assert words in str(error.value)
    [note] = [it for it in deployed(shop, config) if it.level == "advisory"]
    assert words in note.message
    assert preview([], config) == []  # as in a destroy


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"all": "mandatory"}, "mandatory disabled disabled advisory advisory mandatory"),
        ({"all": "remediate"}, "remediate disabled disabled advisory advisory remediate"),
        ({"all": "advisory"}, "advisory disabled disabled advisory advisory advisory"),
        (
            {"all": "advisory", "undecided": "mandatory", "node-iam": "mandatory"},
            "mandatory mandatory disabled advisory advisory advisory",
        ),
        ({"all": "advisory", "undecided": {"enabled": True}}, "advisory advisory disabled advisory advisory advisory"),
        (
            {"undecided": "mandatory", "tags-legacy-cluster": "advisory", "exemptions": "mandatory"},
            "advisory mandatory advisory mandatory advisory mandatory",
        ),
    ],
)
def test_what_all_does_to_each_kind_of_policy(config, expected):
    names = ("node-iam", "undecided", "tags-legacy-cluster", "exemptions", "internal-error", "external-resources")
    assert " ".join(Config.from_document(CATALOG, config).level(CATALOG[name]).value for name in names) == expected


ADVISORY_RULES = [rule.name for rule in RULES if rule.level is Level.ADVISORY]


def both_ways(shop, config):
    """The verdicts of the pack, which must be the command's too."""
    by_pack = verdicts(deployed(shop, config))
    assert by_pack == sorted((it.rule, it.level.value) for it in check(shop.states(deployed=True), config).findings)
    return by_pack


def with_an_undecided_check():
    shop = Shop()
    shop.add("ec2.Subnet", "far", vpcId="vpc-0f", cidrBlock="10.9.0.0/24")
    return shop


@pytest.mark.parametrize("kept", [0, 11, len(ADVISORY_RULES)])
def test_all_leaves_the_opt_in_policies_off_however_many_rules_differ(kept):
    config = {"all": "mandatory"} | dict.fromkeys(ADVISORY_RULES[:kept], "advisory")
    assert both_ways(with_an_undecided_check(), config) == []


@pytest.mark.parametrize("promoted", [0, 12, len(ADVISORY_RULES)])
def test_an_explicit_level_holds_however_many_rules_share_it(promoted):
    config = dict.fromkeys([*ADVISORY_RULES[:promoted], "undecided"], "mandatory")
    assert both_ways(with_an_undecided_check(), config) == [("undecided", "mandatory")]


@pytest.mark.parametrize(
    ("pattern", "organization", "is_exempt"),
    [
        ("acme/shop/dev", "acme", True),
        ("acme/shop/*", "", True),
        ("*/*/dev", "acme", True),
        ("other/shop/dev", "acme", False),
        ("acme/shop/prod", "acme", False),
    ],
)
def test_a_stack_named_with_its_organization(shop, pattern, organization, is_exempt):
    config = Config.from_document(
        CATALOG, exempting(stack=pattern) | {"external-resources": {"stacks": {pattern: ["a/b/c"]}}}
    )
    assert bool(config.exemptions_for("shop/dev", organization).entries) is is_exempt
    assert bool(config.external.stacks_for("shop/dev", organization)) is is_exempt


@pytest.mark.parametrize("pattern", ["dev", "a/b/c/d", "shop/", "/shop/dev", "shop/{stack}", "shop / dev", ""])
def test_a_pattern_that_can_never_match_is_reported_and_the_file_still_opens(pattern):
    for config in (exempting(stack=pattern), {"external-resources": {"stacks": {pattern: ["a/b/c"]}}}):
        assert both_ways(Shop(), config) == [("exemptions", "advisory")]
        assert "matches no stack" in deployed(Shop(), config)[0].message


def test_an_exemption_of_one_fault_hides_no_later_one(shop):
    [finding] = check(shop.states(deployed=True)).findings
    config = exempting(resource="private", fault=finding.fault)
    assert deployed(shop, config) == first_preview(shop, config) == []
    shop.private_table.set(
        routes=[{"cidrBlock": "10.9.0.0/16", "gatewayId": shop.nat.id}, *shop.private_table.inputs["routes"]]
    )
    [later] = deployed(shop, config)
    assert "10.9.0.0/16" in later.message


@pytest.mark.parametrize(
    ("days", "expected"), [(0, [("exemptions", "advisory")]), (14, [("exemptions", "advisory")]), (15, [])]
)
def test_an_exemption_says_when_it_is_about_to_expire(shop, days, expected):
    config = exempting(expires=str(datetime.now(UTC).date() + timedelta(days)))
    config["exemptions"]["enforcementLevel"] = "mandatory"
    assert both_ways(shop, config) == expected


@pytest.mark.parametrize("phase", [deployed, first_preview])
def test_an_exemption_of_a_component_covers_its_children(shop, phase):
    shop.private_table.under(shop.add("acme:index:Network", "core"))
    assert phase(shop, exempting(resource="core", stack="shop/dev")) == []
    assert verdicts(phase(shop, exempting(resource="shop-dev"))) == BLOCKED


def excepting(policy="route-target-type", target=TABLE, **more):
    exception = {"reason": "Migration.", "match": [{"policies": [policy], "targets": [target]}]} | more
    return {"version": 2, "environments": ["acme/policy"], "exceptions": {"EXC-1": exception}}


def test_pulumis_own_files(shop):
    def result(config):
        return check(shop.states(deployed=True), config)

    for config in (
        {"environments": ["acme/policy"], "all": "advisory"},
        {"version": 2, "policies": {"all": "advisory"}},
    ):
        assert [it.blocks for it in result(config).findings] == [False]
    assert [it.reason for it in result(excepting()).exempt] == ["Policy exception EXC-1: Migration."]
    for other in (excepting("node-iam"), excepting("stock-policy"), excepting(target=TABLE[:-3] + "*")):
        assert [it.blocks for it in result(other).findings] == [True]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ({"version": 3}, '"version" must be 2'),
        ({"version": 2, "node-iam": "mandatory"}, 'inside "policies"'),
        ({"version": 2, "policies": []}, "must be an object"),
        ({"environments": "acme/policy"}, "list of strings"),
        (excepting(reason=" "), '"reason"'),
        (excepting(match=[]), "at least one"),
        (excepting("all"), 'not "all"'),
        (excepting(target="private"), "URN"),
        ({"version": 3, "deployment": None}, "seems to be a stack export"),
    ],
)
def test_what_pulumi_refuses_is_refused(document, words):
    with pytest.raises(InputError, match=words):
        Config.from_document(CATALOG, document)


def test_a_file_in_the_first_stored_format_opens_whole(shop, tmp_path):
    (tmp_path / "network.json").write_text(Network("network").export())
    entry = {
        "rule": "route-target-type",
        "stack": "shop/*",
        "resource": "priv*",
        "reason": "Known.",
        "expires": "2999-01-01",
    }
    config = {
        "all": "mandatory",
        "node-iam": {"enforcementLevel": "advisory"},
        "tags-legacy-cluster": {"enabled": False},
        "external-resources": {
            "stacks": {"other/prod": ["acme/network/prod"]},
            "stackExports": [str(tmp_path / "network.json")],
            "capacityReservations": {"cr-01": {"availabilityZone": "us-west-2a", "instanceCount": 2}},
            "awsLookup": False,
            "timeoutSeconds": 60,
        },
        "exemptions": {"entries": [entry], "allowTags": True},
    }
    assert both_ways(shop, config) == []
    assert [it.reason for it in check(shop.states(deployed=True), config).exempt] == ["Known."]


def test_a_rule_takes_parameters():
    rule = Rule("small-subnets", Level.MANDATORY, "Too large.", parameters={"prefix": 24, "unused": ["a"]})

    @rule.check(Subnet)
    def small_enough(subnet, prefix):
        if subnet.block(4).prefix < prefix:
            yield violation(subnet, f"{subnet} is larger than /{prefix}.", effect="It wastes space.", fix="shrink it")

    assert deployed(Shop(), rules=[rule]) == []
    found = deployed(Shop(), {"small-subnets": {"prefix": 25}}, rules=[rule])
    assert [it.message.split("\n")[0].endswith("/25.") for it in found] == [True] * 4
    [mistake] = deployed(Shop(), {"small-subnets": {"prefix": "25"}}, rules=[rule])
    assert "small-subnets.prefix must be a whole number" in mistake.message


def test_a_finding_is_dropped_where_another_rule_explains_it(shop):
    rule = Rule("symptom", Level.MANDATORY, "Follows from a bad route.", explained_by=["route-target-type"])

    @rule.check(Subnet)
    def suffers(subnet):
        if subnet.resource.name == "private-a":
            yield violation(
                subnet, "It suffers.", effect="Badly.", fix="mend it", edits=[Edit(subnet.route_table.one())]
            )

    assert verdicts(deployed(shop, rules=[rule])) == BLOCKED
    assert verdicts(deployed(shop, {"route-target-type": "disabled"}, rules=[rule])) == [("symptom", "mandatory")]
    assert verdicts(deployed(Shop(), rules=[rule])) == [("symptom", "mandatory")]


def test_a_warning_stays_advisory_at_any_level():
    shop = Shop()
    shop.route("again", shop.private_table, natGatewayId=shop.nat.id)
    assert verdicts(deployed(shop, {"all": "mandatory"})) == [("route-duplicate-destination", "advisory")]


def remediated(shop, config):
    call = connect()
    configure(call, config)
    [state] = [it for it in shop.states(deployed=False) if it["urn"] == TABLE]
    [request] = requests_for([state]).each
    found = messages.RemediateResponse.FromString(call("Remediate", request)).remediations
    return MessageToDict(messages.AnalyzeRequest.FromString(request).properties), [
        MessageToDict(it.properties) for it in found
    ]


def test_remediation_moves_a_known_id_and_keeps_everything_else(shop):
    routes = [
        {"cidrBlock": computed("10.8.0.0/16", shop.vpc), "gatewayId": shop.nat.id},
        None,
        Secret({"gatewayId": Secret("nat-01"), "natGatewayId": ""}),
    ]
    shop.private_table.set(routes=Secret(routes), tags={"a": Secret("b")})
    before, [after] = remediated(shop, {"route-target-type": "remediate"})
    route = before["routes"]["value"][2]["value"]
    route["natGatewayId"] = route.pop("gatewayId")
    assert after == before


@pytest.mark.parametrize(
    ("route", "config"),
    [
        ({"gatewayId": "nat-01"}, {}),
        ({"gatewayId": "nat-01"}, {"route-target-type": "remediate"} | exempting()),
        ({"gatewayId": "nat-01", "natGatewayId": "nat-02"}, {"all": "remediate"}),
        ({"gatewayId": "i-01"}, {"all": "remediate"}),
    ],
)
def test_no_remediation(shop, route, config):
    shop.private_table.set(routes=[route])
    assert remediated(shop, config)[1] == []


def test_what_cannot_be_remediated_blocks(shop):
    assert verdicts(first_preview(shop, {"route-target-type": "remediate"})) == BLOCKED


def test_a_crash_names_the_rule_and_the_resource_and_hides_nothing(shop):
    rule = Rule("fragile", Level.MANDATORY, "Fails on one subnet.")

    @rule.check(Subnet, local=True)
    def fragile(subnet):
        if subnet.resource.name == "public-a":
            json.loads("MARKER")
        return iter(())

    found = preview(shop.states(deployed=True), rules=[rule])
    assert verdicts(found) == [("internal-error", "advisory"), *BLOCKED]
    assert found[1].message.startswith(
        'The rule fragile failed on Subnet "public-a": JSONDecodeError at test_config.py:'
    )
    assert "MARKER" not in found[1].message
    _, traced = preview(shop.states(deployed=True), {"internal-error": {"traceback": True}}, rules=[rule])
    assert 'json.loads("MARKER")' in traced.message
