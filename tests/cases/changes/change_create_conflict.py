from policies.testing.program import Secret
from policies.testing.shop import ANYWHERE

from ..case import BLOCK, PASS, WARN, changes_of
from ..parts import inline, tcp
from .parts import NOT_KNOWN_YET, delete_first, rename, spare_subnet

case = changes_of("change-create-conflict")


@case(BLOCK, edit=[{"cidrBlock": "10.0.16.0/20"}, {"cidrBlock": "10.0.20.0/25"}, {"availabilityZone": "us-west-2b"}])
def subnet_replaced_on_its_own_block(s, edit):
    """https://github.com/pulumi/pulumi-awsx/issues/520"""
    subnet = spare_subnet(s)
    yield
    subnet.set(**edit)


@case(PASS)
def subnet_replaced_on_a_free_block(s):
    subnet = spare_subnet(s)
    yield
    subnet.set(cidrBlock="10.0.32.0/20")


@case(PASS)
def subnet_deleted_first(s):
    subnet = spare_subnet(s)
    yield
    delete_first(subnet.set(cidrBlock="10.0.16.0/20"))


@case(BLOCK)
def subnet_deleted_first_but_retained(s):
    subnet = spare_subnet(s)
    subnet.state["retainOnDelete"] = True
    yield
    delete_first(subnet.set(cidrBlock="10.0.16.0/20"))


@case(BLOCK, alias=[True, False])
def subnet_renamed_and_resized(s, alias):
    subnet = spare_subnet(s)
    yield
    rename(s, subnet, alias=alias).set(cidrBlock="10.0.16.0/20")


@case(BLOCK)
def subnet_takes_the_block_that_another_leaves(s):
    subnet = spare_subnet(s)
    yield
    subnet.set(cidrBlock="10.0.21.0/24")
    spare_subnet(s, "new")


@case(WARN)
def subnet_races_with_one_that_is_deleted_first(s):
    subnet = spare_subnet(s)
    yield
    delete_first(subnet.set(cidrBlock="10.0.21.0/24"))
    spare_subnet(s, "new")


@case(PASS)
def subnet_waits_for_one_that_is_deleted_first(s):
    subnet = spare_subnet(s)
    yield
    delete_first(subnet.set(cidrBlock="10.0.21.0/24"))
    spare_subnet(s, "new").after(subnet)


@case(WARN)
def subnet_that_may_not_be_replaced_after_all(s):
    subnet = spare_subnet(s)
    yield
    subnet.set(availabilityZone=NOT_KNOWN_YET)


@case(PASS)
def same_block_in_another_vpc(s):
    subnet, other = spare_subnet(s), s.add("ec2.Vpc", "other", cidrBlock="10.0.0.0/16")
    yield
    subnet.set(vpcId=other.id)


@case(BLOCK)
def ipv6_block(s):
    subnet = spare_subnet(s).set(ipv6CidrBlock="2001:db8:0:101::/64")
    yield
    subnet.set(cidrBlock="10.0.21.0/24")


@case(BLOCK)
def secret_block(s):
    subnet = spare_subnet(s)
    yield
    subnet.set(cidrBlock=Secret("10.0.16.0/20"))


@case(BLOCK)
def block_of_a_subnet_that_an_earlier_update_left(s):
    subnet = spare_subnet(s)
    old = yield
    old[subnet]["delete"] = True
    rename(s, subnet)


@case(PASS)
def an_earlier_update_had_deleted_it_first(s):
    subnet = spare_subnet(s)
    old = yield
    old[subnet]["pendingReplacement"] = True
    subnet.set(cidrBlock="10.0.16.0/20")


@case(BLOCK)
def secondary_block(s):
    block = s.add("ec2.VpcIpv4CidrBlockAssociation", "pods", vpcId=s.vpc.id, cidrBlock="100.64.0.0/20")
    yield
    block.set(cidrBlock="100.64.0.0/16")


@case(BLOCK)
def nat_gateway_moves_with_its_address(s):
    """https://github.com/pulumi/pulumi-aws/issues/1483"""
    yield
    s.nat.set(subnetId=s.public[1].id)


@case(PASS)
def nat_gateway_moves_to_a_new_address(s):
    yield
    s.nat.set(subnetId=s.public[1].id, allocationId=s.add("ec2.Eip", "second").id)


