"""The pack under the real Pulumi CLI, with real pulumi_aws programs and a stand-in provider."""

import json
import shutil
import sys

import pytest
from click.testing import CliRunner

from policies.cli import main
from policies.testing.fake_aws import UNKNOWN
from tools.demo import INCIDENTS
from tools.offline import CLI, ROOT

from .real_cli import BROKEN, FIXED, PACK, UP, configured, in_place_of_the_cli, reported, requires

MISPLACED = [("route-target-type", "mandatory")]


@pytest.mark.parametrize(("name", "rule"), INCIDENTS.items())
def test_incident_is_stopped_and_its_fix_is_not(pulumi, name, rule):
    project = pulumi.example(name)
    broken = pulumi.run(project, "preview", *PACK, *BROKEN)
    assert broken.returncode != 0
    assert [it for it in reported(broken) if it[1] == "mandatory"] == [(rule, "mandatory")]
    fixed = pulumi.run(project, "preview", *PACK, *FIXED)
    assert (fixed.returncode, reported(fixed)) == (0, [])


def test_life_of_a_stack(pulumi):
    project = pulumi.example("nodes-never-join")
    assert pulumi.run(project, "up", "--yes", *PACK, *BROKEN).returncode != 0
    assert '"aws:' not in pulumi.must(project, "stack", "export")
    assert "created" in pulumi.must(project, "up", "--yes", *PACK, *FIXED)
    again = pulumi.run(project, "preview", "--expect-no-changes", *PACK)
    assert (again.returncode, reported(again)) == (0, [])
    assert ("node-egress", "mandatory") in reported(pulumi.run(project, "preview", *PACK, *BROKEN))


def test_target_on_a_partly_deployed_stack(pulumi):
    project = pulumi.example("tag-not-propagated")
    # The subnets and the cluster exist. Their routes, and the nodes, do not.
    parts = [word for part in ("Vpc::*", "Subnet::*", "Role::*", "Cluster::*") for word in ("--target", f"**{part}")]
    assert reported(pulumi.run(project, "up", "--yes", *PACK, *FIXED, *parts)) == []
    export = pulumi.must(project, "stack", "export")
    assert "aws:eks/cluster:Cluster" in export
    assert "aws:ec2/routeTable:RouteTable" not in export
    done = pulumi.run(project, "preview", *PACK, "--target", "**InternetGateway::*")
    assert (done.returncode, reported(done)) == (0, [])
    assert reported(pulumi.run(project, "preview", *PACK, *BROKEN)) == [("tags-node-cluster", "mandatory")]


def test_a_known_id_stops_up_with_no_preview(pulumi):
    project = pulumi.example("route-never-settles")
    done = pulumi.run(project, "up", "--skip-preview", "--yes", *PACK)
    assert (done.returncode != 0, reported(done)) == (True, MISPLACED)
    assert "RouteTable::private" not in pulumi.must(project, "stack", "export")


def test_a_deployed_fault_is_reported_once_and_written_to_the_report(pulumi):
    project = pulumi.example("route-never-settles")
    pulumi.must(project, "up", "--yes", "--skip-preview")
    assert reported(pulumi.run(project, "preview", *PACK, EKSGUARD_REPORT="out/report.json")) == MISPLACED
    [finding] = json.loads((project / "out" / "report.json").read_text())["findings"]
    assert 'NAT gateway "nat-a"' in finding["cause"]


ODD_VALUES = """
import base64, pulumi, pulumi_aws as aws
aws.s3.BucketObjectv2("empty", bucket="b", source=pulumi.StringAsset(""))
script = pulumi.Output.secret("echo MARKER")
aws.ec2.LaunchTemplate("plain", user_data=script)
template = aws.ec2.LaunchTemplate("merged", user_data=script.apply(lambda it: base64.b64encode(it.encode()).decode()))
aws.eks.NodeGroup("nodes", cluster_name="c", node_role_arn="r", subnet_ids=["subnet-01"],
    ami_type="AL2_x86_64", version="1.31", scaling_config={"desired_size": 1, "min_size": 1, "max_size": 1},
    launch_template={"id": template.id, "version": "1"})
aws.ec2.Vpc("<{%fg 1%}>", cidr_block=pulumi.Output.secret("MARKER/16"))
"""


def test_empty_asset_and_secrets(pulumi):
    done = pulumi.run(pulumi.program("odd", ODD_VALUES), "preview", *PACK)
    assert [rule for rule, _ in reported(done)] == ["cidr-valid", "coverage", "userdata-encoding", "userdata-format"]
    assert 'VPC "<{ %fg 1%}>" is [secret]' in done.stdout
    assert "MARKER" not in done.stdout + done.stderr


TO_REMEDIATE = """
import pulumi, pulumi_aws as aws
vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
aws.ec2.RouteTable("private", vpc_id=vpc.id, tags={"token": pulumi.Output.secret("MARKER")}, routes=[
    {"cidr_block": "10.8.0.0/16", "transit_gateway_id": aws.ec2transitgateway.TransitGateway("transit").id},
    {"cidr_block": "0.0.0.0/0", "gateway_id": "nat-0123"},
])
"""


