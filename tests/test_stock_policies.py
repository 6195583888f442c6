"""Ordinary `pulumi_policy` policies, served beside the rules."""

import asyncio

import pytest
from pulumi.runtime.proto import analyzer_pb2 as messages
from pulumi_policy import EnforcementLevel, PolicyConfigSchema, ResourceValidationPolicy, StackValidationPolicy

from policies.analyzer.sdk import CallFailed
from policies.testing import Shop, deployed, verdicts
from policies.testing.engine import configure, requests_for
from policies.testing.runner import connect

VPC = "aws:ec2/vpc:Vpc"


def has_tag(args, report):
    if args.resource_type != VPC:
        args.not_applicable("Only VPCs are checked.")
    key = args.get_config().get("key", "owner")
    if key not in args.props.get("tags", {}):
        report(f"It has no {key} tag.")


async def few_subnets(args, report):
    await asyncio.sleep(0)
    if len(subnets := [it for it in args.resources if it.resource_type.endswith(":Subnet")]) > 3:
        report("Too many.", subnets[0].urn)


def add_owner(args):
    return {**args.props, "tags": {"owner": "platform"}}


TAGGED = ResourceValidationPolicy(
    "tagged",
    "VPCs are tagged.",
    has_tag,
    EnforcementLevel.MANDATORY,
    PolicyConfigSchema({"key": {"type": "string"}}),
)
SMALL = StackValidationPolicy("small", "Stacks are small.", few_subnets)
OWNED = ResourceValidationPolicy("owned", "Everything has an owner.", remediate=add_owner)


def test_they_report_beside_the_rules():
    shop = Shop()
    shop.subnet("odd", "10.0.20.0/29")
    assert verdicts(deployed(shop, rules=[TAGGED, SMALL])) == [
        ("cidr-valid", "mandatory"),
        ("small", "advisory"),
        ("tagged", "mandatory"),
    ]


def test_they_take_levels_and_settings_and_are_no_unknown_names():
    config = {"small": "disabled", "tagged": {"enforcementLevel": "advisory", "key": "team"}}
    [found] = deployed(Shop(), config, rules=[TAGGED, SMALL])
    assert (found.rule, found.level, found.message) == ("tagged", "advisory", "VPCs are tagged.\nIt has no team tag.")


def test_they_are_described_and_can_be_not_applicable():
    call = connect([TAGGED, SMALL])
    *_, tagged, small = messages.AnalyzerInfo.FromString(call("GetAnalyzerInfo", b"")).policies
    assert (list(tagged.configSchema.properties), small.policy_type) == (["key"], messages.POLICY_TYPE_STACK)
    answer = messages.AnalyzeResponse.FromString(call("Analyze", requests_for(Shop().states(deployed=True)).each[0]))
    assert {it.policy_name: it.reason for it in answer.not_applicable}["tagged"] == "Only VPCs are checked."


def test_a_remediation_builds_on_that_of_a_rule():
    shop = Shop()
    shop.route("misplaced", shop.private_table, "10.8.0.0/16", gatewayId=shop.nat.id)
    call = connect([OWNED])
    configure(call, {"route-target-type": "remediate", "owned": "remediate"})
    answer = call("Remediate", requests_for(shop.states(deployed=True)).each[-1])
    first, last = messages.RemediateResponse.FromString(answer).remediations
    assert (first.policyName, last.policyName) == ("route-target-type", "owned")
    assert sorted(last.properties) == ["destinationCidrBlock", "natGatewayId", "routeTableId", "tags"]


def test_they_see_the_stacks_tags():
    seen = {}
    call = connect([StackValidationPolicy("tags", "Reads them.", lambda args, report: seen.update(args.stack_tags))])
    call("ConfigureStack", messages.AnalyzerStackConfigureRequest(tags={"team": "shop"}).SerializeToString())
    call("AnalyzeStack", b"")
    assert seen == {"team": "shop"}


def test_an_error_in_one_fails_the_call_and_names_its_line():
    broken = StackValidationPolicy("broken", "Fails.", lambda args, report: {}["gone"])
    with pytest.raises(CallFailed, match=r"KeyError at .*test_stock_policies\.py:\d+: 'gone'"):
        deployed(Shop(), rules=[broken])


def test_what_serve_refuses():
    with pytest.raises(ValueError, match="Two policies are named cidr-valid"):
        connect([StackValidationPolicy("cidr-valid", "Clashes.", few_subnets)])
    with pytest.raises(TypeError, match="was given a function"):
        connect([has_tag])
