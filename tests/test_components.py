"""Programs that use awsx and pulumi-eks: what the model infers, and how findings are worded."""

import cProfile

import pytest

from policies.sources.state import read_stack
from policies.testing.change import Change
from policies.testing.engine import configure, diagnostics_in, requests_for
from policies.testing.program import Lookup, Secret, computed, encoded
from policies.testing.runner import check, connect, preview
from policies.testing.shop import ANYWHERE, NODE_POLICIES, mime, trusting

from .cases import CASES
from .cases.changes.previews import of_change_rules, result_of
from .components import Components, as_components, without_edges

BOTH = pytest.mark.parametrize("deployed", [False, True], ids=["first", "deployed"])
TIERS = ("Public", "Private", "Isolated")


def findings(program, *, deployed, config=None):
    states = program.states(deployed=deployed)
    found = check(states, config).findings
    assert sorted((it.rule, it.level.value) for it in found) == sorted(it[:2] for it in preview(states, config))
    return found


def only(program, rule, *, deployed, config=None):
    (finding,) = findings(program, deployed=deployed, config=config)
    assert finding.rule == rule
    return finding


def arguments(finding):
    return [(it.site.type, it.site.name, it.path) for it in finding.remedies]


def with_cluster(*, vpc=None, **inputs):
    program = Components()
    network = program.vpc(**vpc or {})
    return program, network, program.cluster(network, **inputs)


def self_managed(program, cluster, **inputs):
    role = program.node_role()
    program.admit(cluster, role)
    return program.node_group(cluster, program.profile(role), **inputs)


NODES = {
    "default": lambda program, cluster, **inputs: program.node_group(cluster, None, public_ip=False, **inputs),
    "self-managed": lambda program, cluster, **inputs: self_managed(program, cluster, public_ip=False, **inputs),
    "managed": lambda program, cluster, **inputs: program.managed_group(cluster, program.node_role(), **inputs),
}
EACH_KIND = pytest.mark.parametrize("add_nodes", NODES.values(), ids=NODES)


# Working programs.


@BOTH
@EACH_KIND
@pytest.mark.parametrize("is_given_subnets", [False, True])
def test_private_nodes_beside_a_database_tier_get_nothing(add_nodes, is_given_subnets, deployed):
    program, vpc, cluster = with_cluster(vpc={"tiers": TIERS})
    add_nodes(program, cluster, subnets=vpc.ids("Private") if is_given_subnets else None)
    assert findings(program, deployed=deployed) == []


@BOTH
def test_public_nodes_beside_a_database_tier_get_nothing(deployed):
    program, _, cluster = with_cluster(vpc={"tiers": ("Public", "Isolated"), "nat": False}, tiers=("Public",))
    program.node_group(cluster, None)
    assert findings(program, deployed=deployed) == []


@BOTH
def test_auto_mode_beside_a_database_tier_gets_nothing(deployed):
    program, *_ = with_cluster(vpc={"tiers": TIERS}, auto_mode=True)
    assert findings(program, deployed=deployed) == []


@BOTH
def test_resources_of_the_program_in_the_private_tier_get_nothing(deployed):
    program, vpc, cluster = with_cluster(vpc={"tiers": TIERS})
    group = self_managed(program, cluster, public_ip=False, subnets=vpc.ids("Private"))
    group.parent = None
    profile = {"clusterName": cluster.resource["name"], "subnetIds": vpc.ids("Private")}
    program.add("eks.FargateProfile", "pods", **profile)
    assert findings(program, deployed=deployed) == []


@BOTH
def test_a_bastion_whose_parent_is_the_cluster_is_no_node(deployed):
    program, vpc, cluster = with_cluster(vpc={"tiers": TIERS})
    program.node_group(cluster, None)
    subnet = vpc.output(vpc.subnets["Isolated"][0].id)
    program.add("ec2.Instance", "bastion", ami="ami-0abc", subnetId=subnet).under(cluster.component)
    assert findings(program, deployed=deployed) == []


