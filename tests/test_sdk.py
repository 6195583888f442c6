"""The private names that the pack leans on, and the server built from them."""

import json
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.protobuf.descriptor import FieldDescriptor

from policies.analyzer.sdk import messages
from policies.analyzer.wire import LAYOUT
from policies.testing.engine import configure, diagnostics_in, play, requests_for
from policies.testing.runner import connect, preview, verdicts
from policies.testing.shop import Shop
from tools.offline import ROOT
from tools.pack_process import started

from .catalog import CATALOG

COUNTERPARTS = {
    "Options": [messages.AnalyzerResourceOptions],
    "Urns": [messages.AnalyzerPropertyDependencies],
    "Edge": [messages.AnalyzerResource.PropertyDependenciesEntry],
    "Resource": [messages.AnalyzerResource, messages.AnalyzeRequest, messages.AnalyzerProviderResource],
    "Stack": [messages.AnalyzeStackRequest],
}


@pytest.mark.parametrize("name", LAYOUT)
def test_the_wire_layout_is_the_sdks(name):
    whole, *partial = (message.DESCRIPTOR for message in COUNTERPARTS[name])
    for field_name, (number, kind) in LAYOUT[name].items():
        element = kind[0] if isinstance(kind, list) else kind
        wanted = {bool: FieldDescriptor.TYPE_BOOL, str: FieldDescriptor.TYPE_STRING}.get(
            element, FieldDescriptor.TYPE_MESSAGE
        )
        for field in (
            whole.fields_by_number[number],
            *(it.fields_by_number[number] for it in partial if number in it.fields_by_number),
        ):
            assert (field.name, field.type) == (field_name, wanted)


def test_each_policy_is_described_for_the_console():
    policies = messages.AnalyzerInfo.FromString(connect()("GetAnalyzerInfo", b"")).policies
    assert [policy.name for policy in policies] == [rule.name for rule in CATALOG]
    assert all(policy.description and policy.severity and policy.remediation_steps for policy in policies)
    assert {policy.policy_type for policy in policies} == {messages.POLICY_TYPE_RESOURCE, messages.POLICY_TYPE_STACK}
    assert not any(policy.enforcementLevel == messages.REMEDIATE for policy in policies)


def test_calls_from_many_threads():
    shop = Shop()
    for number in range(200):
        shop.route(f"odd-{number}", shop.private_table, f"172.16.{number}.0/24", gatewayId=shop.nat.id)
    shop.nat.set(subnetId=shop.private[0].id)
    states = shop.states(deployed=True)
    requests = requests_for(states)
    with started(ROOT) as (call, _), ThreadPoolExecutor(64) as pool:
        configure(call, {})
        responses = [
            *pool.map(lambda request: call("Analyze", request), requests.each),
            call("AnalyzeStack", requests.stack),
        ]
    found = [diagnostic for response in responses for diagnostic in diagnostics_in(response)]
    assert len(found) == 201
    assert sorted(found) == sorted(preview(states))


def test_an_unknown_or_broken_call_fails_alone():
    with started(ROOT) as (call, _):
        for method, request, code in [("Handshake", b"", "UNIMPLEMENTED"), ("Analyze", b"\xff", "INTERNAL")]:
            with pytest.raises(grpc.RpcError) as error:
                call(method, request)
            assert error.value.code().name == code
        assert messages.AnalyzerInfo.FromString(call("GetAnalyzerInfo", b"")).name == "eksguard"


@pytest.mark.parametrize("first", ["GetPluginInfo", "GetAnalyzerInfo", "ConfigureStack", "Configure", "AnalyzeStack"])
def test_any_call_may_come_first(first):
    shop = Shop()
    shop.subnet("odd", "10.0.20.0/29")
    with started(ROOT) as (call, _):
        assert call(first, b"") == connect()(first, b"")
        assert verdicts(play(call, requests_for(shop.states(deployed=True)))) == [("cidr-valid", "mandatory")]


@pytest.mark.parametrize("type_token", ["kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition", "ec2.Vpc"])
def test_a_value_nested_past_protobufs_limit_hides_nothing_else(type_token):
    shop = Shop()
    shop.add(type_token, "deep", spec=json.loads('{"a":' * 45 + "1" + "}" * 45))
    shop.subnet("odd", "10.0.20.0/29")
    assert verdicts(preview(shop.states(deployed=True))) == [("cidr-valid", "mandatory")]
