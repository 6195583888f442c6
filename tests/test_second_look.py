"""The second look during `up`, in process. `test_changes_cli.py` has it under the real CLI."""

import json
import random
import zlib
from graphlib import TopologicalSorter

import pytest

from policies import Edit, Level, Rule, violation
from policies.analyzer.pack import methods
from policies.model import ManagedGroup, Subnet
from policies.model.core import tokens
from policies.sources.own_state import Operation
from policies.sources.places import Places
from policies.testing import Secret, Shop, blocking, computed, first_preview, update, verdicts
from policies.testing.engine import configure, play_update
from policies.testing.runner import export_of

from .cases import CASES
from .cases.capacity.parts import reserve, targeting
from .catalog import CATALOG

# A case that blocks only at a first preview works where it exists, and cannot be built from nothing.
WORKING = [
    case
    for case in CASES
    if all(level != "mandatory" for deployed in (False, True) for _, level in case.expected(deployed=deployed))
]


def in_some_order(states, seed):
    """An order in which the engine could send them."""
    by_urn, chance = {state["urn"]: state for state in states}, random.Random(seed)
    sorter = TopologicalSorter(
        {urn: {state["parent"], *state["dependencies"]} & by_urn.keys() for urn, state in by_urn.items()}
    )
    sorter.prepare()
    ready, order = [], []
    while sorter.is_active():
        ready = sorted([*ready, *sorter.get_ready()])
        # Half the time nodes jump the queue, so that they are judged with as little around them as can be.
        nodes = [urn for urn in ready if any(word in urn for word in (":eks/", ":autoscaling/", "aunch", "nstance"))]
        order.append(chance.choice(nodes if nodes and seed % 2 else ready))
        ready.remove(order[-1])
        sorter.done(order[-1])
    return [by_urn[urn] for urn in order]


def in_order(program):
    """Dependencies first, and the nodes last."""
    states = in_some_order(program.states(deployed=True), 0)
    return sorted(states, key=lambda state: state["type"].endswith((":NodeGroup", ":Group")))


def in_wrong_zone(shop, name="workers"):
    """The subnet comes from a list, as a component's do, so a first preview cannot tell which it is."""
    template = {"instanceType": "m6i.large"} | targeting(reserve(shop, name=name).id)
    return shop.managed(name, template, subnetIds=computed([shop.private[1].id], *shop.private))


class Engine:
    """An update whose exports are counted, on a chosen backend and command line."""

    def __init__(self, organization="", *arguments):
        self.recorded, self.exports = {}, 0
        operation = Operation(organization, False, self.export)
        self.methods = methods("eksguard", CATALOG, (), operation, lambda: Places(*arguments))

    def export(self, timeout):
        self.exports += 1
        return export_of(list(self.recorded.values()))

    def deploy(self, states, *, records=True):
        def call(name, request):
            return self.methods[name](request)

        configure(call, {})
        return play_update(call, states, lambda state: records and self.recorded.update({state["urn"]: state}))


@pytest.mark.parametrize("case", WORKING, ids=lambda case: case.name)
def test_a_working_stack_is_never_stopped(case):
    states = case.program().states(deployed=True)
    # EKS refuses a security group from another VPC until it is shared, so a program that works waits for that.
    shares = [it["urn"] for it in states if it["type"] == tokens.GROUP_VPC_ASSOCIATION]
    for state in states:
        state["dependencies"] += shares * (state["type"] == tokens.CLUSTER)
    seed = zlib.crc32(case.name.encode())
    done = update(in_some_order(states, seed), case.config, skips_checkpoints=seed % 5 == 0)
    assert blocking(done.diagnostics) == [], [it.message for it in done.diagnostics]


def test_what_a_first_preview_cannot_tell_is_stopped_before_the_nodes():
    shop = Shop()
    group = in_wrong_zone(shop)
    assert blocking(first_preview(shop)) == []
    done = update(in_order(shop))
    assert (done.stopped_at, blocking(done.diagnostics)) == (shop.urn(group), ["capacity-reservation-zone"])


