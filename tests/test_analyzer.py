"""What the pack makes of the engine's calls, in process: its own state, what it counts as passed, and its report."""

import json
import threading

import pytest
from pulumi.runtime.proto import analyzer_pb2 as messages

from policies import Level, Rule, violation
from policies.analyzer.pack import methods
from policies.config import Catalog
from policies.inputs import InputError
from policies.model import Vpc
from policies.sources import own_state
from policies.sources.own_state import Operation
from policies.sources.places import Places
from policies.testing import Program, Shop, blocking, check, preview, preview_change, verdicts
from policies.testing.engine import configure, diagnostics_in, play, requests_for, requests_for_all
from policies.testing.runner import connect, export_of

UNREADABLE_SOURCE = {"external-resources": {"stackExports": ["gone.json"]}}


def spying(look):
    """A rule that calls `look` with the model of the whole stack."""
    rule = Rule("spy", Level.ADVISORY, "Looks at the model.")

    @rule.check(Vpc)
    def looks(vpc):
        look(vpc.stack)
        return ()

    return rule


def by_name(stack):
    return {resource.name: resource for resource in stack.graph.resources}


@pytest.mark.parametrize("shape", ["template", "instance"])
def test_a_replaced_cluster_goes_by_its_new_name(shape):
    shop = Shop()
    shop.cluster.set(name="shop-new")
    shop.nodes(shape)
    states = shop.states(deployed=False)
    [cluster] = (state for state in states if state["urn"] == shop.urn(shop.cluster))
    cluster["inputs"] = cluster["inputs"] | {"name": "shop-old"}
    assert preview(states) == []


@pytest.mark.parametrize("part", ["vpc", "igw", "nat", "private_table", "cluster", "role"])
def test_policy_analyze_does_not_judge_what_is_read_with_get(part):
    shop = Shop()
    shop.managed()
    getattr(shop, part).state = {"inputs": {}, "external": True}
    assert play(connect(), requests_for_all(shop.states(deployed=True))) == []


def test_policy_analyze_judges_a_gateway_that_needs_no_inputs():
    shop = Shop()
    shop.private_route.set(natGatewayId=None, transitGatewayId=shop.add("ec2.InternetGateway", "loose").id)
    assert "route-target-type" in blocking(play(connect(), requests_for_all(shop.states(deployed=True))))


@pytest.mark.parametrize("is_deployed", [False, True])
def test_two_faults_of_one_route_are_two_findings(is_deployed):
    shop = Shop()
    shop.private_route.set(gatewayId=shop.nat.id, natGatewayId=shop.igw.id)
    states = shop.states(deployed=is_deployed)
    for found in (preview(states), check(states).findings):
        assert [it.rule for it in found].count("route-target-type") == 2


def test_a_program_that_runs_for_destroy_or_refresh_is_not_judged():
    shop = Shop()
    shop.subnet("odd", "10.0.20.0/29")
    states = shop.states(deployed=True)
    components = requests_for([state for state in states if not state["type"].startswith("aws:")])
    assert play(connect(), requests_for(states)._replace(each=components.each), UNREADABLE_SOURCE) == []
    assert blocking(play(connect(), requests_for(states), UNREADABLE_SOURCE)) == ["cidr-valid", "external-resources"]


def test_options_reach_the_model():
    seen = {}
    shop = Shop()
    before = shop.states(deployed=True)
    shop.eip.state = {"aliases": [shop.urn(shop.eip)], "deleteBeforeReplace": True}
    shop.eip.logical_name = "renamed"

    def look(stack):
        eip = by_name(stack)["renamed"]
        seen.update(was=stack.earlier(eip).name, deletes_first=eip.deletes_before_replace, parent=eip.parent)

    preview(shop.states(deployed=True), rules=[spying(look)], before=before)
    assert seen == {"was": "nat-ip", "deletes_first": True, "parent": shop.urn(shop.root)}


def test_preview_change_keeps_what_exists_and_follows_a_replacement():
    seen = {}
    after = Shop()
    after.public[0].set(cidrBlock="10.0.50.0/24")
    preview_change(Shop(), after, rules=[spying(lambda stack: seen.update(by_name(stack)))])
    assert [seen[name].exists for name in ("main", "igw", "nat")] == [True, True, False]


def test_no_export_for_a_stack_that_no_rule_reads():
    def exports(program, config=None):
        calls = []
        operation = Operation("", True, lambda timeout: calls.append(timeout) or export_of([]))
        play(connect((), operation), requests_for(program.states(deployed=False)), config)
        return len(calls)

    buckets = Program()
    buckets.add("s3.Bucket", "logs")
    assert (exports(buckets), exports(Shop())) == (0, 1)
    assert exports(Shop(), {"external-resources": {"ownState": False}}) == 0


@pytest.mark.parametrize("is_preview", [True, False])
@pytest.mark.parametrize("trouble", ["refused", "garbled", "slow"])
def test_a_state_that_cannot_be_read_blocks_nothing(monkeypatch, trouble, is_preview):
    monkeypatch.setattr(own_state, "LONGEST_WAIT", 0 if trouble == "slow" else 60)
    released, calls = threading.Event(), []

    def export(timeout):
        calls.append(timeout)
        if trouble == "refused":
            raise InputError("no login")
        return b"{" if trouble == "garbled" or released.wait() else b""

    shop = Shop()
    shop.managed()
    call = connect([spying(lambda stack: stack.before)], Operation("", is_preview, export))
    found = play(call, requests_for(shop.states(deployed=True)), {"undecided": "advisory"})
    released.set()
    assert (blocking(found), len(calls) <= 1) == ([], True)
    told = [it for it in found if "own state cannot be read" in it.message and "pulumi stack export" in it.message]
    assert bool(told) == is_preview


