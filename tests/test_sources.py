"""Other stacks as context: exports, declarations, and what stays undecided."""

import os

import pytest

from policies.sources.places import Places
from policies.testing.runner import blocking, check, deployed, first_preview, verdicts
from policies.testing.shop import Network, Program, Shop

from .estate import cluster_on, ids_of


@pytest.fixture
def network():
    return Network("network")


@pytest.fixture
def exported(tmp_path):
    def config(*programs):
        paths = [tmp_path / f"{number}.json" for number in range(len(programs))]
        for path, program in zip(paths, programs, strict=True):
            path.write_text(program.export(), encoding="utf-16")
        return {"external-resources": {"stackExports": list(map(str, paths))}}

    return config


def test_a_broken_nat_gateway_there_blocks_the_nodes_here(network, exported):
    network.nat.set(subnetId=network.private[0].id)
    [finding] = first_preview(cluster_on(network, network.private), exported(network))
    assert finding[:3] == ("node-egress", "mandatory", "urn:pulumi:dev::shop::aws:eks/nodeGroup:NodeGroup::workers")
    assert 'NAT gateway "nat" of stack network/dev' in finding.message


def test_a_fault_that_breaks_nothing_here_does_not_block(network, exported):
    network.private_route.set(natGatewayId=None, gatewayId=network.nat.id)
    network.route("ipv6", network.private_table, "::/0", gatewayId=network.igw.id)
    network.subnet("twin", "10.0.0.0/24", tags={"kubernetes.io/role/elb": "1"})
    assert verdicts(deployed(cluster_on(network, network.private), exported(network))) == [
        ("tags-subnet-role-tier", "advisory")
    ]


def test_clashes_with_the_other_stack_land_here(network, exported):
    network.private_table.set(routes=[])
    vpc, table, public, subnet = ids_of(
        network, [network.vpc, network.private_table, network.public_table, network.private[0]]
    )
    program = Program("aaa")
    program.add("ec2.Subnet", "wide", vpcId=vpc, cidrBlock="10.0.0.0/20")
    program.add("ec2.Route", "out", routeTableId=table, destinationCidrBlock="0.0.0.0/0", transitGatewayId="tgw-01")
    program.add("ec2.RouteTableAssociation", "again", subnetId=subnet, routeTableId=public)
    found = first_preview(program, exported(network))
    assert blocking(found) == [
        "cidr-subnet-overlap",
        "route-association-duplicate",
        "route-duplicate-destination",
        "route-inline-conflict",
    ]
    assert all("::aaa::" in it.urn for it in found)


def test_the_stack_wins_over_its_own_older_export(network, exported):
    config = exported(network)
    network.remove(network.public_route)
    assert blocking(deployed(network, config)) == ["route-nat-egress", "tags-subnet-role-tier"]


def test_a_declared_reservation_says_only_what_it_is_given(network, exported):
    program = cluster_on(network, network.private[:1])
    target = {"capacityReservationTarget": {"capacityReservationId": "cr-01"}}
    template = program.add(
        "ec2.LaunchTemplate", "gpu", placement={"tenancy": "dedicated"}, capacityReservationSpecification=target
    )
    program.group.set(launchTemplate={"id": template.id})
    config = exported(network)
    for declared, expected in [
        ({"availabilityZone": "us-west-2a"}, []),
        ({"availabilityZoneId": "usw2-az2"}, []),
        ({"availabilityZone": "us-west-2b"}, ["capacity-reservation-zone"]),
        ({"tenancy": "default"}, ["capacity-reservation-match"]),
        ({"reservationType": "capacity-block"}, ["capacity-reservation-market"]),
    ]:
        config["external-resources"]["capacityReservations"] = {"cr-01": declared}
        assert [it.rule for it in first_preview(program, config)] == expected


@pytest.mark.parametrize("content", [None, "", "{", "[]", '{"deployment": {"resources": [1]}}'])
def test_an_unreadable_export_is_named(network, tmp_path, content):
    if content is not None:
        (tmp_path / "network.json").write_text(content)
    config = {"external-resources": {"stackExports": [str(tmp_path / "network.json")]}}
    [finding] = deployed(network, config)
    assert finding[:2] == ("external-resources", "mandatory")
    assert "network.json" in finding.message
    assert verdicts(deployed(network, config | {"all": "disabled", "cidr-valid": "mandatory"})) == [
        ("external-resources", "advisory")
    ]


def test_a_slow_cli_is_cut_off_and_credentials_in_its_errors_are_not_shown(network, tmp_path, monkeypatch):
    fake = tmp_path / "pulumi"
    fake.write_text(
        '#!/bin/sh\ncase "$*" in *slow) exec sleep 20;; esac\necho "error: '
        'https://me:MARKER@host/?sig=MARKER" >&2\nexit 1\n'
    )
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    slow, failed = sorted(
        it.message
        for it in deployed(
            network, {"external-resources": {"stacks": {"*": ["a/slow", "b/fails"]}, "timeoutSeconds": 1}}
        )
    )
    assert "more than 1 seconds" in slow
    assert "b/fails" in failed
    assert "MARKER" not in failed


def test_where_a_relative_path_is_looked_for(tmp_path):
    places = Places(tmp_path / "project" / "src", (tmp_path / "config",))
    for folder in ("project", "config", "project/src"):
        (tmp_path / folder).mkdir()
        (tmp_path / "project" / "Pulumi.yaml").touch()
        (tmp_path / folder / "network.json").touch()
        assert places.find("network.json") == tmp_path / folder / "network.json"


def test_undecided_checks_are_grouped_by_cause_and_can_block(network):
    program = cluster_on(network, network.private[:1])
    [subnet] = ids_of(network, network.private[:1])
    assert deployed(program) == []
    [finding] = [it for it in deployed(program, {"undecided": "mandatory"}) if it.message.startswith(subnet)]
    assert finding.level == "mandatory"
    assert all(
        words in finding.message
        for words in ("is not in this stack", "node-egress", "add its stack to external-resources")
    )


def test_a_whole_deployed_stack_has_nothing_undecided():
    shop = Shop()
    shop.managed()
    shop.nodes(name="own")
    assert check(shop.states(deployed=True)).undecided == []
