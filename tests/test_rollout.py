"""The roll-out guide, from a built wheel to a pack that the service enforces. These tests install packages."""

import io
import json
import subprocess
import sys
import tarfile

import pytest

from policies import about
from policies.testing.shop import Shop
from tools.offline import ROOT

from .catalog import CATALOG
from .fake_cloud import logged_in_to_cloud
from .real_cli import BROKEN, reported


@pytest.fixture
def cloud(pulumi):
    with logged_in_to_cloud(pulumi) as running:
        yield running


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_publishing_the_checkout(pulumi, cloud):
    pulumi.must(ROOT, "policy", "publish", "acme")
    assert cloud.is_complete
    assert (cloud.description["name"], cloud.description["versionTag"]) == ("eksguard", about.version())
    assert {policy["name"] for policy in cloud.description["policies"]} == {rule.name for rule in CATALOG}
    assert len(cloud.upload) < 2_000_000
    with tarfile.open(fileobj=io.BytesIO(cloud.upload)) as archive:
        archive.extractall(pulumi.folder / "unpacked", filter="data")
    pack = pulumi.folder / "unpacked" / "package"
    assert not {"venv", ".tools", ".git"} & {path.name for path in pack.iterdir()}
    (pack / "venv").symlink_to(sys.prefix)
    project = pulumi.example("route-never-settles")
    assert reported(pulumi.run(project, "preview", "--policy-pack", pack)) == [("route-target-type", "mandatory")]


def test_from_a_wheel_to_an_enforced_pack(pulumi, cloud, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT], check=True, capture_output=True
    )
    [wheel] = tmp_path.glob("*.whl")
    # The wheel alone goes into this folder. What it depends on is taken from the tests' own environment.
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path / "site", wheel], check=True
    )
    eksguard = ("env", f"PYTHONPATH={tmp_path / 'site'}", tmp_path / "site" / "bin" / "eksguard")
    assert about.version() in run(tmp_path, *eksguard, "--version").stdout

    shop = Shop()
    shop.private_route.set(natGatewayId=None, gatewayId=shop.nat.id)
    shop.add("ec2.Vpc", "stray", cidrBlock="192.168.0.0/16")
    (tmp_path / "shop.json").write_text(shop.export())
    assert run(tmp_path, *eksguard, "check", "shop.json").returncode == 1
    (tmp_path / "config.json").write_text(
        run(tmp_path, *eksguard, "check", "shop.json", "--format", "exemptions").stdout
    )
    assert run(tmp_path, *eksguard, "check", "shop.json", "--config", "config.json").returncode == 0

    pack = tmp_path / "pack"
    assert run(tmp_path, *eksguard, "init", pack).returncode == 0
    assert "vpc-address-plan" in run(tmp_path, *eksguard, "check", "shop.json", "--rules", pack / "own_rules.py").stdout
    (pack / "venv").symlink_to(sys.prefix)
    pulumi.must(pack, "policy", "publish", "acme")
    assert "vpc-address-plan" in [policy["name"] for policy in cloud.description["policies"]]

    project = pulumi.example("nodes-never-join")
    pulumi.must(project, "up", "--yes", "--skip-preview", *BROKEN)
    pulumi.must(pack, "policy", "enable", "acme/eksguard", "latest", "--config", "policy-config.json")
    # The CLI now downloads the pack, and installs it from its requirements.txt alone. The old fault blocks nobody.
    advisory = pulumi.run(project, "up", "--yes", *BROKEN)
    assert (advisory.returncode, ("node-egress", "advisory") in reported(advisory)) == (0, True), (
        advisory.stdout + advisory.stderr
    )

    (pack / "policy-config.json").write_text(json.dumps({"external-resources": {"stackExports": ["gone.json"]}}))
    pulumi.must(pack, "policy", "enable", "acme/eksguard", "latest", "--config", "policy-config.json")
    assert {("node-egress", "mandatory"), ("external-resources", "mandatory")} < set(
        reported(pulumi.run(project, "preview"))
    )
    # A source that cannot be read stops neither of these, even where they run the program.
    runs_program = ["--run-program"] * pulumi.offers("destroy", "--run-program")
    refreshed = pulumi.run(project, "refresh", "--yes", *runs_program)
    assert (refreshed.returncode, reported(refreshed)) == (0, [])
    destroyed = pulumi.run(project, "destroy", "--yes", *runs_program)
    assert (destroyed.returncode, reported(destroyed)) == (0, [])
    assert not cloud.deployment["deployment"].get("resources")