def test_remediation(pulumi):
    project = pulumi.program("mended", TO_REMEDIATE)
    done = pulumi.run(project, "up", "--yes", *configured(project, {"route-target-type": "remediate"}))
    assert done.returncode == 0, done.stdout
    export = pulumi.must(project, "stack", "export")
    [table] = [it for it in json.loads(export)["deployment"]["resources"] if it["urn"].endswith("::private")]
    assert table["inputs"]["routes"][0]["transitGatewayId"].startswith("tgw-")
    assert table["inputs"]["routes"][1] == {"cidrBlock": "0.0.0.0/0", "natGatewayId": "nat-0123"}
    assert "MARKER" not in export + done.stdout


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"all": "advisory"}, [("node-egress", "advisory"), ("userdata-embedded-script", "advisory")]),
        ({"all": "mandatory"}, [("node-egress", "mandatory"), ("userdata-embedded-script", "mandatory")]),
        ({"all": "disabled"}, []),
        (
            {
                "all": "disabled",
                "node-egress": "mandatory",
                "exemptions": {"entries": [{"rule": "node-egress", "reason": "Proxy."}]},
            },
            [],
        ),
        ({"all": "disabled", "node-egres": "mandatory", "node-dns": "mandatory"}, [("exemptions", "advisory")]),
    ],
)
def test_levels(pulumi, config, expected):
    project = pulumi.example("nodes-never-join")
    done = pulumi.run(project, "preview", *configured(project, config))
    assert reported(done) == expected, done.stdout + done.stderr
    assert (done.returncode != 0) == any(level == "mandatory" for _, level in expected)


def test_the_command_reads_previews_and_exports(pulumi):
    project = pulumi.example("reservation-zone")

    def check(*arguments):
        return CliRunner().invoke(main, ["check", "-", "--format", "json"], input=pulumi.must(project, *arguments))

    first = pulumi.must(project, "preview", "--json")
    assert UNKNOWN in first
    assert check("preview", "--json").exit_code == 1
    pulumi.must(project, "up", "--yes", "--skip-preview", *FIXED)
    assert check("stack", "export").exit_code == check("preview", "--json", "--show-sames").exit_code == 0
    partial = check("preview", "--json", *BROKEN)
    assert (partial.exit_code, "--show-sames" in partial.stderr) == (2, True)
    [finding] = json.loads(check("preview", "--json", "--show-sames").stdout)["findings"]
    assert finding["rule"] == "capacity-reservation-zone"


READS = """
import pulumi_aws as aws
vpc = aws.ec2.Vpc.get("shared", "vpc-0123")
subnet = aws.ec2.Subnet("public", vpc_id=vpc.id, cidr_block="10.7.0.0/24")
aws.ec2.NatGateway("nat", subnet_id=subnet.id, allocation_id=aws.ec2.Eip("nat").id)
aws.ec2.Subnet("tiny", vpc_id=vpc.id, cidr_block="10.7.1.0/29")
"""


def test_policy_analyze_reads_no_state_and_judges_nothing_from_get(pulumi):
    requires(pulumi, "policy", "analyze")
    project = pulumi.program("reads", READS)
    pulumi.must(project, *UP)
    in_place_of_the_cli(pulumi, f'touch "{pulumi.folder}/exported"; exec "{CLI}" "$@"')
    done = pulumi.run(project, "policy", "analyze", "--json", *PACK)
    assert reported(done) == [("cidr-valid", "mandatory")]
    assert not (pulumi.folder / "exported").exists()


STOCK_PACK = """
from policies import serve
from pulumi_policy import EnforcementLevel, PolicyConfigSchema, ResourceValidationPolicy

def has_tag(args, report):
    if args.resource_type == "aws:ec2/vpc:Vpc" and args.get_config()["key"] not in args.props.get("tags", {}):
        report("It lacks the tag.")

schema = PolicyConfigSchema({"key": {"type": "string"}}, ["key"])
serve([ResourceValidationPolicy("tagged", "VPCs are tagged.", has_tag, EnforcementLevel.MANDATORY, schema)])
"""


def test_a_pack_with_a_stock_policy_below_a_lock_file(pulumi):
    pack = pulumi.folder / "repository" / "pack"
    pack.mkdir(parents=True)
    (pack.parent / "uv.lock").write_text("version = 1\n")
    (pack / "__main__.py").write_text(STOCK_PACK)
    shutil.copy(ROOT / "PulumiPolicy.yaml", pack)
    (pack / "policies").symlink_to(ROOT / "policies")
    (pack / "venv").symlink_to(sys.prefix)
    (pack / "config.json").write_text(json.dumps({"tagged": {"key": "owner"}}))
    project = pulumi.example("route-never-settles")
    done = pulumi.run(project, "preview", "--policy-pack", pack, "--policy-pack-config", pack / "config.json")
    assert reported(done) == [("route-target-type", "mandatory"), ("tagged", "mandatory")]
