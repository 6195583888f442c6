from policies.testing.program import computed
from policies.testing.shop import ANYWHERE, SHAPES

from ..case import BLOCK, PASS, WARN, cases_of
from ..parts import (
    default_via,
    fargate,
    private_cluster,
    vpc_config,
)
from ..unread import MAKERS, unread
from .reachability import PROXY, UNATTACHED, database_tier, tiers_of_a_component

case = cases_of("node-network-acl")


def entry(number, low, high, cidr=ANYWHERE, action="allow"):
    return {"ruleNo": number, "protocol": "tcp", "fromPort": low, "toPort": high, "cidrBlock": cidr, "action": action}


HTTPS, REPLIES, EVERYTHING = entry(100, 443, 443), entry(100, 32768, 61000), entry(900, 0, 65535)


def acl(s, subnets, ingress, egress):
    return s.add(
        "ec2.NetworkAcl", "filter", vpcId=s.vpc.id, subnetIds=[it.id for it in subnets], ingress=ingress, egress=egress
    )


@case(BLOCK, shape=SHAPES)
def no_replies(s, shape):
    network_acl = acl(s, [], [HTTPS], [HTTPS])
    for subnet in s.private:
        s.add("ec2.NetworkAclAssociation", subnet.logical_name, subnetId=subnet.id, networkAclId=network_acl.id)
    s.nodes(shape)


@case(BLOCK)
def lower_number_denies(s):
    network_acl = acl(s, s.private[:1], [EVERYTHING], None)
    for number, action in ((200, "allow"), (100, "deny")):
        s.add(
            "ec2.NetworkAclRule",
            action,
            networkAclId=network_acl.id,
            egress=True,
            ruleNumber=number,
            ruleAction=action,
            protocol="-1",
            cidrBlock=ANYWHERE,
        )
    s.managed(subnetIds=[s.private[0].id])


@case(BLOCK)
def adopted_default_with_no_rules(s):
    s.add("ec2.DefaultNetworkAcl", "default", defaultNetworkAclId=s.vpc["defaultNetworkAclId"])
    s.managed()


@case(BLOCK)
def on_the_nat_subnet(s):
    acl(s, s.public[:1], [HTTPS], [EVERYTHING])
    s.managed()


@case(BLOCK)
def linux_with_windows_ports(s):
    acl(s, s.private[:1], [entry(100, 49152, 65535)], [HTTPS])
    s.managed(subnetIds=[s.private[0].id])


@case(WARN)
def some_reply_ports_closed(s):
    acl(s, s.private[:1], [entry(100, 36000, 65535)], [HTTPS])
    s.managed(subnetIds=[s.private[0].id])


@case(BLOCK)
def nat_subnet_with_linux_ports(s):
    acl(s, s.public[:1], [HTTPS, entry(200, 32768, 61000)], [EVERYTHING])
    s.managed()


@case(WARN, private=[True, False])
def between_the_cluster_subnets(s, private):
    """https://github.com/binbashar/le-tf-infra-aws/pull/175"""
    vpc_config(s, endpointPrivateAccess=private)
    rules = [entry(10, 0, 65535, "10.0.11.0/24", "deny"), EVERYTHING]
    acl(s, s.private[:1], rules, rules)
    s.managed(subnetIds=[s.private[0].id])


@case(PASS, ingress=[[REPLIES], [entry(10, 40000, 40000, action="deny"), EVERYTHING]])
def enough(s, ingress):
    acl(s, s.private[:1], ingress, [HTTPS])
    s.managed()


@case(PASS)
def windows_ports(s):
    acl(s, s.private[:1], [entry(100, 49152, 65535)], [HTTPS])
    s.managed(amiType="WINDOWS_CORE_2022_x86_64")


@case(PASS, design=["endpoints", "proxy"])
def vpc_only(s, design):
    inside = [entry(100, 0, 65535, "10.0.0.0/16")]
    acl(s, s.private[:1], inside, inside)
    if design == "endpoints":
        private_cluster(s)
    s.nodes(user_data=s.bootstrap + PROXY * (design == "proxy"))


