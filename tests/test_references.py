"""What a name or an unknown id may be taken to mean."""

import json

import pytest

from policies.graph import Graph
from policies.model.core import kinds
from policies.sources.state import read_state
from policies.testing import Network, Shop
from policies.testing.fake_aws import ACCOUNT
from policies.testing.program import Apply, Lookup, computed
from policies.testing.runner import export_of, first_preview, preview, verdicts

OTHER = "444455556666"


def named_main(project="platform"):
    shop = Shop(project)
    shop.cluster.set(name="main")
    return shop


def nodes_of_main(project="nodes"):
    network = Network(project)
    network.add("eks.NodeGroup", "workers", clusterName="main", subnetIds=[it.id for it in network.private])
    return network


def resources_of(program, origin, *, account=ACCOUNT, deployed=True):
    export = export_of(program.states(deployed=deployed)).replace(ACCOUNT.encode(), account.encode())
    return read_state(export, origin)


def origins_found(resources, kind=kinds.CLUSTER, key="main"):
    graph = Graph(resources)
    (group,) = graph.of_type("aws:eks/nodeGroup:NodeGroup")
    return [match.origin for match in graph.find(kind, key, group)]


def test_a_name_means_the_cluster_of_the_same_account():
    clusters = [*resources_of(named_main(), "here"), *resources_of(named_main("far"), "there", account=OTHER)]
    assert origins_found([*clusters, *resources_of(nodes_of_main(), "nodes")]) == ["here"]
    assert origins_found([*clusters, *resources_of(nodes_of_main(), "nodes", account=OTHER)]) == ["there"]
    assert origins_found([*clusters, *resources_of(nodes_of_main(), "nodes", account="777788889999")]) == []


def test_a_new_group_is_in_the_account_of_its_providers_other_resources():
    program = nodes_of_main()
    program.add("ec2.SecurityGroup", "web", vpcId=program.vpc.id)
    nodes = resources_of(program, "nodes", deployed=lambda it: it.logical_name != "workers")
    assert origins_found([*resources_of(named_main(), "here"), *nodes]) == ["here"]


@pytest.mark.parametrize(
    "setting",
    [
        {"region": "eu-west-1"},
        {"allowedAccountIds": json.dumps([OTHER])},
        {"assumeRole": json.dumps({"roleArn": f"arn:aws:iam::{OTHER}:role/deploy"})},
        {"assumeRoles": json.dumps([{"roleArn": f"arn:aws:iam::{it}:role/deploy"} for it in (ACCOUNT, OTHER)])},
    ],
    ids=lambda setting: next(iter(setting)),
)
def test_a_providers_settings_place_a_new_stack(setting):
    program = Network("nodes")
    program.add("eks.NodeGroup", "workers", clusterName="main", subnetIds=["subnet-01"])
    cluster = resources_of(named_main(), "here")
    assert origins_found([*cluster, *resources_of(program, "nodes", deployed=False)]) == ["here"]
    program.provider.set(**setting)
    assert origins_found([*cluster, *resources_of(program, "nodes", deployed=False)]) == []


def test_where_the_account_is_not_known_another_vpc_means_another_cluster():
    nodes = resources_of(nodes_of_main(), "nodes", deployed=False)
    assert origins_found([*resources_of(named_main(), "here"), *nodes]) == []


def test_a_role_is_found_by_name_in_its_own_account_and_by_arn_in_any():
    shop = named_main()
    shop.role.set(name="nodes")
    resources = [*resources_of(shop, "there", account=OTHER), *resources_of(nodes_of_main(), "nodes")]
    assert origins_found(resources, kinds.ROLE, "nodes") == []
    assert origins_found(resources, kinds.ROLE, f"arn:aws:iam::{OTHER}:role/nodes") == ["there"]


@pytest.mark.parametrize("is_other_login", [False, True])
def test_one_stack_with_two_providers(is_other_login):
    shop = named_main()
    provider = shop.add(
        "pulumi:providers:aws", "second", region="us-west-2", profile="prod" if is_other_login else None
    )
    group = shop.managed(clusterName="main", amiType="AL2_x86_64")
    group.state["provider"] = f"{shop.urn(provider)}::provider"
    provider.state["id"] = "provider"
    shop.cluster.set(version="1.33")
    assert verdicts(first_preview(shop)) == [("node-ami", "mandatory")] * (not is_other_login)


# An unknown id that may not be what its edges suggest.


def assert_only_warns(states, rule, reason):
    (found,) = preview(states)
    assert (found.rule, found.level) == (rule, "advisory")
    assert reason in found.message


@pytest.mark.parametrize("token", ["ssm.Parameter", "random:index/randomShuffle:RandomShuffle"])
def test_a_list_with_an_id_from_a_store(token):
    shop = Shop()
    store = shop.add(token, "second-subnet", value=shop.private[1].id)
    shop.cluster.set(vpcConfig={"subnetIds": [shop.private[0].id, store["value"]]})
    assert_only_warns(shop.states(deployed=False), "cluster-subnets", '"second-subnet"')


def test_a_target_that_is_unknown_although_its_source_exists():
    shop = Shop()
    route = shop.route("office", shop.private_table, "172.16.0.0/12")
    route.set(gatewayId=computed(Lookup(shop.add("ec2.VpnGateway", "vpn", vpcId=shop.vpc.id).id), shop.nat))
    states = shop.states(deployed=lambda it: it.logical_name != "vpn")
    assert "mandatory" not in [it.level for it in preview(states)]


@pytest.mark.parametrize("is_in_outside_vpc", [False, True])
def test_a_literal_id_that_apply_adds_to_a_list(is_in_outside_vpc):
    shop = Shop()
    subnet = shop.subnet("new", "10.0.20.0/24", shop.private_table)
    if is_in_outside_vpc:
        subnet.set(vpcId="vpc-01")
        shop.remove(shop.associations[subnet])
    shop.cluster.set(vpcConfig={"subnetIds": Apply(lambda new: [new, "subnet-01"], (subnet.id,))})
    blocks = ("cluster-subnets", "mandatory") in verdicts(first_preview(shop))
    assert blocks is not is_in_outside_vpc  # nothing can be in a VPC that is not made yet


def test_a_node_of_an_outside_cluster_whose_tags_are_unknown():
    shop = Shop()
    script = f"#!/bin/bash\necho {shop.cluster['name']} > /etc/peer\n/etc/eks/bootstrap.sh legacy\n"
    tags = [{"key": "kubernetes.io/cluster/legacy", "value": "owned", "propagateAtLaunch": True}]
    shop.nodes(user_data=script).set(tags=computed(tags, shop.vpc))
    assert_only_warns(shop.states(deployed=False), "userdata-bootstrap", "may tie it to another cluster")
    assert preview(shop.states(deployed=True)) == []
