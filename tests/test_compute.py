"""What the cases cannot show: imports and changes of a managed group, the calendar, and the tables."""

import gzip
import json
import os
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.model.compute.instance_types import ARM, X86, Trait, instance_type
from policies.model.compute.tables import read_rows, table
from policies.model.eks.version import CALENDAR_VARIABLE, Version
from policies.model.userdata.kubelet import TAINT_EFFECTS, Label, is_valid_taint, labels_in, taints_in
from policies.testing.program import Secret, computed
from policies.testing.runner import blocking, check, deployed, first_preview, preview, preview_change, update, verdicts
from policies.testing.shop import Shop
from tools import refresh_tables
from tools.offline import ROOT

from .cases.parts import component, fargate

IMPORTED = {"version": "1.31", "releaseVersion": "ami-0abc", "amiType": "CUSTOM", "instanceTypes": ["m6i.large"]}
RULE = "node-launch-template"


def with_imported_group(template=None, **inputs):
    shop = Shop()
    shop.group = shop.nodes("managed", **template or {}).set(**IMPORTED | inputs)
    return shop


def without_group(states):
    return [state for state in states if not state["type"].endswith(":NodeGroup")]


def test_a_group_with_its_own_image_can_be_imported():
    states = with_imported_group().states(deployed=True)
    assert preview(states, before=without_group(states)) == []
    assert update(states, before=without_group(states)).stopped_at is None


def test_an_imported_group_can_be_resized_and_given_a_new_image():
    after = with_imported_group({"imageId": "ami-0new"}, scalingConfig={"minSize": 1, "desiredSize": 3, "maxSize": 3})
    assert preview_change(with_imported_group(), after) == []


@pytest.mark.parametrize("change", [{"version": "1.32"}, {"releaseVersion": "ami-0new"}, {"capacityType": "SPOT"}])
def test_an_imported_group_cannot_send_those_values_or_be_replaced(change):
    assert blocking(preview_change(with_imported_group(), with_imported_group(**change))) == [RULE]


def test_writing_down_the_version_that_aws_reports_changes_nothing():
    before = with_imported_group(version=None)
    before.group.recorded = {"version": "1.31"}
    assert preview_change(before, with_imported_group()) == []


@pytest.mark.parametrize(("added", "level"), [("instanceType", "mandatory"), ("imageId", "advisory")])
def test_a_new_template_version_adds_what_the_group_has(added, level):
    before = with_imported_group({added: None}, releaseVersion=None, amiType=None)
    after = with_imported_group(releaseVersion=None, amiType=None)
    assert verdicts(preview_change(before, after)) == [(RULE, level)]


def test_the_templates_type_wins_over_the_one_that_an_import_copied():
    shop = with_imported_group({"instanceType": "t2.large", "ebsOptimized": "true"})
    assert blocking(deployed(shop)) == ["node-instance-features"]


@pytest.mark.parametrize(("day", "found"), [("2026-11-25", []), ("2026-11-26", [("cluster-version", "advisory")])])
def test_the_day_on_which_extended_support_ends(monkeypatch, day, found):
    monkeypatch.setenv(CALENDAR_VARIABLE, day)
    assert verdicts(first_preview(Shop())) == verdicts(deployed(Shop())) == found


@given(st.dates(date(2020, 1, 1), date(2060, 1, 1)), st.integers(10, 60), st.sampled_from(["STANDARD", "EXTENDED"]))
def test_the_calendar_never_blocks(day, minor, support):
    shop = Shop()
    shop.cluster.set(version=f"1.{minor}", upgradePolicy={"supportType": support})
    shop.managed(version=f"1.{minor}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(CALENDAR_VARIABLE, day.isoformat())
        assert not [it for it in check(shop.states(deployed=minor % 2 == 0)).findings if it.blocks]


def test_a_date_that_cannot_be_read_is_named(monkeypatch):
    monkeypatch.setenv(CALENDAR_VARIABLE, "tomorrow")
    assert f"{CALENDAR_VARIABLE} is not a date" in [it[0] for it in check(Shop().states(deployed=True)).undecided]


def in_new_process(code):
    environment = {key: value for key, value in os.environ.items() if key != CALENDAR_VARIABLE}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=True).stdout.strip()


def test_a_users_test_on_shop_does_not_follow_the_calendar():
    code = "from policies.testing import Shop, first_preview; print(first_preview(Shop()))"
    assert in_new_process(code) == "[]"


def test_the_pack_follows_the_calendar_and_reads_no_table_at_its_start():
    code = (
        "import policies.analyzer.pack, policies.config, policies.model.eks.version as v; policies.config.Catalog();"
        "print(v.table.cache_info().currsize, v.today() == v.datetime.now(v.UTC).date())"
    )
    assert in_new_process(code) == "0 True"


