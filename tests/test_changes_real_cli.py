"""Deploy, edit and preview under the real Pulumi CLI. `programs/changing.py` makes many changes in each run."""

import os
import shutil
from pathlib import Path

import pytest

from policies.sources.state import read_stack
from tools.offline import ROOT, Pulumi

from .cases.changes.previews import of_change_rules, result_of
from .real_cli import PACK

PROGRAM = Path(__file__).parent / "programs" / "changing.py"
REFUSED = [
    ("change-authentication-mode", "mandatory", "shop"),
    ("change-cluster-subnets", "mandatory", "shop"),
    ("change-cluster-version", "mandatory", "shop"),
    ("change-create-conflict", "mandatory", "grows"),
    ("change-create-conflict", "mandatory", "nat"),
    ("change-create-conflict", "mandatory", "public-out"),
    ("change-create-conflict", "mandatory", "storage-a"),
    ("change-delete-in-use", "mandatory", "shop"),
    ("change-replacement", "advisory", "managed"),
]


def deploy(folder):
    pulumi = Pulumi(folder)
    # The stand-in provider echoes any resource, so it serves for aws-auth too.
    stand_in = folder / "pulumi-resource-kubernetes"
    stand_in.write_text(f"#!/bin/sh\nexec '{ROOT / 'tools' / 'bin' / 'pulumi-resource-aws'}'\n")
    stand_in.chmod(0o755)
    pulumi.environment["PATH"] += f"{os.pathsep}{folder}"
    project = pulumi.program("changing", "")
    shutil.copy(PROGRAM, project / "__main__.py")
    pulumi.must(project, "up", "--yes", "--skip-preview")
    pulumi.environment["PUBLIC_TABLE"] = pulumi.must(project, "stack", "output", "publicTable").strip()
    return pulumi, project


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    """For tests that only preview."""
    return deploy(tmp_path_factory.mktemp("changing"))


def found(violations):
    return sorted((it.rule, it.level, it.urn.rpartition("::")[2]) for it in violations)


def test_refused_changes_are_stopped(deployed):
    pulumi, project = deployed
    done = pulumi.run(project, "preview", *PACK, EDIT="refused")
    assert (done.returncode != 0, found(of_change_rules(done.violations))) == (True, REFUSED)


def test_the_command_finds_the_same_in_the_previews_json(deployed):
    pulumi, project = deployed
    preview = pulumi.must(project, "preview", "--json", "--show-sames", EDIT="refused")
    findings = of_change_rules(result_of(*read_stack(preview.encode(), "file")).findings)
    assert sorted((it.rule, it.level.value, it.site.name) for it in findings) == REFUSED


def test_only_the_targeted_change_is_judged(deployed):
    pulumi, project = deployed
    done = pulumi.run(project, "preview", *PACK, "--target", "**Subnet::grows", EDIT="refused")
    assert found(of_change_rules(done.violations)) == [("change-create-conflict", "mandatory", "grows")]


def test_harmful_changes_are_found_by_the_other_rules(deployed):
    pulumi, project = deployed
    reported = found(pulumi.run(project, "preview", *PACK, EDIT="harmful").violations)
    assert [it for it in reported if it[0].startswith("change-")] == []
    assert {(rule, name) for rule, _, name in reported} >= {
        ("node-egress", "managed"),
        ("node-authorization", "own"),
        ("endpoint-settings", "ssm"),
        ("addon-settings", "coredns"),
    }


def test_the_sound_way_passes_the_preview_and_the_update(tmp_path):
    pulumi, project = deploy(tmp_path)
    for edit in ("sound", "finished"):
        for command in (["preview"], ["up", "--yes", "--skip-preview"]):
            done = pulumi.run(project, *command, *PACK, EDIT=edit)
            assert (done.returncode, of_change_rules(done.violations)) == (0, []), done.stdout
    again = pulumi.run(project, "preview", "--expect-no-changes", *PACK, EDIT="finished")
    assert (again.returncode, of_change_rules(again.violations)) == (0, []), again.stdout
