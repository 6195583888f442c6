"""The own state and the second look under the real CLI, on a local backend and on the Pulumi Cloud stand-in."""

import shutil

import pytest

from tools.demo import deploy_old_version
from tools.offline import ROOT

from .fake_cloud import logged_in_to_cloud
from .real_cli import BROKEN, FIXED, PACK, UP, blocked, configured, in_place_of_the_cli, reported, requires, state


@pytest.fixture(params=["local", "cloud"])
def on_each_backend(request, pulumi):
    if request.param == "cloud":
        with logged_in_to_cloud(pulumi):
            yield
    else:
        yield


def test_an_upgrade_is_judged_against_the_own_state(pulumi, on_each_backend):
    project = pulumi.example("skipped-version")
    deploy_old_version(pulumi, project)
    assert blocked(pulumi.run(pulumi.folder, "preview", "--cwd", project, *PACK)) == ["change-cluster-version"]
    assert blocked(pulumi.run(project, "up", "--yes", *PACK, *FIXED)) == []


def test_the_state_is_found_where_the_project_names_an_old_style_backend(pulumi):
    del pulumi.environment["PULUMI_BACKEND_URL"]
    pulumi.environment["PULUMI_DIY_BACKEND_LEGACY_LAYOUT"] = "true"
    pulumi.environment["PULUMI_DIY_BACKEND_IGNORE_DEPRECATION_ERROR"] = "true"
    project = shutil.copytree(ROOT / "examples" / "skipped-version", pulumi.folder / "project")
    with (project / "Pulumi.yaml").open("a") as file:
        file.write("backend:\n  url: file://../state\n")
    pulumi.must(project, "stack", "init", "dev")
    deploy_old_version(pulumi, project)
    assert blocked(pulumi.run(project, "preview", *PACK)) == ["change-cluster-version"]


def test_a_state_that_cannot_be_read_is_undecided(pulumi):
    project = pulumi.example("skipped-version")
    in_place_of_the_cli(pulumi, "echo 'error: no login' >&2; exit 1")
    done = pulumi.run(project, "preview", *configured(pulumi.folder, {"undecided": "advisory"}))
    assert blocked(done) == []
    assert any("own state cannot be read" in it.message and "no login" in it.message for it in done.violations)


def test_the_second_look_stops_the_nodes_and_not_their_fix(pulumi, on_each_backend):
    project = pulumi.example("picked-subnet")
    assert blocked(pulumi.run(project, "up", "--yes", *PACK, *BROKEN)) == ["capacity-reservation-zone"]
    types = {resource["type"] for resource in state(pulumi, project)}
    assert ("aws:eks/cluster:Cluster" in types, "aws:eks/nodeGroup:NodeGroup" in types) == (True, False)
    assert blocked(pulumi.run(project, *UP, *PACK, *FIXED)) == []


MENDED = """
import pulumi, pulumi_aws as aws
from parts import FIXED, Cluster, Network, ZONES

network = Network().route()
table = aws.ec2.RouteTable("edge", vpc_id=network.vpc.id,
    routes=[{"cidr_block": "0.0.0.0/0", "gateway_id": network.igw.id}])
subnet = aws.ec2.Subnet("edge", vpc_id=network.vpc.id, cidr_block="10.0.30.0/24", availability_zone=ZONES[0],
    map_public_ip_on_launch=FIXED)
association = aws.ec2.RouteTableAssociation("edge", subnet_id=subnet.id, route_table_id=table.id)
cluster = Cluster([it.id for it in network.private])
if pulumi.Config().get_bool("nodes"):
    aws.eks.NodeGroup("edge", cluster_name=cluster.eks.name, node_role_arn=cluster.node_role.arn,
        subnet_ids=[subnet.id], scaling_config={"desired_size": 1, "min_size": 1, "max_size": 1},
        opts=pulumi.ResourceOptions(depends_on=[association]))
"""