@BOTH
def test_efa_nodes_are_kept_in_one_zone_by_the_component(deployed):
    program, vpc, cluster = with_cluster()
    placement = program.add("ec2.PlacementGroup", "workers", strategy="cluster")
    template = {"placement": {"groupName": placement["name"]}}
    one_zone = without_edges([vpc.subnets["Private"][0].id], cluster)
    group = program.managed_group(
        cluster, program.node_role(), template=template, subnets=one_zone, instanceTypes=["c5n.18xlarge"]
    )
    placement.under(group.parent)
    assert findings(program, deployed=deployed) == []


# Which cluster a node group component belongs to.


@BOTH
def test_a_managed_group_has_the_version_of_the_only_cluster(deployed):
    program, _, cluster = with_cluster()
    program.managed_group(cluster, program.node_role(), amiType="AL2_x86_64")
    finding = only(program, "node-ami", deployed=deployed)
    assert finding.blocks
    assert arguments(finding)[0] == ("eks:index:ManagedNodeGroup", "workers", "operatingSystem")


def two_clusters():
    program, vpc, new = with_cluster()
    old = program.cluster(program.vpc("other", base="10.1"), "old", version="1.32")
    return program, vpc, new, old


def test_of_two_clusters_a_group_may_belong_to_either():
    program, _, _, old = two_clusters()
    program.managed_group(old, program.node_role(), amiType="AL2_x86_64")
    assert findings(program, deployed=False) == []


@pytest.mark.parametrize("sign", ["subnets", "parent", "dependency", "wrapper"])
def test_of_two_clusters_a_group_belongs_to_the_one_that_it_points_at(sign):
    program, vpc, new, _ = two_clusters()
    subnets = vpc.ids("Private") if sign == "subnets" else None
    component = program.managed_group(new, program.node_role(), amiType="AL2_x86_64", subnets=subnets).parent
    if sign == "parent":
        component.under(new.component)
    elif sign == "dependency":
        component.after(new.group)
    elif sign == "wrapper":
        component.under(wrapper := program.component("acme:index:Platform", "new"))
        new.component.under(wrapper)
    assert only(program, "node-ami", deployed=False).blocks


@pytest.mark.parametrize("token", ["eks.Cluster", "pulumi:pulumi:StackReference"])
def test_a_group_that_points_out_of_the_stack_is_not_blocked_for_the_only_cluster(token):
    program, _, cluster = with_cluster()
    outside = program.add(token, "outside")
    program.managed_group(cluster, program.node_role(), amiType="AL2_x86_64").parent.after(outside)
    states = [state for state in program.states(deployed=False) if state["urn"] != program.urn(outside)]
    assert [it.level for it in preview(states)] == ([] if token == "eks.Cluster" else ["advisory"])


def test_a_group_in_another_vpc_than_the_only_cluster_warns_until_it_names_the_cluster():
    program, _, cluster = with_cluster()
    program.managed_group(cluster, program.node_role(), subnets=program.vpc("other", base="10.1").ids("Private"))
    first = only(program, "node-subnets", deployed=False)
    assert (first.blocks, "may belong to a cluster out of view" in first.note) == (False, True)
    assert only(program, "node-subnets", deployed=True).blocks


# What it inherits.


@EACH_KIND
def test_nodes_with_no_nat_gateway_warn_and_then_block(add_nodes):
    program, _, cluster = with_cluster(vpc={"nat": False})
    add_nodes(program, cluster)
    first, later = (only(program, "node-egress", deployed=deployed) for deployed in (False, True))
    assert later.blocks
    assert first.blocks or "may use" in first.cause
    for finding in (first, later):
        assert arguments(finding)[0] == ("awsx:ec2:Vpc", "net", "natGateways.strategy")
        assert 'natGateways.strategy of awsx.ec2.Vpc "net"' in finding.fix


def test_a_managed_group_inherits_every_subnet_of_a_new_cluster_in_a_deployed_vpc():
    program, _, cluster = with_cluster(vpc={"nat": False})
    network = {it for it in program.declared.values() if it.number < cluster.component.number}
    program.managed_group(cluster, program.node_role())
    finding = only(program, "node-egress", deployed=network.__contains__)
    assert (finding.blocks, ' uses subnet "net-private-1"' in finding.cause) == (True, True)