@case(PASS)
def nat_gateway_deleted_first(s):
    yield
    delete_first(s.nat.set(subnetId=s.public[1].id))


@case(BLOCK)
def nat_gateway_whose_subnet_is_replaced(s):
    yield
    s.public[0].set(cidrBlock="10.0.30.0/24")


@case(PASS)
def nat_gateway_whose_subnet_is_deleted_first(s):
    yield
    delete_first(s.public[0].set(cidrBlock="10.0.0.0/25"))


@case(BLOCK)
def instance_with_a_fixed_address(s):
    instance = s.add("ec2.Instance", "proxy", ami="ami-01", subnetId=s.public[0].id, privateIp="10.0.0.10")
    yield
    instance.set(ami="ami-02")


def renamable(s, kind):
    rule = {"ipProtocol": "tcp", "fromPort": 443, "toPort": 443, "cidrIpv4": "10.0.0.0/16"}
    return {
        "subnet": lambda: spare_subnet(s),
        "route": lambda: s.private_route,
        "association": lambda: s.associations[s.private[0]],
        "gateway": lambda: s.igw,
        "entry": lambda: s.entry,
        "addon": lambda: s.add("eks.Addon", "cni", clusterName=s.cluster["name"], addonName="vpc-cni"),
        "cluster": lambda: s.add("eks.Cluster", "fixed", name="fixed"),
        "nodes": lambda: s.managed(nodeGroupName="workers"),
        "group": lambda: s.add("ec2.SecurityGroup", "web", name="web", vpcId=s.vpc.id),
        "rule": lambda: s.add("vpc.SecurityGroupIngressRule", "https", securityGroupId="sg-01", **rule),
        "role": lambda: s.add("iam.Role", "deploy", name="deploy"),
    }[kind]()


KINDS = ["subnet", "route", "association", "gateway", "entry", "addon", "cluster", "nodes", "group", "rule", "role"]


@case(BLOCK, kind=KINDS)
def renamed(s, kind):
    resource = renamable(s, kind)
    yield
    rename(s, resource)


@case(PASS, kind=KINDS)
def renamed_with_an_alias(s, kind):
    resource = renamable(s, kind)
    yield
    rename(s, resource, alias=True)


@case(BLOCK)
def retained_and_declared_again(s):
    subnet = spare_subnet(s)
    subnet.state["retainOnDelete"] = True
    yield
    rename(s, subnet)


@case(PASS)
def retained_and_imported_again(s):
    subnet = spare_subnet(s)
    subnet.state["retainOnDelete"] = True
    old = yield
    rename(s, subnet).state["importID"] = old[subnet]["id"]


@case(PASS)
def renamed_with_a_generated_name(s):
    group = s.managed()
    yield
    rename(s, group)


@case(PASS, name=[None, "web"])
def replaced_under_its_own_name(s, name):
    """A generated name is drawn anew, and a fixed one makes the provider delete first."""
    group = s.add("ec2.SecurityGroup", "web", name=name, vpcId=s.vpc.id)
    yield
    group.set(description="another")


@case(PASS)
def same_name_in_another_region(s):
    template = s.add("ec2.LaunchTemplate", "web", name="web", region="us-west-2")
    yield
    rename(s, template).set(region="eu-west-1")


@case(WARN)
def same_name_through_another_provider(s):
    role = s.add("iam.Role", "deploy", name="deploy")
    yield
    provider = s.add("pulumi:providers:aws", "other-account")
    provider.recorded["id"] = "provider"
    rename(s, role).state["provider"] = f"{s.urn(provider)}::provider"


@case(PASS, also={"change-replacement": WARN})
def group_renamed_while_its_cluster_is_deleted_first(s):
    s.cluster.set(name="shop")
    group = s.managed(nodeGroupName="workers")
    yield
    s.cluster.set(roleArn="arn:aws:iam::111122223333:role/other")
    rename(s, group)


@case(BLOCK)
def access_entry_changes_its_type(s):
    yield
    s.entry.set(type="STANDARD")


@case(PASS)
def route_changes_its_target_and_association_its_table(s):
    yield
    s.private_route.set(natGatewayId=None, transitGatewayId="tgw-01")
    s.associations[s.private[0]].set(routeTableId=s.public_table.id)