def with_parts(pulumi, name, source):
    project = pulumi.program(name, source)
    shutil.copy(ROOT / "examples" / "parts.py", project)
    return project


def test_an_export_that_lags_does_not_hide_a_mended_subnet(pulumi, on_each_backend):
    project = with_parts(pulumi, "mended", MENDED)
    pulumi.must(project, *UP)
    lagging = {"PULUMI_SKIP_CHECKPOINTS": "true", "PULUMI_EXPERIMENTAL": "true"}
    broken = pulumi.run(project, *UP, *PACK, "--config", "nodes=true", **lagging)
    assert blocked(broken) == ["node-egress"]
    assert not any(resource["type"].endswith(":NodeGroup") for resource in state(pulumi, project))
    assert blocked(pulumi.run(project, *UP, *PACK, *FIXED, **lagging)) == []


REPLACED = """
import pulumi, pulumi_aws as aws
from parts import FIXED, Cluster, Network

def another_role(args):
    if FIXED and args.type_ == "aws:eks/cluster:Cluster":
        props = args.props if isinstance(args.props, dict) else vars(args.props)
        return pulumi.ResourceTransformationResult(props | {"role_arn": "arn:aws:iam::111122223333:role/x"}, args.opts)

pulumi.runtime.register_stack_transformation(another_role)
network = Network().route()
Cluster([it.id for it in network.private]).self_managed_group(network.private)
"""


def test_replacing_an_auto_named_cluster_does_not_block_its_nodes(pulumi):
    project = with_parts(pulumi, "replaced", REPLACED)
    pulumi.must(project, *UP)

    def cluster_name():
        return next(it["id"] for it in state(pulumi, project) if it["type"] == "aws:eks/cluster:Cluster")

    old = cluster_name()
    pack = configured(pulumi.folder, {"change-replacement": "disabled"})
    assert blocked(pulumi.run(project, "up", "--yes", *pack, *FIXED)) == []
    assert cluster_name() != old


TARGETED = """
import pulumi, pulumi_aws as aws
from parts import FIXED, Cluster, Network

network = Network().route()
table = aws.ec2.RouteTable("nodes", vpc_id=network.vpc.id)
subnet = aws.ec2.Subnet("nodes", vpc_id=network.vpc.id, cidr_block="10.0.30.0/24", availability_zone="us-west-2a")
aws.ec2.RouteTableAssociation("nodes", subnet_id=subnet.id, route_table_id=table.id)
if FIXED:
    aws.ec2.Route("out", route_table_id=table.id, destination_cidr_block="0.0.0.0/0", nat_gateway_id=network.nat.id)
Cluster([it.id for it in network.private]).self_managed_group([subnet])
"""


def test_a_route_that_target_leaves_in_place_is_not_missed(pulumi):
    project = with_parts(pulumi, "targeted", TARGETED)
    pulumi.must(project, *UP, *FIXED)
    assert reported(pulumi.run(project, "preview", *PACK, *BROKEN, "--target", "**Eip::*")) == []
    assert blocked(pulumi.run(project, "preview", *PACK, *BROKEN, "--target", "**Route::out")) == ["node-egress"]


def test_a_pulumi_exception_holds_in_the_preview_and_in_the_update(pulumi):
    requires(pulumi, "policy", "exception")
    project = pulumi.example("picked-subnet")
    match = {
        "policies": ["capacity-reservation-zone"],
        "targets": ["urn:pulumi:dev::picked-subnet::aws:eks/nodeGroup:NodeGroup::gpu"],
    }
    pack = configured(pulumi.folder, {"version": 2, "exceptions": {"EXC-1": {"reason": "Known.", "match": [match]}}})
    for command in (UP, ("preview",)):
        done = pulumi.run(project, *command, *pack, *BROKEN)
        assert (done.returncode, reported(done).count(("capacity-reservation-zone", "mandatory"))) == (0, 1)