@BOTH
def test_auto_mode_with_no_nat_gateway(deployed):
    program, *_ = with_cluster(vpc={"nat": False}, auto_mode=True)
    assert only(program, "node-egress", deployed=deployed).cause.startswith('Auto Mode in eks.Cluster "shop"')


@BOTH
def test_a_managed_group_in_an_auto_mode_cluster_with_no_cni(deployed):
    program, _, cluster = with_cluster(auto_mode=True)
    program.managed_group(cluster, program.node_role())
    assert ("eks:index:Cluster", "shop", "useDefaultVpcCni") in arguments(
        only(program, "addon-settings", deployed=deployed)
    )


@BOTH
@pytest.mark.parametrize("has_default_group", [False, True])
@pytest.mark.parametrize(("mode", "argument"), [("API", "accessEntries"), ("CONFIG_MAP", "instanceRoles")])
def test_a_self_managed_role_that_the_cluster_does_not_admit(mode, argument, has_default_group, deployed):
    program, _, cluster = with_cluster(accessConfig={"authenticationMode": mode})
    if mode == "CONFIG_MAP":
        program.aws_auth(cluster)
    elif has_default_group:
        program.node_group(cluster, None)
    program.node_group(cluster, program.profile(program.node_role()))
    (finding,) = (it for it in findings(program, deployed=deployed) if it.rule == "node-authorization")
    assert arguments(finding)[0] == ("eks:index:Cluster", "shop", argument)
    assert "mapRoles" not in finding.fix


def test_a_role_that_is_only_inferred_never_blocks():
    program, _, cluster = with_cluster()
    program.node_group(cluster, program.profile(program.node_role()))
    config = {"node-authorization": "mandatory"}
    assert [only(program, "node-authorization", deployed=it, config=config).blocks for it in (False, True)] == [0, 1]


def test_the_profile_of_a_bastion_is_not_taken_for_that_of_the_nodes():
    program, vpc, cluster = with_cluster()
    profile = program.profile(program.node_role("bastion", policies=()), "bastion")
    program.add("ec2.Instance", "bastion", subnetId=vpc.subnets["Public"][0].id, iamInstanceProfile=profile["name"])
    program.node_group(cluster, {"name": "made-elsewhere"})
    assert findings(program, deployed=False) == []


@pytest.mark.parametrize("is_made_by_cluster", [False, True])
def test_a_node_role_that_is_read_from_the_clusters_outputs(is_made_by_cluster):
    program, _, cluster = with_cluster()
    holder = program.component("eks:index:ServiceRole", "shop-eksRole").under(cluster.component)
    program.add("iam.Role", "shop-eksRole-role", assumeRolePolicy=trusting("eks.amazonaws.com")).under(holder)
    role = program.node_role()
    if is_made_by_cluster:
        holder = program.component("eks:index:ServiceRole", "shop-instanceRole").under(cluster.component)
        role = program.node_role("shop-instanceRole", policies=NODE_POLICIES[1:], parent=holder)
    program.managed_group(cluster, role, nodeRoleArn=computed(Lookup(role["arn"]), cluster.component))
    found = [(it.rule, it.site.name, "instanceRoles output" in it.fix) for it in findings(program, deployed=False)]
    assert found == [("node-iam", "shop-instanceRole-role", True)] * is_made_by_cluster


def test_work_grows_in_line_with_the_number_of_clusters():
    def calls(count):
        program = Components()
        for number in range(count):
            cluster = program.cluster(program.vpc(f"net{number}"), f"shop{number}")
            role = program.node_role(f"node{number}")
            program.managed_group(cluster, role, f"managed{number}")
            program.node_group(cluster, program.profile(role, f"node{number}"), f"own{number}")
        states, profile = program.states(deployed=False), cProfile.Profile()
        profile.runcall(check, states)
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(48) < 2.3 * calls(24)


# The edges of awsx's outputs.


