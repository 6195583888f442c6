import json
import re
import socket
import subprocess
import sys

import pytest
from werkzeug.serving import make_ssl_devcert

from policies import Level, Rule, violation
from policies.model import NodePool
from policies.sources.aws.account import Account
from policies.sources.aws.transport import Transport
from policies.testing.program import Secret, computed
from policies.testing.runner import blocking, check, deployed, first_preview, verdicts
from policies.testing.shop import Program
from tools.offline import ROOT

from .fake_ec2 import running_aws

LOOKUP = {"external-resources": {"awsLookup": True}, "coverage": "disabled"}
RESERVED = {
    "availabilityZone": "us-west-2a",
    "instanceType": "t3.medium",
    "instancePlatform": "Linux/UNIX",
    "totalInstanceCount": 9,
}


def program_on(aws, cluster_subnets, node_subnets, reservations=()):
    program = Program()
    endpoints = json.dumps([dict.fromkeys(("ec2", "eks", "sts"), aws.url)])
    program.provider.set(endpoints=endpoints, accessKey="provider", secretKey=Secret("MARKER"))
    name = (
        program.add("eks.Cluster", "shop", vpcConfig={"subnetIds": cluster_subnets})["name"]
        if cluster_subnets
        else "shop"
    )
    for number, reservation in enumerate(reservations or [None]):
        group = program.add("eks.NodeGroup", f"nodes-{number}", clusterName=name, subnetIds=node_subnets)
        if reservation:
            target = {"capacityReservationTarget": {"capacityReservationId": reservation}}
            template = program.add("ec2.LaunchTemplate", f"nodes-{number}", capacityReservationSpecification=target)
            group.set(launchTemplate={"id": template.id})
    return program


def test_a_sound_network_passes_and_every_call_is_in_the_documented_policy(aws):
    network = aws.network()
    assert first_preview(program_on(aws, network["private"], network["private"][:1], ["cr-01"]), LOOKUP) == []
    documented = re.findall(r'"ec2:(\w+)"', (ROOT / "docs" / "external-resources.md").read_text())
    assert set(aws.calls) <= {*documented, "GetCallerIdentity"}  # which needs no permission
    assert all(action.startswith("Describe") for action in documented)
    assert aws.calls.count("DescribeRouteTables") == 1
    assert all("Credential=provider/" in it and "/us-west-2/" in it for it in aws.signatures)


@pytest.mark.parametrize("tier", ["public", "private"])
def test_egress_fault(aws, tier):
    network = aws.network(nat=False)
    [finding] = first_preview(program_on(aws, network["private"], network[tier]), LOOKUP)
    assert (finding.rule, finding.level, finding.name) == ("node-egress", "mandatory", "nodes-0")


def test_this_stacks_own_route_replaces_the_live_one(aws):
    network = aws.network()
    program = program_on(aws, network["private"], network["private"])
    program.add(
        "ec2.Route", "out", routeTableId=network["table"], destinationCidrBlock="0.0.0.0/0", transitGatewayId="tgw-01"
    )
    program.add("ec2.RouteTableAssociation", "a", subnetId=network["private"][0], routeTableId=network["table"])
    assert deployed(program, LOOKUP) == []


def test_endpoints_their_groups_acls_and_the_cluster(aws):
    network, ec2 = aws.network(nat=False), aws.client("ec2")
    vpc, subnets = network["vpc"], network["private"]
    group = ec2.create_security_group(GroupName="endpoints", Description="-", VpcId=vpc)["GroupId"]
    for service in ("ec2", "ecr.api", "ecr.dkr"):
        ec2.create_vpc_endpoint(
            VpcId=vpc,
            ServiceName=f"com.amazonaws.us-west-2.{service}",
            VpcEndpointType="Interface",
            PrivateDnsEnabled=True,
            SubnetIds=subnets,
            SecurityGroupIds=[group],
        )
    ec2.create_vpc_endpoint(VpcId=vpc, ServiceName="com.amazonaws.us-west-2.s3", RouteTableIds=[network["table"]])
    aws.client("eks").create_cluster(
        name="shop",
        roleArn="arn:aws:iam::123456789012:role/a",
        resourcesVpcConfig={"subnetIds": subnets, "endpointPrivateAccess": True},
    )
    program = program_on(aws, None, subnets)
    assert blocking(first_preview(program, LOOKUP)) == ["node-security-groups"]
    ec2.authorize_security_group_ingress(
        GroupId=group, IpProtocol="tcp", FromPort=443, ToPort=443, CidrIp="10.0.0.0/16"
    )
    assert first_preview(program, LOOKUP) == []
    [acl] = ec2.describe_network_acls(Filters=[{"Name": "vpc-id", "Values": [vpc]}])["NetworkAcls"]
    ec2.create_network_acl_entry(
        NetworkAclId=acl["NetworkAclId"],
        RuleNumber=1,
        Protocol="-1",
        RuleAction="deny",
        Egress=True,
        CidrBlock="0.0.0.0/0",
    )
    assert [it.rule for it in first_preview(program, LOOKUP)] == ["node-network-acl"]