@pytest.mark.parametrize("is_sent_bare", [False, True], ids=["older-cli", "newer-cli"])
@pytest.mark.parametrize(
    ("arguments", "is_kept"),
    [
        (("--target", "**Eip::*"), True),
        (("-t=urn:pulumi:dev::shop::aws:ec2/eip:Eip::nat-ip",), True),
        (("--target=**Route::private-*",), False),
        (("--target", "**NatGateway::*", "--target-dependents"), False),
        ((), False),
    ],
)
def test_what_target_leaves_alone_is_still_there(tmp_path, arguments, is_kept, is_sent_bare):
    shop = Shop()
    before = shop.states(deployed=True)
    shop.remove(shop.private_route)
    requests = requests_for(shop.states(deployed=True))
    if is_sent_bare and is_kept:
        requests = requests._replace(stack=requests_for(before).stack)
    seen = {}
    catalog = Catalog([spying(lambda stack: seen.update(by_name(stack)))])
    places = Places(tmp_path, arguments=("pulumi", "preview", *arguments))
    pack = methods("eksguard", catalog, (), Operation("", True, lambda timeout: export_of(before)), lambda: places)
    play(lambda name, request: pack[name](request), requests)
    route = seen.get("private-out")
    assert (route and route.inputs.text("destinationCidrBlock")) == ("0.0.0.0/0" if is_kept else None)


def passed(call, method, request):
    """The policies that the engine counts as passed, worked out as it does."""
    kind = messages.POLICY_TYPE_STACK if method == "AnalyzeStack" else messages.POLICY_TYPE_RESOURCE
    policies = messages.AnalyzerInfo.FromString(call("GetAnalyzerInfo", b"")).policies
    answer = (messages.RemediateResponse if method == "Remediate" else messages.AnalyzeResponse).FromString(
        call(method, request)
    )
    failed = answer.remediations if method == "Remediate" else answer.diagnostics
    others = {it.policyName for it in failed} | {it.policy_name for it in answer.not_applicable}
    return {it.name for it in policies if it.policy_type == kind} - others


def test_only_a_rule_that_judged_something_counts_as_passed():
    program = Program()
    program.add("s3.Bucket", "logs")
    vpc = program.add("ec2.Vpc", "main", cidrBlock="10.0.0.0/16")
    program.add("ec2.Subnet", "known", vpcId=vpc.id, cidrBlock="10.0.0.0/24")
    program.add("ec2.Subnet", "unknown", vpcId=vpc.id, cidrBlock=vpc["arn"])
    call, requests = connect(), requests_for(program.states(deployed=False))
    configure(call, {"cidr-subnet-overlap": "disabled"})
    assert not set().union(*(passed(call, "Remediate", request) for request in requests.each))
    *_, bucket, _, known, unknown = (passed(call, "Analyze", request) for request in requests.each)
    assert (bucket, "cidr-valid" in known, "cidr-valid" in unknown) == (set(), True, False)
    on_stack = passed(call, "AnalyzeStack", requests.stack)
    assert "cidr-subnet-in-vpc" in on_stack
    assert not on_stack & {"node-egress", "cidr-subnet-overlap", "undecided"}


def test_nothing_counts_as_passed_in_a_destroy():
    assert passed(connect(), "AnalyzeStack", b"") == set()


def test_a_warning_is_less_severe_than_a_block_of_the_same_rule():
    def severity(response):
        [found] = (it for it in messages.AnalyzeResponse.FromString(response).diagnostics if it.policyName == rule.name)
        return messages.PolicySeverity.Name(found.severity)

    rule = Rule("either", Level.MANDATORY, "Blocks or warns.")

    @rule.check(Vpc)
    def judged(vpc):
        yield violation(vpc, "It is.", effect="So.", fix="mend it", certain=vpc.exists)

    found = []
    for is_deployed in (True, False):
        call, requests = connect([rule]), requests_for(Shop().states(deployed=is_deployed))
        for request in requests.each:
            call("Analyze", request)
        found.append(severity(call("AnalyzeStack", requests.stack)))
    assert found == ["POLICY_SEVERITY_HIGH", "POLICY_SEVERITY_MEDIUM"]


def test_a_run_that_stops_early_replaces_the_last_report(tmp_path, monkeypatch):
    path = tmp_path / "report.json"
    monkeypatch.setenv("EKSGUARD_REPORT", str(path))

    def rules():
        return sorted(finding["rule"] for finding in json.loads(path.read_text())["findings"])

    shop = Shop()
    assert (preview(shop.states(deployed=True)), rules()) == ([], [])
    call = connect((), Operation("", False, None))
    assert rules() == ["internal-error"]
    shop.subnet("odd", "10.0.20.0/29")
    found = diagnostics_in(call("Analyze", requests_for(shop.states(deployed=True)).each[-1]))
    assert (verdicts(found), rules()) == ([("cidr-valid", "mandatory")], ["cidr-valid", "internal-error"])
