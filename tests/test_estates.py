"""Several stacks: following references, blaming the stack that causes a break, and saying what is out of view."""

import json

import pytest
from click.testing import CliRunner

from policies.cli import main
from policies.graph import Doubt
from policies.testing import Network, Program, Secret, Shop

from .cases.capacity.parts import reserve, targeting
from .cases.parts import endpoints, tcp, vpc_config
from .estate import Backend, cluster_on, ids_of, judged, levels, reference

CUT_OFF = [("node-egress", "mandatory")]
PARTIAL_VIEW = [("coverage", "advisory")]
LISTED = {"external-resources": {"stacks": {"network/*": ["{org}/shop/{stack}"], "transit/*": ["{org}/shop/{stack}"]}}}


@pytest.fixture
def backend(tmp_path, monkeypatch):
    return Backend(tmp_path, monkeypatch)


@pytest.fixture
def network():
    return Network("network")


def shop_on(network, **options):
    return cluster_on(network, network.private, stack=network.stack, is_referenced=True, **options)


def deployed_states(program):
    return program.states(deployed=True)


def transit_for(network):
    """A stack that supplies the private table's default route."""
    network.remove(network.private_route)
    transit = Program("transit", network.stack)
    [table] = ids_of(network, [network.private_table])
    table = reference(transit, f"acme/network/{network.stack}")(table)
    transit.route = transit.add(
        "ec2.Route", "out", routeTableId=table, destinationCidrBlock="0.0.0.0/0", transitGatewayId="tgw-01"
    )
    return transit


def test_a_reference_is_followed_once_with_no_configuration(backend, network):
    shop = shop_on(network)
    shop.add("s3.Bucket", "logs", bucket=reference(shop, "acme/names/dev")("logs"))
    shop.cluster.set(tags={"team": reference(shop, "acme/teams/dev")("shop")})
    network.remove(network.private_route)
    backend.deploy(network)
    assert levels(judged(shop)) == CUT_OFF
    assert backend.calls == ["acme/network/dev"]
    assert levels(judged(shop, config={"external-resources": {"followReferences": False}})) == PARTIAL_VIEW


def test_the_state_gives_a_references_real_name(backend, network):
    shop = shop_on(network, logical_name="net")
    old = deployed_states(shop)
    shop.add("eks.NodeGroup", "more", **shop.group.inputs)
    network.remove(network.private_route)
    backend.deploy(network)
    assert [it.site.name for it in judged(shop, old).findings if it.blocks] == ["more"]


def test_references_are_followed_onward(backend, network):
    outputs = Network("outputs")
    outputs.remove(*list(outputs.declared.values())[2:])
    reference(outputs, "acme/network/dev")
    reference(outputs, "acme/shop/dev")
    shop = Program()
    ids = reference(shop, "acme/outputs/dev")(ids_of(network, network.private))
    shop.add("eks.NodeGroup", "workers", clusterName="shop", subnetIds=ids)
    network.remove(network.private_route)
    backend.deploy(network, outputs)
    assert levels(judged(shop)) == CUT_OFF
    assert backend.calls == ["acme/network/dev", "acme/outputs/dev"]


def test_a_reference_that_cannot_be_read_never_blocks(backend, network):
    [finding] = judged(shop_on(network), config={"all": "mandatory"}).findings
    assert (finding.rule, finding.blocks) == ("coverage", False)
    assert "acme/network/dev" in finding.fix


def remove_route(s):
    s.remove(s.private_route)
    return "private"


def remove_association(s):
    s.remove(s.associations[s.private[0]])
    return "private-a"


def turn_dns_off(s):
    s.vpc.set(enableDnsSupport=False)
    return "main"


def close_acl(s):
    s.add("ec2.NetworkAcl", "closed", vpcId=s.vpc.id, subnetIds=[it.id for it in s.private])
    return "closed"


def remove_endpoint(s):
    s.remove(s.endpoints["ecr.dkr"])
    return "main"