def test_reservations_are_paged_and_an_unknown_id_is_undecided(aws):
    network = aws.network()
    aws.reservations = {"cr-01": RESERVED, "cr-02": RESERVED}
    program = program_on(
        aws, network["private"], [network["private"][1], "subnet-0123"], [Secret("cr-01"), "cr-02", "cr-03", "cr-04"]
    )
    result = check(program.states(deployed=False), LOOKUP)
    assert [(it.rule, it.site.name) for it in result.findings] == [
        ("capacity-reservation-zone", f"nodes-{n}") for n in (0, 1)
    ]
    assert "cr-01" not in repr(result)
    assert {"cr-03 is not in this stack", "subnet-0123 is not in this stack"} <= {it.reason for it in result.undecided}


def test_the_providers_role_is_assumed(aws):
    network = aws.network()
    program = program_on(aws, network["private"], network["public"])
    program.provider.set(assumeRoles=json.dumps([{"roleArn": "arn:aws:iam::123456789012:role/reader"}]))
    assert blocking(first_preview(program, LOOKUP)) == ["node-egress"]
    assert aws.calls[0] == "AssumeRole"
    assert not any("Credential=provider/" in it for it in aws.signatures[1:])


def test_the_providers_profile_and_the_resources_region(aws, tmp_path, monkeypatch):
    (tmp_path / "credentials").write_text("[team]\naws_access_key_id = team\naws_secret_access_key = a\n")
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", str(tmp_path / "credentials"))
    program = program_on(aws, None, None)
    program.provider.set(accessKey=None, secretKey=None, profile="team")
    program.add("ec2.Subnet", "far", vpcId="vpc-0123", region="eu-west-1")
    assert first_preview(program, LOOKUP) == []
    assert {re.search(r"Credential=(\w+)/\d+/([\w-]+)", it).groups() for it in aws.signatures} == {
        ("team", "eu-west-1"),
        ("team", "us-west-2"),
    }


@pytest.fixture
def loopback_only(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost"), host
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.parametrize(("configured", "used"), [(None, "eu-west-1"), ("us-west-2", "us-west-2")])
def test_the_region_comes_from_where_the_provider_takes_it(aws, monkeypatch, configured, used):
    monkeypatch.setenv("AWS_REGION", "eu-west-1")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "ap-south-1")
    program = program_on(aws, ["subnet-01", "subnet-02"], ["subnet-01"])
    program.provider.set(region=configured)
    assert first_preview(program, LOOKUP) == []
    assert {re.search(r"Credential=\w+/\d+/([\w-]+)", it)[1] for it in aws.signatures} == {used}


def test_the_providers_proxy_carries_the_calls(aws, loopback_only):
    network = aws.network()
    program = program_on(aws, network["private"], network["public"])
    endpoints = {name: f"http://{name}.us-west-2.example.test" for name in ("ec2", "eks", "sts")}
    program.provider.set(endpoints=json.dumps([endpoints]), httpProxy=aws.url, useFipsEndpoint="true")
    assert blocking(first_preview(program, LOOKUP)) == ["node-egress"]
    assert aws.hosts == {"ec2.us-west-2.example.test", "sts.us-west-2.example.test"}


@pytest.mark.parametrize(
    ("settings", "environment", "proxy"),
    [
        ({"https_proxy": "http://own"}, {"HTTPS_PROXY": "http://ambient"}, "http://own"),
        ({"http_proxy": "http://own"}, {}, "http://own"),
        ({"http_proxy": "http://own"}, {"HTTPS_PROXY": "http://ambient"}, "http://ambient"),
        ({"http_proxy": "http://own", "https_proxy": ""}, {}, None),
        ({"https_proxy": "http://own"}, {"NO_PROXY": "amazonaws.com"}, None),
        ({"no_proxy": "example.test, *.amazonaws.com"}, {"HTTPS_PROXY": "http://ambient"}, None),
        ({"no_proxy": "example.test"}, {"HTTPS_PROXY": "http://ambient", "NO_PROXY": "*"}, "http://ambient"),
    ],
)
def test_the_proxy_is_the_one_that_the_provider_would_choose(loopback_only, monkeypatch, settings, environment, proxy):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert Transport(**settings).proxies_for("https://ec2.us-west-2.amazonaws.com").get("https") == proxy


def test_fips(loopback_only, monkeypatch):
    """No call is made: the clients are only asked for their addresses."""
    monkeypatch.delenv("AWS_ENDPOINT_URL")

    def addresses(transport):
        clients = Account("us-west-2", keys=("a", "b", None), transport=transport).connect()
        return [client.meta.endpoint_url for client in clients]

    assert all("fips" in address for address in addresses(Transport(uses_fips=True)))
    assert not any("fips" in address for address in addresses(Transport()))
    monkeypatch.setenv("AWS_USE_FIPS_ENDPOINT", "true")
    assert all("fips" in address for address in addresses(Transport()))