@BOTH
@pytest.mark.parametrize("field", ["gatewayId", "natGatewayId"])
def test_a_nat_gateway_of_awsx_in_each_field(field, deployed):
    program = Components()
    vpc = program.vpc(tiers=TIERS)
    target = {field: vpc.output(vpc.nats[0].id, *vpc.nats)}
    table = vpc.table_id(vpc.tables["Isolated"][0])
    program.add("ec2.Route", "out", routeTableId=table, destinationCidrBlock=ANYWHERE, **target)
    found = [(it.rule, it.blocks) for it in findings(program, deployed=deployed)]
    assert found == [("route-target-type", True)] * (field == "gatewayId")


@BOTH
def test_a_second_default_route_is_reported_on_the_route_that_the_program_wrote(deployed):
    program = Components()
    vpc = program.vpc()
    table = vpc.table_id(vpc.tables["Private"][0])
    program.add("ec2.Route", "mine", routeTableId=table, destinationCidrBlock=ANYWHERE, transitGatewayId="tgw-01")
    finding = only(program, "route-duplicate-destination", deployed=deployed)
    assert (finding.blocks, finding.site.name, finding.remedies[0].site.name) == (True, "mine", "mine")


@BOTH
def test_a_default_route_in_the_main_table_of_an_awsx_vpc_is_the_only_one(deployed):
    program = Components()
    vpc = program.vpc()
    table = vpc.output(vpc.vpc["mainRouteTableId"])
    program.add("ec2.Route", "mine", routeTableId=table, destinationCidrBlock=ANYWHERE, transitGatewayId="tgw-01")
    assert findings(program, deployed=deployed) == []


# The wording.


@BOTH
def test_nodes_with_no_public_ip_in_a_public_vpc(deployed):
    program, _, cluster = with_cluster(vpc={"tiers": ("Public",), "nat": False}, tiers=("Public",))
    program.node_group(cluster, None, public_ip=False)
    finding = only(program, "node-egress", deployed=deployed)
    assert finding.cause.startswith('The default node group of eks.Cluster "shop"')
    assert [it[2] for it in arguments(finding)] == ["privateSubnetIds", "nodeAssociatePublicIpAddress"]


@BOTH
def test_one_zone(deployed):
    program, *_ = with_cluster(vpc={"zones": "a"})
    found = findings(program, deployed=deployed)
    assert "cluster-subnets" in [it.rule for it in found]
    assert {arguments(it)[0] for it in found} == {("awsx:ec2:Vpc", "net", "numberOfAvailabilityZones")}


def test_one_subnet_of_a_vpc_with_two_zones_is_the_clusters_mistake():
    program = Components()
    vpc = program.vpc()
    program.cluster(vpc, network={"subnetIds": vpc.output([vpc.subnets["Private"][0].id])})
    finding = only(program, "cluster-subnets", deployed=True)
    assert arguments(finding) == [("eks:index:Cluster", "shop", "privateSubnetIds")]


@BOTH
def test_a_cluster_with_subnets_and_no_vpc_id(deployed):
    program, _, cluster = with_cluster()
    cluster.group.set(vpcId="vpc-0default")
    assert arguments(only(program, "security-group-cross-vpc", deployed=deployed)) == [
        ("eks:index:Cluster", "shop", "vpcId")
    ]


def test_user_data_that_replaces_the_bootstrap():
    program, _, cluster = with_cluster()
    template = {"imageId": "ami-0abc", "userData": encoded(mime(("text/x-shellscript", "#!/bin/bash\necho hello\n")))}
    program.managed_group(cluster, program.node_role(), template=template)
    finding = only(program, "userdata-bootstrap-missing", deployed=True)
    assert arguments(finding)[0] == ("eks:index:ManagedNodeGroup", "workers", "userData")
    assert "imageId" not in finding.message


def test_a_secret_stays_secret_when_its_finding_is_reworded():
    program, *_ = with_cluster(kubernetesNetworkConfig={"serviceIpv4Cidr": Secret("10.0.16.0/20")})
    finding = only(program, "cidr-service-range", deployed=True)
    assert "kubernetesServiceIpAddressRange" in finding.fix
    assert "10.0.16" not in finding.message