def test_no_second_look_without_the_own_state():
    shop = Shop()
    in_wrong_zone(shop)
    done = update(in_order(shop), {"external-resources": {"ownState": False}})
    assert (done.stopped_at, blocking(done.diagnostics)) == (None, ["capacity-reservation-zone"])


def test_what_is_missing_warns_and_then_blocks_at_the_end():
    shop = Shop()
    shop.remove(shop.private_route, shop.nat)
    shop.managed()
    done = update(in_order(shop))
    assert done.stopped_at is None
    assert [it.level for it in done.diagnostics if it.rule == "node-egress"] == ["advisory", "mandatory"]


def test_a_finding_is_not_repeated_at_the_end():
    shop = Shop()
    in_wrong_zone(shop)
    assert verdicts(update(in_order(shop), {"all": "advisory"}).diagnostics) == [
        ("capacity-reservation-zone", "advisory")
    ]


@pytest.mark.parametrize("skips_checkpoints", [False, True])
@pytest.mark.parametrize("is_mended", [False, True])
def test_a_subnet_counts_as_this_update_has_it(skips_checkpoints, is_mended):
    shop = Shop()
    subnet = shop.public[0].set(mapPublicIpOnLaunch=not is_mended)
    before = shop.states(deployed=True)
    subnet.set(mapPublicIpOnLaunch=is_mended)
    group = shop.managed(subnetIds=[subnet.id])
    done = update(in_order(shop), before=before, skips_checkpoints=skips_checkpoints)
    assert done.stopped_at == (None if is_mended else shop.urn(group))


def test_no_block_rests_on_what_the_update_has_not_reached():
    shop = Shop()
    subnet = shop.subnet("moved", "10.0.30.0/24", shop.public_table)
    before = shop.states(deployed=True)
    association = shop.associations[subnet].set(routeTableId=shop.private_table.id)
    shop.managed(subnetIds=[subnet.id])
    states = sorted(in_order(shop), key=lambda state: state["urn"] == shop.urn(association))
    assert verdicts(update(states, before=before).diagnostics) == [("node-egress", "advisory")]


def test_only_a_new_or_changed_pool_is_judged_and_an_updated_one_exists():
    seen = {}
    spy = Rule("spy", Level.MANDATORY, "Notes what the second look sees.")

    @spy.check(ManagedGroup)
    def note(group):
        if group.stack.is_deploying:
            seen[group.resource.name] = group.exists
        return ()

    shop = Shop()
    shop.managed("unchanged")
    updated, renamed = shop.managed("updated"), shop.managed("old-name")
    with_secret = shop.managed("secret", labels=Secret({"team": "a"}))
    before = json.loads(json.dumps(shop.states(deployed=True)).replace('"plaintext"', '"ciphertext"'))
    renamed.state["aliases"], renamed.logical_name = [shop.urn(renamed)], "renamed"
    for group in (updated, renamed):
        group.set(labels={"team": "b"})
    with_secret.set(labels=Secret({"team": "b"}))
    shop.managed("new")
    update(in_order(shop), before=before, rules=[spy])
    assert seen == {"updated": True, "renamed": True, "secret": True, "new": False}


def test_what_is_refused_only_at_creation_does_not_stop_what_may_be_an_import():
    rule = Rule("too-old", Level.MANDATORY, "AWS no longer creates these.")

    @rule.check(ManagedGroup)
    def is_new(group):
        if not group.exists:
            yield violation(group, "It is new.", effect="AWS refuses it.", fix="use a newer kind")

    shop = Shop()
    shop.managed()
    assert blocking(first_preview(shop, rules=[rule])) == ["too-old"]
    assert update(in_order(shop), rules=[rule]) == ([], None)


def test_the_old_state_stays_that_of_the_start():
    """Otherwise a fault that this update made would pass for one that was deployed already."""
    shop = Shop()
    shop.managed()
    before = shop.states(deployed=True)
    shop.subnet("outside", "192.168.0.0/24")
    shop.managed(
        "more", {"instanceType": "m6i.large"}, subnetIds=[shop.subnet("new", "10.0.30.0/24", shop.private_table).id]
    )
    done = update(in_order(shop), {"exemptions": {"deployed": True}}, before=before)
    assert blocking(done.diagnostics) == ["cidr-subnet-in-vpc"]