def test_the_providers_ca_bundle_is_found_from_the_users_folder(tmp_path, monkeypatch, loopback_only):
    monkeypatch.setattr("psutil.Process.cwd", lambda process: str(tmp_path))
    monkeypatch.setattr("botocore.endpoint.time.sleep", lambda seconds: None)
    with running_aws(make_ssl_devcert(str(tmp_path / "company"), "localhost")) as aws:
        aws.url = aws.url.replace("127.0.0.1", "localhost")
        program = program_on(aws, ["subnet-01", "subnet-02"], ["subnet-01"])
        [refusal] = first_preview(program, LOOKUP)
        assert "SSLError" in refusal.message
        program.provider.set(customCaBundle="company.crt")
        assert (first_preview(program, LOOKUP), "DescribeSubnets" in aws.calls) == ([], True)


@pytest.mark.parametrize("why", ["a participant", "STS does not answer"])
def test_what_a_shared_vpc_hides_is_undecided(aws, why):
    """The owner's endpoints may serve these nodes."""
    network = aws.network(nat=False)
    aws.client("ec2").modify_vpc_attribute(VpcId=network["vpc"], EnableDnsHostnames={"Value": True})
    program = program_on(aws, network["private"], network["private"])
    [cluster] = (it for it in program.declared.values() if it.type.endswith(":Cluster"))
    cluster.inputs["vpcConfig"]["endpointPrivateAccess"] = True
    assert blocking(first_preview(program, LOOKUP)) == ["node-egress"]
    aws.is_participant = why == "a participant"
    aws.failures = {} if aws.is_participant else {"GetCallerIdentity": ["AccessDenied"]}
    result = check(program.states(deployed=False), LOOKUP)
    assert result.findings == []
    assert any("only to the account that owns the VPC" in cause.reason for cause in result.undecided)


def test_a_participant_still_sees_routes_but_not_tags(aws):
    network = aws.network()
    aws.is_participant = True
    assert first_preview(program_on(aws, network["private"], network["private"]), LOOKUP) == []
    assert blocking(first_preview(program_on(aws, network["private"], network["public"]), LOOKUP)) == ["node-egress"]
    rule = Rule("team-tag", Level.MANDATORY, "")
    rule.check(NodePool)(
        lambda pool: [violation(pool, "", effect="", fix="") for it in pool.subnets if not it.tags.has("owner")]
    )
    program = program_on(aws, network["private"], network["private"])
    assert first_preview(program, LOOKUP, rules=[rule]) == []
    aws.is_participant = False
    assert blocking(first_preview(program, LOOKUP, rules=[rule])) == ["team-tag"]


def test_an_unknown_provider_is_not_guessed_at(aws):
    program = program_on(aws, ["subnet-01", "subnet-02"], ["subnet-01"])
    program.provider.set(profile=computed("team", program.root))
    assert (first_preview(program, LOOKUP), aws.calls) == ([], [])


def test_throttling_is_retried_and_a_refusal_is_a_finding(aws):
    network = aws.network()
    program = program_on(aws, network["private"], network["public"])
    aws.failures = {"DescribeSubnets": ["RequestLimitExceeded"]}
    assert blocking(first_preview(program, LOOKUP)) == ["node-egress"]
    aws.failures = {"DescribeRouteTables": ["UnauthorizedOperation"]}
    [finding] = first_preview(program, LOOKUP)
    assert finding[:2] == ("external-resources", "mandatory")
    assert "DescribeRouteTables failed with UnauthorizedOperation" in finding.message
    assert "MARKER" not in finding.message


def test_a_refused_reservation_hides_no_fault_in_the_network(aws):
    network = aws.network()
    aws.failures = {"DescribeCapacityReservations": ["UnauthorizedOperation"]}
    program = program_on(aws, network["private"], network["public"][:1], ["cr-01"])
    assert blocking(first_preview(program, LOOKUP)) == ["external-resources", "node-egress"]


def test_a_cluster_that_is_not_found_is_undecided(aws):
    assert first_preview(program_on(aws, None, ["subnet-01"]), LOOKUP) == []
    assert "GET /clusters/shop" in aws.calls


def test_time_limit(aws):
    aws.delay = 2
    found = first_preview(
        program_on(aws, ["subnet-01", "subnet-02"], ["subnet-01"]),
        LOOKUP | {"external-resources": {"awsLookup": True, "timeoutSeconds": 0.1}},
    )
    assert verdicts(found) == [("external-resources", "mandatory")]
    assert "within 0.1 seconds" in found[0].message


def test_nothing_is_imported_or_called_when_it_is_off(aws, tmp_path):
    (tmp_path / "stack.json").write_text(program_on(aws, ["subnet-01", "subnet-02"], ["subnet-01"]).export())
    script = (
        "import json, sys; from policies.testing import preview;"
        "preview(json.load(open(sys.argv[1]))['deployment']['resources']); print({'boto3', 'botocore'} & "
        "set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "stack.json"], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert (done.stdout, aws.calls) == ("set()\n", [])