@case(PASS, maker=MAKERS)
def acl_rules_made_otherwise(s, maker):
    acl = s.add("ec2.NetworkAcl", "closed", vpcId=s.vpc.id, subnetIds=[subnet.id for subnet in s.private])
    unread(s, maker, "NetworkAclEntry", acl)
    s.managed()


@case(BLOCK, first=WARN, shape=["managed", "template"], rules=["inline", "separate"])
def no_replies_on_a_list_of_subnets(s, shape, rules):
    network_acl = acl(s, s.private, [HTTPS], [HTTPS])
    if rules == "separate":
        network_acl.set(ingress=None, egress=None)
        for is_egress in (True, False):
            rule = {"ruleNumber": 100, "ruleAction": "allow", "protocol": "6", "fromPort": 443, "toPort": 443}
            s.add(
                "ec2.NetworkAclRule",
                f"{is_egress}",
                networkAclId=network_acl.id,
                egress=is_egress,
                cidrBlock=ANYWHERE,
                **rule,
            )
    s.nodes(shape)


@case(BLOCK, first=WARN)
def no_replies_on_a_list_with_the_nat_subnet(s):
    acl(s, s.public, [HTTPS], [EVERYTHING])
    s.managed()


@case(BLOCK, first=WARN)
def no_replies_on_every_subnet(s):
    acl(s, s.public + s.private, [HTTPS], [HTTPS])
    s.managed()


@case(BLOCK)
def no_replies_on_the_default_acl_with_a_list(s):
    rules = {"ingress": [HTTPS], "egress": [HTTPS], "subnetIds": [it.id for it in s.public + s.private]}
    s.add("ec2.DefaultNetworkAcl", "default", defaultNetworkAclId=s.vpc["defaultNetworkAclId"], **rules)
    s.managed()


@case(BLOCK)
def no_replies_beside_a_rule_with_an_unknown_block(s):
    acl(s, s.private[:1], [HTTPS, entry(200, 22, 22, f"{s.eip['publicIp']}/32")], [HTTPS])
    s.managed(subnetIds=[s.private[0].id])


@case(BLOCK, first=WARN, kind=["awsx:ec2:Vpc", "acme:index:Network"], by=["list", "association"])
def no_replies_on_the_private_tier_of_a_component(s, kind, by):
    ids = tiers_of_a_component(s, kind)
    network_acl = acl(s, [], [HTTPS], [HTTPS]).set(subnetIds=ids(s.private) if by == "list" else None)
    for subnet in s.private if by == "association" else ():
        subnet_id = computed(subnet.id, *s.public, *s.private)
        s.add("ec2.NetworkAclAssociation", subnet.logical_name, subnetId=subnet_id, networkAclId=network_acl.id)
    s.managed(subnetIds=ids(s.private))


@case(WARN)
def no_replies_for_fargate(s):
    acl(s, s.private, [HTTPS], [HTTPS])
    fargate(s, s.private)


@case(PASS, kind=["awsx:ec2:Vpc", "acme:index:Network", None])
def strict_on_the_database_tier(s, kind):
    database = database_tier(s)
    ids = tiers_of_a_component(s, kind, database) if kind else lambda subnets: [it.id for it in subnets]
    inside = [entry(100, 5432, 5432, "10.0.0.0/16")]
    acl(s, [], inside, inside).set(subnetIds=ids(database))
    s.managed(subnetIds=ids(s.private))


@case(PASS)
def linux_ports_on_the_private_tier_of_a_component(s):
    ids = tiers_of_a_component(s, "awsx:ec2:Vpc")
    acl(s, [], [REPLIES], [HTTPS]).set(subnetIds=ids(s.private))
    s.managed(subnetIds=ids(s.private))


@case(PASS)
def closed_default_acl_that_no_subnet_is_left_on(s):
    s.add("ec2.DefaultNetworkAcl", "default", defaultNetworkAclId=s.vpc["defaultNetworkAclId"])
    acl(s, s.public + s.private, [EVERYTHING], [EVERYTHING])
    s.managed()


@case(BLOCK, first=WARN, also=UNATTACHED)
def closed_to_every_address_behind_a_transit_gateway(s):
    default_via(s, transitGatewayId="tgw-01")
    s.add("ec2.NetworkAcl", "closed", vpcId=s.vpc.id, subnetIds=[subnet.id for subnet in s.private])
    s.managed()
