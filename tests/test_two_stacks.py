"""A network stack and a cluster stack that a StackReference joins, under the real CLI."""

import json

import pytest

from .real_cli import FIXED, PACK, configured, reported

RESERVATION = "cr-0123456789abcdef0"
NOT_FOLLOWED = {"followReferences": False}
BOTH_FAULTS = [("capacity-reservation-zone", "mandatory"), ("node-egress", "mandatory")]


@pytest.fixture
def cluster(pulumi):
    network = pulumi.example("two-stacks/network")
    pulumi.must(network, "up", "--yes", "--skip-preview")
    pulumi.must(network, "stack", "export", "--file", "network.json")
    return pulumi.example("two-stacks/cluster")


def test_blocked_with_no_configuration(pulumi, cluster):
    assert reported(pulumi.run(cluster, "preview", *PACK)) == BOTH_FAULTS
    fixed = pulumi.run(cluster, "up", "--yes", *PACK, *FIXED)
    assert (fixed.returncode, reported(fixed)) == (0, [])


@pytest.mark.parametrize(
    ("source", "variables"),
    [
        ({"stackExports": ["../network/network.json"]}, {}),
        ({}, {"EKSGUARD_STACK_EXPORTS": "../network/network.json"}),
        ({"stacks": {"organization/cluster/*": ["{org}/network/{stack}"], "other/*": ["organization/gone/dev"]}}, {}),
    ],
)
def test_blocked_through_each_source(pulumi, cluster, source, variables):
    pack = configured(pulumi.folder, {"external-resources": source | NOT_FOLLOWED})
    broken = pulumi.run(cluster, "preview", *pack, **variables)
    assert (broken.returncode != 0, reported(broken)) == (True, BOTH_FAULTS)
    fixed = pulumi.run(cluster, "preview", *pack, *FIXED, **variables)
    assert (fixed.returncode, reported(fixed)) == (0, [])


def test_undecided_with_no_source(pulumi, cluster):
    done = pulumi.run(
        cluster,
        "preview",
        *configured(
            pulumi.folder, {"undecided": "advisory", "coverage": "advisory", "external-resources": NOT_FOLLOWED}
        ),
    )
    assert (done.returncode, set(reported(done))) == (0, {("undecided", "advisory"), ("coverage", "advisory")})
    assert "is not in this stack" in done.stdout
    assert "node-egress" in done.stdout


def test_a_stack_that_cannot_be_read(pulumi, cluster):
    done = pulumi.run(
        cluster,
        "preview",
        *configured(pulumi.folder, {"external-resources": {"stacks": {"*": ["organization/gone/dev"]}}}),
    )
    assert reported(done) == sorted([*BOTH_FAULTS, ("external-resources", "mandatory")])
    assert "Stack organization/gone/dev is configured, but" in done.stdout


def test_blocked_through_aws(pulumi, aws):
    made = aws.network()
    aws.reservations[RESERVATION] = {"availabilityZone": "us-west-2a", "instanceType": "p5.48xlarge"}
    exports = "".join(f"pulumi.export('{tier}', {json.dumps(made[tier])})\n" for tier in ("public", "private"))
    exports += f"pulumi.export('reservation', '{RESERVATION}')"
    pulumi.must(pulumi.program("network", f"import pulumi\n{exports}"), "up", "--yes", "--skip-preview")
    cluster = pulumi.example("two-stacks/cluster")
    for key, value in {
        "aws:region": "us-west-2",
        "aws:accessKey": "a",
        "aws:secretKey": "b",
        "aws:endpoints[0].ec2": aws.url,
    }.items():
        pulumi.must(cluster, "config", "set", "--path", "--plaintext", key, value)
    pack = configured(pulumi.folder, {"external-resources": {"awsLookup": True}})
    assert reported(pulumi.run(cluster, "preview", *pack)) == BOTH_FAULTS
    assert reported(pulumi.run(cluster, "preview", *pack, *FIXED)) == []