def from_inline(s):
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id})
    old = yield
    s.private_table.set(routes=None)
    return old, s.route("out", s.private_table, natGatewayId=s.nat.id)


@case(BLOCK)
def inline_route_becomes_a_resource(s):
    yield from from_inline(s)


@case(PASS)
def inline_route_is_imported(s):
    old, route = yield from from_inline(s)
    route.state["importID"] = f"{old[s.private_table]['id']}_{ANYWHERE}"


@case(WARN)
def inline_route_was_dropped_in_an_earlier_update(s):
    old, _ = yield from from_inline(s)
    del old[s.private_table]["inputs"]["routes"]


@case(PASS)
def inline_route_was_deleted_by_hand_and_refreshed(s):
    old, _ = yield from from_inline(s)
    old[s.private_table]["outputs"]["routes"] = []


@case(PASS)
def refreshed_table_gets_another_route(s):
    s.private_table.recorded["routes"] = [{"cidrBlock": ANYWHERE, "natGatewayId": "nat-01"}]
    yield
    s.route("office", s.private_table, "192.168.0.0/16", transitGatewayId="tgw-01")


@case(BLOCK)
def route_resource_goes_inline(s):
    yield
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id})


@case(WARN)
def retained_route_goes_inline_with_no_refresh(s):
    s.private_route.state["retainOnDelete"] = True
    yield
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id})


@case(PASS)
def retained_route_goes_inline_after_a_refresh(s):
    s.private_route.state["retainOnDelete"] = True
    s.private_table.recorded["routes"] = [{"cidrBlock": ANYWHERE, "natGatewayId": "nat-01"}]
    yield
    inline(s, {"cidrBlock": ANYWHERE, "natGatewayId": s.nat.id})


HTTPS = tcp(443, cidrBlocks=["10.0.0.0/16"])


def web_group(s, **inputs):
    return s.add("ec2.SecurityGroup", "web", vpcId=s.vpc.id, **inputs)


def separate_rule(s, group, **inputs):
    return s.add("ec2.SecurityGroupRule", "https", securityGroupId=group.id, type="ingress", **HTTPS | inputs)


@case(BLOCK)
def inline_rule_becomes_a_resource(s):
    group = web_group(s, ingress=[HTTPS])
    yield
    separate_rule(s, group.set(ingress=None))


@case(PASS)
def inline_rule_is_imported(s):
    group = web_group(s, ingress=[HTTPS])
    yield
    separate_rule(s, group.set(ingress=None)).state["importID"] = "sgrule-01"


@case(PASS)
def inline_rules_stay_behind_and_another_is_added(s):
    group = web_group(s, ingress=[HTTPS])
    yield
    separate_rule(s, group.set(ingress=None), fromPort=80, toPort=80)


@case(BLOCK)
def rule_resource_goes_inline(s):
    group = web_group(s)
    rule = separate_rule(s, group)
    yield
    s.remove(rule)
    group.set(ingress=[HTTPS])


@case(PASS)
def retained_rule_goes_inline(s):
    group = web_group(s)
    rule = separate_rule(s, group)
    rule.state["retainOnDelete"] = True
    yield
    s.remove(rule)
    group.set(ingress=[HTTPS])


@case(BLOCK)
def rule_resource_changes_its_type(s):
    group = web_group(s)
    rule = separate_rule(s, group, cidrBlocks=None, sourceSecurityGroupId=s.cluster_group)
    yield
    s.remove(rule)
    ports = {"ipProtocol": "tcp", "fromPort": 443, "toPort": 443}
    s.add("vpc.SecurityGroupIngressRule", "https", securityGroupId=group.id, **ports).set(
        referencedSecurityGroupId=s.cluster_group
    )


@case(PASS, in_file=BLOCK)
def rule_resource_gains_a_block(s):
    rule = separate_rule(s, web_group(s))
    yield
    rule.set(cidrBlocks=["10.0.0.0/16", "10.1.0.0/16"])


@case(PASS)
def rule_follows_its_group_into_a_replacement(s):
    group = web_group(s)
    rule = separate_rule(s, group)
    yield
    group.set(description="another")
    rename(s, rule)