def test_a_resource_that_is_judged_alone_names_its_component():
    program, _, cluster = with_cluster(network={"publicAccessCidrs": ["203.0.113.7"], "endpointPrivateAccess": True})
    (state,) = (it for it in program.states(deployed=False) if it["urn"] == program.urn(cluster.resource))
    call = connect()
    configure(call, {})
    (diagnostic,) = diagnostics_in(call("Analyze", requests_for([state]).each[0]))
    assert diagnostic.message.startswith('publicAccessCidrs of eks.Cluster "shop" is 203.0.113.7')


def test_a_resource_whose_parent_is_a_component_is_still_the_programs_own():
    program = Components()
    vpc = program.vpc()
    table = vpc.table_id(vpc.tables["Private"][0])
    route = program.add(
        "ec2.Route", "net-peer", routeTableId=table, destinationCidrBlock="10.1.0.1/16", gatewayId="vgw-1"
    )
    route.under(vpc.component)
    assert arguments(only(program, "cidr-valid", deployed=True)) == [(route.type, "net-peer", "destinationCidrBlock")]


def _renamed(program, vpc, cluster):
    cluster.component.logical_name, cluster.resource.logical_name = "store", "store-eksCluster"


def _third_zone(program, vpc, cluster):
    inputs = {"vpcId": vpc.vpc.id, "availabilityZone": "us-west-2c", "cidrBlock": "10.0.0.0/20"}
    subnet = program.add("ec2.Subnet", "net-private-3", **inputs).under(vpc.vpc)
    cluster.resource.inputs["vpcConfig"]["subnetIds"] = [it.id for it in (*vpc.subnets["Private"], subnet)]


CHANGES = {
    "version": (lambda program, vpc, cluster: cluster.resource.set(version="1.35"), "change-cluster-version"),
    "authenticationMode": (
        lambda program, vpc, cluster: cluster.resource.set(accessConfig={"authenticationMode": "CONFIG_MAP"}),
        "change-authentication-mode",
    ),
    "kubernetesServiceIpAddressRange": (
        lambda program, vpc, cluster: cluster.resource.set(
            kubernetesNetworkConfig={"serviceIpv4Cidr": "172.21.0.0/16"}
        ),
        "change-replacement",
    ),
    "subnetSpecs[].cidrBlocks": (
        lambda program, vpc, cluster: vpc.subnets["Private"][0].set(cidrBlock="10.0.80.0/21"),
        "change-create-conflict",
    ),
    "numberOfAvailabilityZones": (_third_zone, "change-cluster-subnets"),
    "alias": (_renamed, "change-replacement"),
}


@pytest.mark.parametrize("wanted", CHANGES)
def test_a_change_names_the_argument(wanted):
    program, vpc, cluster = with_cluster()
    old = program.states(deployed=True)
    change, rule = CHANGES[wanted]
    change(program, vpc, cluster)
    found = of_change_rules(result_of(*read_stack(Change(program, old).preview_json(), "file")).findings)
    assert any(it.rule == rule and wanted in it.fix for it in found)
    for finding in found:
        assert {it.site.type for it in finding.remedies} <= {"awsx:ec2:Vpc", "eks:index:Cluster"}
        assert not any(option in finding.fix for option in ("ignoreChanges", "deleteBeforeReplace", "urn:pulumi"))


@pytest.mark.parametrize("rule", sorted({case.rule for case in CASES}))
def test_no_finding_says_to_edit_a_child(rule):
    for case in (case for case in CASES if case.rule == rule and case.deployed):
        written = case.program()
        if written.vpc.parent or written.public[0].parent:
            continue  # it has components of its own
        moved = as_components(case.program())
        children = {
            moved.urn(it) for number, it in moved.declared.items() if it.parent and not written.declared[number].parent
        }
        for finding in check(moved.states(deployed=True), case.config).findings:
            assert finding.rule != "internal-error", finding.message
            assert children.isdisjoint(it.site.urn for it in finding.remedies), (case.name, finding.message)
            assert finding.remedies or finding.site.urn not in children, (case.name, finding.message)
