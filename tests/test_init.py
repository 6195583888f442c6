"""`eksguard init`, and how a file of own rules is loaded."""

import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from policies import about, model
from policies.cli import rules_file
from policies.inputs import InputError
from policies.rules.loading import load_rules
from policies.testing import Shop, preview_change, verdicts
from tools.offline import ROOT

from .real_cli import reported
from .test_command import eksguard

OLD_DESCRIPTION = "runtime:\n  name: python\n  options:\n    virtualenv: venv\nversion: 0.1.0\n"
SECOND_RULE = """
named = Rule("vpc-named", Level.MANDATORY, "A VPC has no Name tag.")

@named.check(Vpc)
def unnamed(vpc):
    if not vpc.tags.has("Name"):
        yield violation(vpc, f"{vpc} has no name.", effect="Nobody finds it.", fix="tag it")
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture
def pack():
    assert eksguard("init", "pack").exit_code == 0
    return Path("pack").absolute()


@pytest.fixture
def old_pack(pack):
    for folder in (pack, pack / "eksguard"):
        (folder / "PulumiPolicy.yaml").write_text(OLD_DESCRIPTION)
    (pack / "eksguard" / "bytecode.py").write_text("removed since")
    (pack / "requirements.txt").write_text(
        "pulumi>=3.0,<4\r\npulumi_policy >= 1.19, <1.22  # a comment\r\nrequests\r\n"
    )
    (pack / "__main__.py").write_text("serve([own_rules.address_plan])")
    (pack / "test_own_rules.py").unlink()
    return pack


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def run_pytest(folder):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True, text=True, check=False
    )


def test_what_exists_is_kept(tmp_path):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack" / "own_rules.py").write_text("mine")
    (tmp_path / "pack" / "__main__.py").symlink_to(tmp_path / "dangling")
    assert "kept  pack/own_rules.py" in eksguard("init", "pack").stdout
    assert (tmp_path / "pack" / "own_rules.py").read_text() == "mine"
    assert not (tmp_path / "dangling").exists()
    assert not (tmp_path / "pack" / "test_own_rules.py").exists()
    assert (tmp_path / "pack" / "eksguard" / "rules" / "nodes" / "node_egress.py").exists()
    again = eksguard("init", "pack").stdout
    assert not any(words in again for words in ("wrote", "out of date", "They need"))


def test_the_example_test_passes_and_can_fail(pack):
    assert "2 passed" in run_pytest(pack).stdout
    rules = pack / "own_rules.py"
    rules.write_text(rules.read_text().replace("and not PLAN", "and PLAN"))
    assert "2 failed" in run_pytest(pack).stdout


def test_the_pack_runs_a_rule_that_is_listed_nowhere(pack, pulumi):
    with open(pack / "own_rules.py", "a") as rules:
        rules.write(SECOND_RULE)
    (pack / "venv").symlink_to(sys.prefix)
    project = pulumi.program("lab", "import pulumi_aws as aws\naws.ec2.Vpc('lab', cidr_block='192.168.0.0/16')")
    done = pulumi.run(project, "preview", "--policy-pack", pack)
    assert reported(done) == [("vpc-address-plan", "advisory"), ("vpc-named", "mandatory")]


def test_with_its_configuration_only_new_faults_can_block(pack):
    config = json.loads((pack / "policy-config.json").read_text()) | {"all": "mandatory"}
    broken = Shop()
    broken.private_route.set(natGatewayId=None, gatewayId=broken.nat.id)
    assert verdicts(preview_change(Shop(), broken, config)) == [("route-target-type", "mandatory")]
    assert verdicts(preview_change(broken, broken, config)) == [("route-target-type", "advisory")]


def test_an_older_copy_is_pointed_out_and_left_alone(old_pack):
    assert "is out of date: it is from release 0.1.0" in eksguard("init", "pack").stdout
    assert (old_pack / "eksguard" / "bytecode.py").exists()


def test_upgrade(old_pack, tmp_path):
    before = contents(old_pack)
    said = eksguard("init", "pack", "--upgrade").stdout
    assert f"from 0.1.0 to {about.version()}" in said
    assert contents(old_pack) == before
    assert not (old_pack / "eksguard" / "bytecode.py").exists()
    assert [path.read_text() for path in tmp_path.glob("eksguard-previous-*/eksguard/bytecode.py")] == ["removed since"]
    for words in (
        "toolchain: pip",
        "raise `version` (now 0.1.0)",
        "add `protobuf",
        "has `pulumi>=3.0,<4`",
        "__main__.py",
    ):
        assert words in said
    assert "pulumi-policy" not in said
    again = eksguard("init", "pack", "--upgrade").stdout
    assert ("is up to date" in again, "toolchain: pip" in again, "raise" in again) == (True, True, False)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda copy: (copy / "PulumiPolicy.yaml").write_text("version: 10.0.0"), "is newer"),
        (lambda copy: (copy / "PulumiPolicy.yaml").write_text("version: ["), "not valid YAML"),
        (lambda copy: (copy / "about.py").unlink(), "is not a copy"),
        (lambda copy: (copy / "cli").mkdir(), "is not a copy"),
        (lambda copy: copy.symlink_to(copy.rename(copy.with_name("clone"))), "is not a copy"),
    ],
)
def test_upgrade_replaces_only_an_older_copy(old_pack, change, words):
    change(old_pack / "eksguard")
    done = eksguard("init", "pack", "--upgrade")
    assert (done.exit_code, words in done.stderr) == (2, True)
    assert (old_pack / "eksguard" / "bytecode.py").exists()


def test_upgrade_needs_a_pack(pack):
    shutil.rmtree(pack / "eksguard")
    assert eksguard("init", "pack", "--upgrade").exit_code == 2


def test_every_rule_and_stock_policy_in_a_file_is_found(tmp_path):
    (tmp_path / "beside_own_rules.py").write_text(
        "from policies import Level, Rule\nfar = Rule('far', Level.ADVISORY, '')"
    )
    (tmp_path / "own.py").write_text(
        """