def close_security_group(s):
    s.endpoint_group.set(ingress=[tcp(443, cidrBlocks=["192.168.0.0/16"])])
    return "endpoints"


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        (remove_route, "node-egress"),
        (remove_association, "node-egress"),
        (turn_dns_off, "node-dns"),
        (close_acl, "node-network-acl"),
        (remove_endpoint, "node-egress"),
        (close_security_group, "node-security-groups"),
    ],
)
def test_a_break_is_blocked_at_its_source(backend, network, change, rule):
    shop = shop_on(network)
    if change in (remove_endpoint, close_security_group):
        network.endpoints = endpoints(network)
        network.remove(network.private_route, network.nat)
        vpc_config(shop, endpointPrivateAccess=True)
    backend.deploy(network, shop)
    old = deployed_states(network)
    assert judged(network, old, LISTED).findings == []
    touched = change(network)
    [finding] = [it for it in judged(network, old, LISTED).findings if it.blocks]
    assert (finding.rule, finding.site.name) == (rule, touched)
    assert "::network::" in finding.site.urn
    assert 'NodeGroup "workers" in stack shop/dev' in finding.cause

    # Once it is deployed all the same, neither stack's next change is blocked.
    backend.deploy(network)
    assert not any(it.blocks for it in judged(network, deployed_states(network), LISTED).findings)
    [warning] = [it for it in judged(shop, deployed_states(shop)).findings if it.rule == rule]
    assert (warning.blocks, warning.is_deployed) == (False, True)
    assert "its cause lies in stack network/dev" in warning.message


def test_a_stack_that_only_adds_a_route_is_blocked_from_removing_it(backend, network):
    transit = transit_for(network)
    backend.deploy(network, transit, shop_on(network))
    old = deployed_states(transit)
    transit.remove(transit.route)
    [finding] = judged(transit, old, LISTED).findings
    assert finding.blocks
    assert finding.cause.startswith('This change deletes Route "out", which breaks')


def test_a_victims_exemption_holds_at_the_source(backend, network):
    backend.deploy(network, shop_on(network))
    old = deployed_states(network)
    remove_route(network)
    entry = {"rule": "node-egress", "stack": "acme/shop/*", "reason": "Uses a proxy."}
    assert judged(network, old, LISTED | {"exemptions": {"entries": [entry]}}).findings == []


def test_a_new_environment_is_not_blocked_by_stacks_that_do_not_exist_yet(backend, network):
    assert levels(judged(network, config=LISTED)) == [("external-resources", "advisory")]
    named = {"external-resources": {"stacks": {"network/*": ["acme/shop/dev"]}}}
    assert levels(judged(network, config=named)) == [("external-resources", "mandatory")]


def test_only_new_faults_block_under_deployed():
    config = {"exemptions": {"deployed": True}}
    shop = Shop()
    shop.remove(shop.private_route)
    shop.private_table.set(routes=[{"cidrBlock": "0.0.0.0/0", "gatewayId": shop.nat.id}])
    old = deployed_states(shop)
    assert [(it.blocks, it.is_deployed) for it in judged(shop, old).findings] == [(True, True)]
    [finding] = judged(shop, old, config).findings
    assert (finding.blocks, finding.note) == (False, "This only warns: the fault is already deployed.")
    shop.private_table.inputs["routes"].insert(0, {"cidrBlock": "10.9.0.0/16", "gatewayId": shop.nat.id})
    assert [("10.9.0.0/16" in it.cause, it.blocks) for it in judged(shop, old, config).findings] == [
        (False, False),
        (True, True),
    ]
    for unknown in ([], Doubt("it cannot be read", "log in")):
        assert all(it.blocks for it in judged(shop, unknown, config).findings if it.rule != "coverage")


def test_mending_part_of_a_deployed_fault_does_not_make_it_new():
    shop = Shop()
    shop.remove(shop.private_route)
    group = shop.managed()
    old = deployed_states(shop)
    config = {"exemptions": {"deployed": True}}
    group.set(subnetIds=[shop.private[1].id])
    assert levels(judged(shop, old, config)) == [("node-egress", "advisory")]
    old = deployed_states(shop)
    group.set(subnetIds=[it.id for it in shop.private])
    assert levels(judged(shop, old, config)) == CUT_OFF


def test_a_fault_behind_an_encrypted_secret_may_be_deployed():
    shop = Shop()
    shop.nodes(user_data="/etc/eks/bootstrap.sh shop")
    shop.cluster.set(name="shop")
    shop.settings.set(userData=Secret(shop.settings.inputs["userData"]))
    old = json.loads(json.dumps(deployed_states(shop)).replace('"plaintext"', '"ciphertext"'))
    [finding] = judged(shop, old, {"exemptions": {"deployed": True}}).findings
    assert (finding.blocks, finding.is_deployed, "may be already deployed" in finding.note) == (False, None, True)


