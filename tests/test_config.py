"""Levels, exemptions and remediation."""

from datetime import UTC, datetime

import pytest
from google.protobuf.json_format import MessageToDict

from policies.analyzer.sdk import messages
from policies.config import Config
from policies.inputs import InputError
from policies.model import Subnet
from policies.rules import Level, Rule
from policies.testing.engine import configure, requests_for
from policies.testing.program import Secret, computed
from policies.testing.runner import check, connect, deployed, first_preview, preview, verdicts
from policies.testing.shop import Shop

from .catalog import CATALOG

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
        {"expires": str(datetime.now(UTC).date())},
    ],
    ids=["any", "name", "urn", "globs", "type", "last-day"],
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
            raise KeyError("MARKER")
        return iter(())

    found = preview(shop.states(deployed=True), rules=[rule])
    assert verdicts(found) == [("internal-error", "advisory"), *BLOCKED]
    assert found[1].message.startswith('The rule fragile failed on Subnet "public-a": KeyError at test_config.py:')
    assert "MARKER" not in found[1].message
