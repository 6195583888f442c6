"""Another stack's export is input too. It may be odd, secret or huge, and there may be many."""

import copy
import cProfile
import json
import os
import pstats
import tracemalloc

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.stacks import estate
from policies.cli import main
from policies.inputs import MAX_BYTES
from policies.report import FORMATS, Report
from policies.testing import Network
from policies.testing.runner import export_of

from .catalog import CATALOG
from .estate import Backend, cluster_on, judged, levels
from .test_estates import CUT_OFF, PARTIAL_VIEW, close_acl, remove_association, remove_route, turn_dns_off
from .test_properties import MISSING, ODD, secret, slots


@pytest.fixture
def export(tmp_path, monkeypatch):
    """The file that `pulumi stack export` prints for the network stack."""
    Backend(tmp_path, monkeypatch).deploy(Network("network"))
    return tmp_path / "acme" / "network" / "dev"


def shop_on(network):
    return cluster_on(network, network.private, is_referenced=True)


def printed(result):
    return "\n".join(render(Report([result], [], CATALOG)) for render in FORMATS.values())


@given(st.randoms(use_true_random=True), st.lists(st.sampled_from(ODD), min_size=1, max_size=12))
def test_odd_values_in_a_followed_stack_crash_nothing(export, random, values):
    network = Network("network")
    states = copy.deepcopy(network.states(deployed=True))
    for value in values:
        holder, key = random.choice(list(slots(random.choice(states))))
        if value is MISSING:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(value)
    export.write_bytes(export_of(states))
    assert [it.cause for it in judged(shop_on(network)).findings if it.rule == "internal-error"] == []


@pytest.mark.parametrize("change", [remove_route, remove_association, turn_dns_off, close_acl])
def test_a_followed_stacks_secrets_are_judged_and_never_shown(export, change):
    network = Network("network")
    change(network)
    export.write_text(network.export())
    in_the_clear = levels(judged(shop_on(network)))
    states = network.states(deployed=True)
    hidden = set()
    for holder in (state[side] for state in states for side in ("inputs", "outputs")):
        for key in holder.keys() & {"cidrBlock", "availabilityZone", "enableDnsSupport", "tags"}:
            hidden.add(str(holder[key]))
            holder[key] = secret(holder[key])
    export.write_bytes(export_of(states))
    result = judged(shop_on(network))
    assert levels(result) == in_the_clear != []
    assert [value for value in hidden - {"True", "False"} if value in printed(result)] == []


def too_large(path):
    os.truncate(path, MAX_BYTES + 1)


def too_deep(path):
    path.write_text('{"deployment": ' + "[" * 200_000)


@pytest.mark.parametrize(("spoil", "cause"), [(too_large, "larger than the limit"), (too_deep, "nested")])
def test_an_export_past_a_limit_is_refused_and_named(export, spoil, cause):
    network = Network("network")
    remove_route(network)
    export.write_text(network.export())
    assert levels(judged(shop_on(network))) == CUT_OFF
    spoil(export)
    followed = judged(shop_on(network))
    assert levels(followed) == PARTIAL_VIEW
    assert cause in followed.findings[0].message
    listed = judged(shop_on(network), config={"external-resources": {"stacks": {"shop/*": ["acme/network/dev"]}}})
    assert any(it.blocks and it.rule == "external-resources" and cause in it.cause for it in listed.findings)


def test_the_same_subnet_is_named_each_time_that_the_network_is_out_of_view(export):
    export.unlink()
    shop = shop_on(Network("network"))
    shop.group.set(scalingConfig={"desiredSize": 2})
    [undecided] = {repr(judged(shop).undecided) for _ in range(20)}
    assert "cidr-subnet-capacity" in undecided


@pytest.fixture
def check_many(tmp_path, monkeypatch):
    """Checks the first so many exports of an estate, in this process."""
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0}, raising=False)
    files = [tmp_path / f"{number}.json" for number in range(70)]
    for file, states in zip(files, estate(len(files)), strict=True):
        file.write_bytes(export_of(states))

    def check(count, *, also_in_stack_exports=False):
        names = [str(file) for file in files[:count]]
        (config := tmp_path / "config.json").write_text(json.dumps({"external-resources": {"stackExports": names}}))
        options = ["--config", str(config)] if also_in_stack_exports else []
        assert CliRunner().invoke(main, ["check", *names, *options], catch_exceptions=False).exit_code == 0

    check(2)  # fills the caches that outlive a run
    return check


@pytest.mark.parametrize("also_in_stack_exports", [False, True])
def test_each_further_export_costs_the_same(check_many, also_in_stack_exports):
    def calls(count):
        profile = cProfile.Profile()
        profile.runcall(check_many, count, also_in_stack_exports=also_in_stack_exports)
        return pstats.Stats(profile).total_calls

    small, middle, large = map(calls, (4, 16, 28))
    assert large - middle < 1.05 * (middle - small)


def test_no_export_stays_in_memory_once_it_is_judged(check_many, tmp_path):
    def peak(count):
        tracemalloc.start()
        try:
            check_many(count)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert (peak(70) - peak(20)) / 50 < (tmp_path / "1.json").stat().st_size