def test_coverage_speaks_only_of_what_the_change_touches(network):
    shop = cluster_on(network, network.private)
    [finding] = judged(shop).findings
    assert (finding.rule, finding.blocks) == ("coverage", False)
    assert "awsLookup" in finding.fix
    old = deployed_states(shop)
    shop.add("s3.Bucket", "logs")
    assert judged(shop, old).findings == []
    shop.group.set(subnetIds=ids_of(network, network.public))
    assert levels(judged(shop, old)) == PARTIAL_VIEW
    assert levels(judged(shop, old, {"coverage": "mandatory"})) == [("coverage", "mandatory")]


def test_coverage_of_a_reservation_and_of_the_old_state():
    shop = Shop()
    group = shop.managed("gpu", targeting(reserve(shop).id), subnetIds=[shop.private[0].id])
    assert "coverage" not in dict(levels(judged(shop)))
    shop.settings.set(**targeting("cr-01"))
    [finding] = [it for it in judged(shop).findings if it.rule == "coverage"]
    assert (finding.site.name, "capacityReservations" in finding.fix) == (group.logical_name, True)
    [finding] = judged(Shop(), Doubt("the backend is slow", "raise the limit")).findings
    assert finding.message.endswith("Fix: raise the limit.")


@pytest.fixture
def exports(tmp_path, monkeypatch, backend):
    """A network, a transit stack and two clusters, in each of two environments."""
    monkeypatch.chdir(tmp_path)
    files = []
    for stack in ("dev", "prod"):
        network = Network("network", stack)
        for program in (transit_for(network), network, shop_on(network), shop_on(network, project="lab")):
            files.append(f"{program.project}-{stack}.json")
            (tmp_path / files[-1]).write_text(program.export())
    return files


def eksguard(*arguments):
    return CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False)


def test_the_entries_of_an_estate_are_written_in_both_directions(exports):
    entries = json.loads(eksguard(*exports, "--format", "external-resources").stdout)["external-resources"]["stacks"]
    projects = {key: [name.split("/")[1] for name in names] for key, names in entries.items()}
    assert projects == {
        "lab/*": ["network", "transit"],
        "network/*": ["lab", "shop", "transit"],
        "shop/*": ["network", "transit"],
        "transit/*": ["lab", "network", "shop"],
    }
    assert entries["shop/*"][0] == "{org}/network/{stack}"


def test_the_audit_gives_the_packs_verdicts(exports, tmp_path, backend):
    def rules(*options):
        return [it["rule"] for it in json.loads(eksguard(*exports, "--format", "json", *options).stdout)["findings"]]

    assert rules() == []
    # The clusters refer to the network alone, so the pack would not see the transit stack's route.
    (tmp_path / "config.json").write_text("{}")
    assert rules("--config", "config.json") == ["node-egress"] * 4
    assert "does not see transit/dev" in eksguard(*exports, "--config", "config.json").stderr
    (tmp_path / "config.json").write_text(eksguard(*exports, "--format", "external-resources").stdout)
    assert rules("--config", "config.json") == []
    assert backend.calls == []


def test_a_name_does_not_join_two_accounts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for account, project in (("111122223333", "one"), ("444455556666", "two")):
        cluster, nodes = Shop(project), Program(f"{project}-nodes")
        cluster.cluster.set(name="main")
        nodes.add("iam.Role", "own")
        nodes.add("eks.Addon", "dns", clusterName="main", addonName="coredns")
        for program in (cluster, nodes):
            (tmp_path / f"{program.project}.json").write_text(program.export().replace("111122223333", account))
    done = eksguard(*(path.name for path in tmp_path.glob("*.json")), "--format", "external-resources")
    assert json.loads(done.stdout)["external-resources"]["stacks"] == {
        "one/dev": ["{org}/one-nodes/dev"],
        "one-nodes/dev": ["{org}/one/dev"],
        "two/dev": ["{org}/two-nodes/dev"],
        "two-nodes/dev": ["{org}/two/dev"],
    }