from __future__ import annotations
from dataclasses import dataclass
import pulumi_policy
from policies import Level, Rule
from beside_own_rules import far

@dataclass
class Team:
    name: str

def made(name):
    return Rule(name, Level.ADVISORY, "")

rule = made("first")
rule = alias = made("second")
by_team = {team.name: [made(team.name)] for team in [Team("red")]}
later = []
later += [later, made("appended")]
stock = pulumi_policy.StackValidationPolicy("stock", "A stock policy.", lambda args, report: None)
""",
        encoding="utf-8-sig",
    )
    assert [it.name for it in load_rules("own.py")] == ["far", "first", "second", "red", "appended", "stock"]
    assert "are not checked: stock" in eksguard("check", "-", "--rules", "own.py", input="").stderr


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("\n\nRule()", r"NameError: name 'Rule' is not defined \(line 3\)"),
        ("\ndef (", r"SyntaxError: .*line 2"),
        ("raise SystemExit(1)", "SystemExit"),
        (None, "loaded: No such file or directory$"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_pointed_into(tmp_path, source, words):
    if source:
        (tmp_path / "own.py").write_text(source)
    with pytest.raises(InputError, match=words):
        rules_file.own_rules(str(tmp_path / "own.py"))


def test_the_code_in_the_guide_works(pack):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs" / "writing-rules.md").read_text(), re.M | re.S)
    files = defaultdict(str)
    for block in blocks:
        files[block.partition("\n")[0].removeprefix("# ")] += block
    assert set(files) == {"own_rules.py", "test_own_rules.py"}
    for name, source in files.items():
        (pack / name).write_text(source)
    done = run_pytest(pack)
    assert f"{files['test_own_rules.py'].count('def test_')} passed" in done.stdout, done.stdout


def test_the_model_has_what_the_guide_says():
    rows = re.findall(r"^\| `([A-Z]\w+)` \|(.*)", (ROOT / "docs" / "writing-rules.md").read_text(), re.M)
    named = [(cls, member) for cls, cells in rows for member in re.findall(r"`([a-z_]+)[`(]", cells)]
    assert len(named) > 20
    assert [(cls, member) for cls, member in named if not hasattr(getattr(model, cls), member)] == []
