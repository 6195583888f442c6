"""What holds for all the change rules: on no change, on an old state that is odd or unreadable, and at any size."""

import cProfile
import json
import pstats
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policies.graph import Doubt
from policies.graph.values import SECRET_SIGNATURE, SIGNATURE
from policies.model.change.claims import CLAIMS
from policies.model.change.inputs import NAME_INPUTS, REPLACING
from policies.model.change.uses import REFERENCES
from policies.report import FORMATS, Report, with_diagram
from policies.sources.state import read_stack, read_state
from policies.testing.change import Change
from policies.testing.runner import check, export_of, preview, verdicts
from policies.testing.shop import Shop

from .cases import CASES
from .cases.case import CHANGE_CASES
from .cases.changes.parts import delete_first, rename, spare_subnet
from .cases.changes.previews import of_change_rules, result_of
from .catalog import CATALOG
from .test_properties import MISSING, ODD, secret, slots
from .test_schema import exists

CHANGE_RULES = {rule.name for rule in CATALOG if rule.area == "changes"}
SECRET_KEYS = ("version", "cidrBlock", "cidrBlocks", "cidrIpv4", "ipv6CidrBlock", "privateIp", "availabilityZone")
ENCRYPTED = {SIGNATURE: SECRET_SIGNATURE, "ciphertext": "v1:AAAA"}


def read(states):
    return read_state(export_of(states), "file")


def undecided(result):
    return {(rule, site.name) for it in result.undecided for rule, site in it.checks if rule in CHANGE_RULES}


def places(states, side):
    return [(state[side], key) for state in states for key in state[side] if key != "id"]


@given(st.sampled_from(CASES), st.randoms())
def test_an_unchanged_stack_gets_no_change_finding(case, random):
    """However broken it is, in any order, and whichever of its old values are encrypted."""
    new = case.program().states(deployed=True)
    old = deepcopy(random.sample(new, len(new)))
    for holder, key in places(old, "inputs") + places(old, "outputs"):
        if random.random() < 0.1:
            holder[key] = ENCRYPTED
    assert of_change_rules(preview(new, before=old)) == []


@settings(max_examples=300)
@given(st.sampled_from(CHANGE_CASES), st.randoms(), st.lists(st.sampled_from(ODD), min_size=1, max_size=12))
def test_odd_values_on_either_side_crash_nothing(case, random, values):
    change, _ = case.change()
    old, new = deepcopy((change.old, change.as_sent_to_a_pack()))
    # Most resources take no part in a change, so most of the damage is aimed at those that do.
    changed = [state for side, other in ((old, new), (new, old)) for state in side if state not in other]
    for value in values:
        state = random.choice(changed if changed and random.random() < 0.8 else old)
        holder, key = random.choice([it for it in slots(state) if it[0] is not state or it[1] != "urn"])
        if value is MISSING:
            del holder[key]
        else:
            holder[key] = deepcopy(value)
    assert [it.cause for it in result_of(read(new), read(old)).findings if it.rule == "internal-error"] == []


@pytest.mark.parametrize("case", [it for it in CHANGE_CASES if it.in_pack[it.rule]], ids=lambda case: case.name)
def test_secret_inputs_are_judged_and_not_printed(case):
    change, others = case.change()
    old, new = deepcopy((change.old, change.as_sent_to_a_pack()))
    hidden = set()
    for holder, key in list(slots([state[part] for state in old + new for part in ("inputs", "outputs")])):
        if key in SECRET_KEYS and isinstance(holder[key], str | list):
            hidden.update(holder[key] if isinstance(holder[key], list) else [holder[key]])
            holder[key] = secret(holder[key])
    result = result_of(read(new), read(old), finish=with_diagram)
    found = of_change_rules(result.findings)
    assert others or sorted((it.rule, it.level.value) for it in found) == case.expected(in_file=False)
    printed = FORMATS["json"](Report([result._replace(findings=found)], [], CATALOG))
    assert [
        value for value in hidden - {"0.0.0.0/0", "1"} if value in json.dumps(json.loads(printed)["findings"])
    ] == []


def test_with_no_change_the_rules_do_not_count_as_passed():
    shop = Shop()
    shop.managed()
    states = shop.states(deployed=True)
    assert check(states).not_applicable.keys() >= CHANGE_RULES
    assert result_of(read(states), read(states)).passed > check(states).passed


def test_an_unreadable_state_leaves_undecided_only_what_it_concerns():
    shop = Shop()
    shop.managed()
    old = shop.states(deployed=True)
    spare_subnet(shop)
    shop.add("ec2.Subnet", "in-a-new-vpc", vpcId=shop.add("ec2.Vpc", "new").id, cidrBlock="10.1.0.0/24")
    shop.add("ec2.NetworkInterface", "outside", subnetId="subnet-01")
    shop.add("iam.Role", "with-a-generated-name")
    result = result_of(read(Change(shop, old).as_sent_to_a_pack()), Doubt("it cannot be read", "log in"))
    assert of_change_rules(result.findings) == []
    assert undecided(result) == {
        ("change-cluster-version", "shop"),
        ("change-authentication-mode", "shop"),
        ("change-cluster-subnets", "shop"),
        ("change-create-conflict", "spare"),
        ("change-delete-in-use", "outside"),
        ("change-replacement", "new"),
    }