@pytest.mark.parametrize("records", [True, False], ids=["checkpoints", "no-checkpoints"])
def test_fifty_groups_share_a_few_exports(tmp_path, records):
    shop = Shop()
    for number in range(50):
        shop.managed(f"group-{number}", None if records else {"instanceType": "m6i.large"})
    engine = Engine("", tmp_path)
    assert blocking(engine.deploy(in_order(shop), records=records).diagnostics) == []
    assert 2 <= engine.exports <= 3


def test_an_exempt_cause_does_not_come_back_as_its_symptom():
    cause, symptom = (
        Rule("cause", Level.MANDATORY, "A."),
        Rule("symptom", Level.MANDATORY, "B.", explained_by=["cause"]),
    )

    @cause.check(Subnet)
    def bad(subnet):
        if subnet.resource.name == "private-a":
            yield violation(subnet, "It is bad.", effect="So.", fix="mend it")

    @symptom.check(ManagedGroup)
    def suffers(group):
        yield violation(group, "It suffers.", effect="So.", fix="mend it", edits=[Edit(it, "") for it in group.subnets])

    shop = Shop()
    group = shop.managed()
    done = update(in_order(shop), rules=[cause, symptom])
    assert (done.stopped_at, verdicts(done.diagnostics)) == (shop.urn(group), [("cause", "mandatory")])
    exempt = {"exemptions": {"entries": [{"rule": "cause", "reason": "Known."}]}}
    assert update(in_order(shop), exempt, rules=[cause, symptom]) == ([], None)


@pytest.mark.parametrize(
    ("organization", "is_previewable", "is_in_file", "stops_the_pool"),
    [
        ("organization", True, False, True),
        ("organization", False, True, False),
        ("acme", False, False, True),
        ("acme", True, False, False),
    ],
)
def test_a_templates_fault_stops_its_pool_unless_pulumi_may_have_an_exception(
    tmp_path, organization, is_previewable, is_in_file, stops_the_pool
):
    shop = Shop()
    shop.cluster.set(name="shop")
    pool = shop.nodes(user_data=f"/etc/eks/bootstrap.sh {'shop' if is_previewable else shop.cluster['name']}\n")
    template = shop.urn(shop.settings)
    match = {"policies": ["userdata-shebang"], "targets": [template if is_in_file else shop.urn(shop.vpc)]}
    (tmp_path / "config.json").write_text(
        json.dumps({"version": 2, "exceptions": {"EXC-1": {"reason": "Known.", "match": [match]}}})
    )
    engine = Engine(organization, tmp_path, (), None, ("pulumi", "up", "--policy-pack-config=config.json"))
    [finding] = engine.deploy(in_order(shop)).diagnostics
    assert (finding.rule, finding.urn) == ("userdata-shebang", shop.urn(pool) if stops_the_pool else template)


@pytest.mark.parametrize("skips_checkpoints", [False, True])
def test_the_nodes_of_a_replaced_cluster_are_not_stopped_for_its_new_name(tmp_path, skips_checkpoints):
    shop = Shop()
    shop.nodes()
    before = shop.states(deployed=True)
    shop.cluster.set(name="shop-new", roleArn="arn:aws:iam::111122223333:role/other")
    [old_name] = (it["inputs"]["name"] for it in before if it["urn"] == shop.urn(shop.cluster))
    after = {state["urn"]: state for state in in_order(shop)}
    cluster = after[shop.urn(shop.cluster)]
    sent = after | {cluster["urn"]: cluster | {"inputs": cluster["inputs"] | {"name": old_name}}}
    engine = Engine("", tmp_path)
    engine.recorded = {state["urn"]: state for state in before}

    def record(state):
        if not skips_checkpoints:
            engine.recorded[state["urn"]] = after[state["urn"]]

    done = play_update(lambda name, request: engine.methods[name](request), list(sent.values()), record)
    assert blocking(done.diagnostics) == []
