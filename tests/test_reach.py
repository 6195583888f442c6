"""The rules about reaching the cluster, where a case cannot show it: updates, the second look, and properties."""

import random

import pytest

from policies.audit import Subject, audit
from policies.config import Config
from policies.sources.gather import Sources
from policies.sources.places import Places
from policies.sources.state import read_state
from policies.testing.runner import check, export_of
from policies.testing.shop import ANYWHERE, Shop

from .cases.nodes.node_egress import no_public_ips
from .cases.nodes.node_network_acl import HTTPS, acl
from .cases.nodes.node_security_groups import dns
from .cases.parts import endpoints, node_group, other_vpc, private_cluster, tcp, vpc_config
from .cases.routing.endpoint_settings import interface
from .cases.routing.security_group_duplicate_rule import OFFICE, group, modern
from .catalog import CATALOG


def resources(shop, *new):
    return read_state(export_of(shop.states(deployed=lambda it: it not in new)), "file")


def judged(subject):
    return audit(subject, Config.from_document(CATALOG, {}), Sources(Places.of_engine)).findings


def second_look(shop, pool):
    existing = resources(shop, pool)
    subject = next(it for it in existing if it.urn == shop.urn(pool))
    return [(it.rule, it.blocks) for it in judged(Subject(existing, "file", about_to_deploy=subject))]


def findings(shop, rule, *new):
    return [it for it in check(shop.states(deployed=lambda it: it not in new)).findings if it.rule == rule]


@pytest.mark.parametrize("shape", ["managed", "template", "mixed", "configuration"])
def test_second_look_blocks_public_subnets_with_no_address(shape):
    shop = Shop()
    no_public_ips(shop)
    assert second_look(shop, shop.nodes(shape, subnets=shop.public)) == [("node-egress", True)]


def test_second_look_blocks_a_template_that_withholds_the_address():
    shop = Shop()
    pool = shop.nodes(subnets=shop.public, networkInterfaces=[{"associatePublicIpAddress": "false"}])
    assert second_look(shop, pool) == [("node-egress", True)]


def test_second_look_only_warns_of_a_group_of_another_vpc_which_may_yet_be_associated():
    shop = Shop()
    pool = shop.nodes(groups=[shop.cluster_group, group(shop).set(vpcId=other_vpc(shop).id).id])
    assert second_look(shop, pool) == [("security-group-cross-vpc", False)]


MISSING = {
    "route": ("node-egress", lambda s: s.remove(s.private_route)),
    "association": ("node-egress", lambda s: s.remove(*(s.associations[it] for it in s.private))),
    "endpoint": ("node-egress", lambda s: s.remove(private_cluster(s)["ec2"])),
    "group rule": ("node-security-groups", lambda s: (endpoints(s), s.endpoint_group.set(ingress=None))),
    "ACL rule": ("node-network-acl", lambda s: acl(s, s.private, None, [HTTPS])),
}


@pytest.mark.parametrize("part", MISSING)
def test_second_look_only_warns_of_what_is_missing(part):
    shop, (rule, remove) = Shop(), MISSING[part]
    remove(shop)
    assert second_look(shop, shop.managed()) == [(rule, False)]


def test_second_look_only_warns_where_endpoints_may_still_serve_a_public_subnet():
    shop = Shop()
    no_public_ips(shop)
    vpc_config(shop, endpointPrivateAccess=True)
    assert second_look(shop, shop.nodes(subnets=shop.public)) == [("node-egress", False)]


def test_second_look_only_warns_where_the_main_table_is_public():
    shop = Shop()
    shop.add("ec2.MainRouteTableAssociation", "main", vpcId=shop.vpc.id, routeTableId=shop.public_table.id)
    pool = shop.nodes(subnets=[shop.subnet("bare", "10.0.20.0/24")])
    assert second_look(shop, pool) == [("node-egress", False)]


def test_an_update_that_adds_a_second_subnet_in_each_zone_of_an_endpoint_blocks():
    """https://github.com/terraform-aws-modules/terraform-aws-vpc/issues/583"""
    shop = Shop()
    added = [shop.subnet(f"more-{zone}", f"10.0.2{n}.0/24", zone=zone) for n, zone in enumerate("ab")]
    endpoint = interface(shop)
    old = resources(shop)
    endpoint.set(subnetIds=[it.id for it in shop.private + added])
    assert [it.blocks for it in findings(shop, "endpoint-settings", *added)] == [True]
    update = Subject(resources(shop), "file", old_state=lambda: old, is_preview=True)
    assert [it.blocks for it in judged(update) if it.rule == "endpoint-settings"] == [True]


def test_the_new_one_of_two_equal_rules_is_blocked():
    shop = Shop()
    web = group(shop)
    new, _ = (modern(shop, name, web.id, cidrIpv4=OFFICE) for name in ("a", "b"))
    assert [(it.site.name, it.blocks) for it in findings(shop, "security-group-duplicate-rule", new)] == [("a", True)]


def test_a_new_rule_only_warns_where_the_default_one_may_have_been_removed():
    shop = Shop()
    new = modern(shop, "out", shop.cluster_group, "Egress", ipProtocol="-1", cidrIpv4=ANYWHERE)
    assert [it.blocks for it in findings(shop, "security-group-duplicate-rule", new)] == [False]


def test_a_further_subnet_that_is_cut_off_is_another_fault():
    shop = Shop()
    shop.remove(shop.private_route, shop.nat, shop.eip)
    pool = shop.managed(subnetIds=[shop.private[0].id])
    [one] = findings(shop, "node-egress")
    assert [it.fault for it in findings(shop, "node-egress", *shop.declared.values())] == [one.fault]
    pool.set(subnetIds=[it.id for it in shop.private])
    [both] = findings(shop, "node-egress")
    assert both.fault != one.fault


@pytest.mark.parametrize("seed", range(25))
def test_dns_is_reported_for_exactly_the_pools_that_refuse_another(seed):
    chance, shop = random.Random(seed), Shop()
    groups = [node_group(shop, f"g{n}", ingress=None) for n in range(4)]
    admitted = {it: chance.sample(groups, chance.randint(1, 4)) for it in groups}
    for target, sources in admitted.items():
        shop.add(
            "ec2.SecurityGroupRule",
            target.logical_name,
            securityGroupId=target.id,
            type="ingress",
            **tcp(10250, sourceSecurityGroupId=shop.cluster_group),
        )
        for source in sources:
            for rule in dns("tcp", "udp", sourceSecurityGroupId=source.id):
                name = f"{target.logical_name}-{source.logical_name}-{rule['protocol']}"
                shop.add("ec2.SecurityGroupRule", name, securityGroupId=target.id, type="ingress", **rule)
    pools = {f"p{n}": chance.sample(groups, chance.randint(1, 2)) for n in range(4)}
    for name, own in pools.items():
        shop.nodes(name=name, groups=[it.id for it in own])
    refusing = {
        name
        for name, own in pools.items()
        if not all(any(source in admitted[it] for it in own for source in other) for other in pools.values())
    }
    named = {it.site.name for found in findings(shop, "node-security-groups") for it in found.remedies}
    assert named & set(pools) == refusing


def test_nodes_behind_a_broken_nat_gateway_are_reported_where_its_own_rule_is_off():
    shop = Shop()
    shop.nat.set(subnetId=shop.private[0].id)
    shop.managed()
    [found] = check(shop.states(deployed=True), {"route-nat-egress": "disabled"}).findings
    assert (found.rule, found.blocks, found.remedies[0].site.name) == ("node-egress", True, "nat")
