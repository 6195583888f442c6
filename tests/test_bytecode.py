"""The pack's one file of bytecode must never outlive its sources, or stop the pack."""

import shutil

import pytest

from tools.engine import play, requests_for, started
from tools.offline import ROOT
from tools.shop import Shop

from .harness import verdicts

RULE = "policies/rules/addressing/cidr_valid.py"
BLOCKED = [("cidr-valid", "mandatory")]


@pytest.fixture
def pack(tmp_path):
    """A copy that has run once."""
    folder = tmp_path / "pack"
    shutil.copytree(ROOT / "policies", folder / "policies", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("__main__.py", "PulumiPolicy.yaml"):
        shutil.copy(ROOT / name, folder)
    assert judged(folder) == BLOCKED
    return folder


def judged(pack):
    shop = Shop()
    shop.subnet("odd", "10.0.20.0/29")
    with started(pack) as (call, _):
        return verdicts(play(call, requests_for(shop.states(deployed=True))))


def bundle_of(pack):
    [bundle] = pack.glob("policies/__pycache__/bundle-*")
    return bundle


def make_advisory(file):
    file.write_text(file.read_text().replace("Level.MANDATORY", "Level.ADVISORY"))


def test_the_next_preview_needs_only_the_bundle(pack):
    written = bundle_of(pack).stat().st_mtime_ns
    for folder in list(pack.glob("policies/*/**/__pycache__")):
        shutil.rmtree(folder)
    assert judged(pack) == BLOCKED
    assert list(pack.glob("policies/*/**/__pycache__")) == []
    assert bundle_of(pack).stat().st_mtime_ns == written


def test_a_rule_that_is_edited_removed_or_added_counts_at_once(pack):
    rule = pack / RULE
    source = rule.read_text()
    make_advisory(rule)
    assert judged(pack) == [("cidr-valid", "advisory")]
    rule.unlink()
    assert judged(pack) == []
    rule.with_name("renamed.py").write_text(source)
    assert judged(pack) == BLOCKED


def test_a_copied_pack_runs_its_own_rules(pack, tmp_path):
    copy = shutil.copytree(pack, tmp_path / "copy")
    make_advisory(copy / RULE)
    assert (judged(copy), judged(pack)) == ([("cidr-valid", "advisory")], BLOCKED)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"None"])
def test_a_damaged_bundle_is_made_again(pack, damage):
    bundle = bundle_of(pack)
    whole = bundle.read_bytes()
    bundle.write_bytes(damage(whole))
    assert judged(pack) == BLOCKED
    assert bundle.stat().st_size > len(whole) * 0.9


def test_the_pack_runs_where_it_cannot_write(pack):
    cache = bundle_of(pack).parent
    shutil.rmtree(cache)
    cache.touch()  # unlike a permission, a file in the way also stops root
    assert judged(pack) == BLOCKED