@given(st.integers(0, 4), st.integers(0, 4), st.integers(1, 4))
def test_sizes_block_exactly_when_they_are_out_of_order(least, desired, most):
    shop = Shop()
    shop.managed(scalingConfig={"minSize": least, "desiredSize": desired, "maxSize": most})
    assert len(check(shop.states(deployed=False)).findings) == (0 if least <= desired <= most else 1)


NAMES = st.from_regex(r"[a-z0-9]([a-z0-9_.-]{0,20}[a-z0-9])?", fullmatch=True)


@given(st.lists(st.tuples(NAMES, NAMES, st.sampled_from(TAINT_EFFECTS)), min_size=1), st.sampled_from(["", "'", '"']))
def test_sound_labels_and_taints_are_read_back_and_pass(items, quote):
    labels, taints = [(key, value) for key, value, _ in items], ["{}={}:{}".format(*item) for item in items]
    text = f"--node-labels={quote}{','.join(map('='.join, labels))}{quote} --register-with-taints={','.join(taints)}"
    assert (list(labels_in(text)), list(taints_in(text))) == (labels, taints)
    assert not any(Label(*label, certain=True).is_malformed for label in labels)
    assert all(map(is_valid_taint, taints))


def test_secret_values_reach_neither_a_message_nor_an_edit():
    shop = Shop()
    shop.cluster.set(version=Secret("1.33.7"))
    shop.managed(version=Secret("1.32"), releaseVersion=Secret("1.29.5-20240828"), labels=Secret({"hidden key": "a"}))
    shop.nodes(name="own", userData=None).set(desiredCapacity=Secret(7777))
    shop.add(
        "ec2.Instance", "one", userData=Secret("#!/bin/bash\n/etc/eks/bootstrap.sh a --register-with-taints=hidden")
    )
    findings = check(shop.states(deployed=False)).findings
    assert {"cluster-version", "node-version-skew", "node-labels", "node-scaling-bounds"} <= {
        it.rule for it in findings
    }
    shown = repr([(it.message, it.fault, [remedy.value for remedy in it.remedies]) for it in findings])
    assert [part for part in ("1.33", "1.32", "1.29", "hidden", "7777") if part in shown] == []


def test_every_row_of_the_tables_can_be_read():
    types = [instance_type(name) for name in table("instance_types")]
    assert {it.architecture for it in types} == {ARM, X86}
    assert {trait for it in types for trait in it.traits} == set(Trait)
    assert all(it.max_interfaces and it.addresses_per_interface for it in types)
    assert all(support.standard_ends <= support.extended_ends for support in supports())


def supports():
    return [Version.parse(name).support for name in table("versions")]


def test_limits_that_the_cni_documents():
    medium = instance_type("t3.medium")
    assert (medium.max_interfaces, medium.addresses_per_interface, instance_type("t99.medium")) == (3, 6, None)


def test_a_refresh_adds_and_corrects_rows_and_keeps_the_rest(tmp_path):
    path = tmp_path / "versions.txt"
    path.write_text("# old\n1.9 2019-01-01 2019-01-01\n1.31 2025-01-01 2026-01-01\n")
    page = b'---\nreleases:\n- {releaseCycle: "1.31", eol: 2025-11-26, eoes: 2026-11-26}\n'
    page += b'- {releaseCycle: "1.20", eol: 2022-11-01}\n---\n\n> Prose: that is not YAML: at all\n'
    refresh_tables.update(path, "# new\n", refresh_tables.version_rows(page))
    assert list(read_rows(path).items()) == [
        ("1.9", "2019-01-01 2019-01-01"),
        ("1.20", "2022-11-01 2022-11-01"),
        ("1.31", "2025-11-26 2026-11-26"),
    ]


def test_a_refresh_reads_what_ec2_describes():
    described = {
        "Hypervisor": "xen",
        "BareMetal": False,
        "ProcessorInfo": {"SupportedArchitectures": ["i386", "x86_64"]},
        "EbsInfo": {"EbsOptimizedSupport": "unsupported"},
        "PlacementGroupInfo": {"SupportedStrategies": ["spread"]},
        "NetworkInfo": {
            "EfaSupported": False,
            "MaximumNetworkCards": 1,
            "DefaultNetworkCardIndex": 0,
            "NetworkCards": [{"MaximumNetworkInterfaces": 3}],
            "Ipv4AddressesPerInterface": 6,
        },
    }
    rows = refresh_tables.instance_type_rows(gzip.compress(json.dumps({"t2.medium": described}).encode()))
    assert rows == {"t2.medium": table("instance_types")["t2.medium"]}


def test_fargate_subnets_that_pulumi_eks_has_yet_to_pick_are_not_counted_as_checked():
    shop = Shop()
    profile = fargate(shop, []).set(subnetIds=[computed(shop.public[0].id, *shop.public, *shop.private)])
    component(shop, profile)
    result = check(shop.states(deployed=False))
    assert result.findings == []
    assert "fargate-subnets" in [rule for it in result.undecided for rule, _ in it[2]]
    assert blocking(deployed(shop)) == ["fargate-subnets"]