def test_an_encrypted_old_value_is_undecided_and_not_passed():
    shop = Shop()
    subnet = spare_subnet(shop)
    old = shop.states(deployed=True)
    subnet.set(availabilityZone="us-west-2b")
    new = Change(shop, old).as_sent_to_a_pack()
    old[-1]["inputs"]["cidrBlock"] = old[-1]["outputs"]["cidrBlock"] = ENCRYPTED
    assert undecided(result_of(read(new), read(old))) == {("change-create-conflict", "spare")}


def test_a_resource_that_keeps_its_id_is_followed_where_no_alias_is_sent():
    shop = Shop()
    old = shop.states(deployed=True)
    rename(shop, shop.cluster, alias=True).set(version="1.33")
    new = [state | {"aliases": []} for state in Change(shop, old).as_sent_to_a_pack()]
    assert verdicts(of_change_rules(preview(new, before=old))) == [("change-cluster-version", "mandatory")]


def test_a_replaced_child_is_followed_through_its_parents_alias():
    shop = Shop()
    component = shop.add("acme:index:Network", "net")
    subnet = spare_subnet(shop, "net-spare").under(component)
    old = shop.states(deployed=True)
    rename(shop, component, alias=True)
    subnet.logical_name = "net-2-spare"
    delete_first(subnet.set(cidrBlock="10.0.16.0/20"))
    assert of_change_rules(preview(Change(shop, old).as_sent_to_a_pack(), before=old)) == []
    component.state.clear()
    found = of_change_rules(preview(Change(shop, old).as_sent_to_a_pack(), before=old))
    assert verdicts(found) == [("change-create-conflict", "mandatory")]


def test_a_replacement_with_no_cause_only_warns():
    """`--refresh` may have found that the old one is gone."""
    shop = Shop()
    subnet = spare_subnet(shop)
    found = preview(shop.states(deployed=lambda it: it is not subnet), before=shop.states(deployed=True))
    assert verdicts(of_change_rules(found)) == [("change-create-conflict", "advisory")]


@pytest.mark.parametrize(
    ("operation", "rule"), [("creating", "change-create-conflict"), ("updating", "change-cluster-version")]
)
def test_after_an_interrupted_update_the_rules_only_warn(operation, rule):
    shop = Shop()
    old = shop.states(deployed=True)
    changed = spare_subnet(shop) if operation == "creating" else shop.cluster.set(version="1.33")
    new = Change(shop, old).as_sent_to_a_pack()
    pending = [{"type": operation, "resource": state} for state in new if state["urn"] == shop.urn(changed)]
    before = read_state(json.dumps({"deployment": {"resources": old, "pending_operations": pending}}).encode(), "file")
    found = of_change_rules(result_of(read(new), before).findings)
    assert [(it.rule, it.level.value) for it in found] == [(rule, "advisory")]


def test_every_input_in_the_tables_is_the_providers():
    pairs = [*NAME_INPUTS.items(), *REFERENCES.items(), *((token, " ".join(it)) for token, it in REPLACING.items())]
    pairs += ((token, f"{it.path} {it.within}") for token, claims in CLAIMS.items() for it in claims)
    assert [(token, path) for token, paths in pairs for path in paths.split() if not exists(token, path)] == []


def calls_for(size, is_deleted_first):
    """Every subnet grows over its old block, under one cluster and a NAT gateway each."""
    shop = Shop()
    subnets = [spare_subnet(shop, f"s{n}", f"10.0.{16 + n}.0/25", "ab"[n % 2]) for n in range(size)]
    for number, subnet in enumerate(subnets):
        shop.add("ec2.NatGateway", f"n{number}", subnetId=subnet.id, allocationId=f"eipalloc-{number}")
    shop.cluster.set(vpcConfig={"subnetIds": [subnet.id for subnet in subnets]})
    old = shop.states(deployed=True)
    for subnet in subnets:
        subnet.set(cidrBlock=subnet.inputs["cidrBlock"].replace("/25", "/24"))
    delete_first(*subnets * is_deleted_first)
    resources, before = read_stack(Change(shop, old).preview_json(), "file")
    only_changes = {rule.name: "disabled" for rule in CATALOG if rule.checks and rule.name not in CHANGE_RULES}
    with cProfile.Profile() as profile:
        assert len(result_of(resources, before, only_changes).findings) >= size
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("is_deleted_first", [False, True])
def test_work_grows_in_line_with_the_change(is_deleted_first):
    assert calls_for(200, is_deleted_first) < 4.4 * calls_for(50, is_deleted_first)
