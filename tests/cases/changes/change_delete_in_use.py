from ..case import BLOCK, PASS, WARN, changes_of
from ..parts import tcp, vpc_config
from .parts import cluster_subnets, delete_first, other_stack, rename, spare_subnet

case = changes_of("change-delete-in-use")


def security_group(s, **inputs):
    return s.add("ec2.SecurityGroup", "web", vpcId=s.vpc.id, **inputs)


def reservation(s):
    return s.add("ec2.CapacityReservation", "gpus", instanceType="p5.48xlarge", availabilityZone="us-west-2a")


def target(key):
    return {"capacityReservationSpecification": {"capacityReservationTarget": {"capacityReservationId": key}}}


def nodes_elsewhere(s, subnet, **template):
    apps = other_stack(s)
    made = apps.add("ec2.LaunchTemplate", "gpu", **template)
    apps.add("eks.NodeGroup", "gpu", clusterName="shop", subnetIds=[subnet], launchTemplate={"id": made.id})


@case(BLOCK)
def subnet_named_by_a_literal(s):
    subnet = spare_subnet(s)
    group = s.managed(subnetIds=[subnet.id])
    old = yield
    s.remove(subnet)
    group.set(subnetIds=[old[subnet]["id"]])


@case(BLOCK)
def subnet_held_by_ignore_changes(s):
    subnet = spare_subnet(s)
    cluster_subnets(s, *s.private, subnet)
    s.cluster.state["ignoreChanges"] = ["vpcConfig"]
    yield
    s.remove(subnet)
    cluster_subnets(s, *s.private)


@case(BLOCK)
def subnet_in_a_cloudformation_template(s):
    subnet = spare_subnet(s)
    s.nodes("cloudformation", subnets=[subnet]).state["ignoreChanges"] = ["templateBody"]
    yield
    subnet.set(cidrBlock="10.0.21.0/24")


@case(PASS)
def subnet_deleted_with_its_user(s):
    subnet = spare_subnet(s)
    group = s.managed(subnetIds=[subnet.id])
    yield
    s.remove(subnet, group)


@case(PASS)
def subnet_replaced_and_its_users_follow(s):
    s.managed()
    yield
    s.private[0].set(cidrBlock="10.0.32.0/20")


@case(BLOCK)
def subnet_deleted_first_under_a_cluster(s):
    yield
    delete_first(s.private[0].set(cidrBlock="10.0.10.0/25"))


@case(WARN)
def subnet_deleted_first_that_the_cluster_may_not_occupy(s):
    cluster_subnets(s, *s.private, *s.public)
    yield
    delete_first(s.private[0].set(cidrBlock="10.0.10.0/25"))


@case(BLOCK)
def subnet_of_another_stacks_nodes(s):
    subnet = spare_subnet(s)
    old = yield
    nodes_elsewhere(s, old[subnet]["id"])
    s.remove(subnet)


@case(BLOCK)
def subnet_of_another_stacks_nodes_is_replaced(s):
    subnet = spare_subnet(s)
    old = yield
    nodes_elsewhere(s, old[subnet]["id"])
    subnet.set(cidrBlock="10.0.32.0/20")


@case(PASS)
def subnet_that_another_stack_does_not_use(s):
    subnet = spare_subnet(s)
    old = yield
    nodes_elsewhere(s, old[s.private[0]]["id"])
    s.remove(subnet)


@case(PASS)
def subnet_retained(s):
    subnet = spare_subnet(s)
    subnet.state["retainOnDelete"] = True
    old = yield
    nodes_elsewhere(s, old[subnet]["id"])
    s.remove(subnet)


@case(PASS)
def subnet_renamed_with_an_alias(s):
    subnet = spare_subnet(s)
    old = yield
    nodes_elsewhere(s, old[subnet]["id"])
    rename(s, subnet, alias=True)


@case(PASS)
def subnet_is_now_read_with_get(s):
    subnet = spare_subnet(s)
    s.managed(subnetIds=[subnet.id])
    yield
    subnet.state["external"] = True


@case(BLOCK, user=["cluster", "instance", "template", "rule"])
def group_with_a_fixed_name_is_replaced(s, user):
    """https://github.com/hashicorp/terraform-provider-aws/issues/27476"""
    group = security_group(s, name="web")
    {
        "cluster": lambda: vpc_config(s, securityGroupIds=[group.id]),
        "instance": lambda: s.nodes("instance", groups=[group.id]),
        "template": lambda: s.nodes("managed", groups=[group.id]),
        "rule": lambda: s.add("ec2.SecurityGroup", "db", vpcId=s.vpc.id, ingress=[tcp(22, securityGroups=[group.id])]),
    }[user]()
    yield
    group.set(description="another")


@case(PASS, name=[None, "web"])
def group_is_replaced_under_a_generated_name(s, name):
    group = security_group(s, name=name)
    vpc_config(s, securityGroupIds=[group.id])
    s.nodes("managed", groups=[group.id])
    yield
    group.set(name=None, description="another")


@case(PASS)
def group_with_a_fixed_name_that_only_an_unused_template_names(s):
    group = security_group(s, name="web")
    s.add("ec2.LaunchTemplate", "spare", vpcSecurityGroupIds=[group.id])
    yield
    group.set(description="another")


@case(PASS)
def group_that_revokes_the_rules_that_name_it(s):
    group = security_group(s, name="web", revokeRulesOnDelete=True)
    s.add("ec2.SecurityGroup", "db", vpcId=s.vpc.id, ingress=[tcp(22, securityGroups=[group.id])])
    yield
    group.set(description="another")


@case(WARN)
def group_stays_on_the_nodes_of_an_auto_scaling_group(s):
    group = security_group(s)
    s.nodes(groups=[group.id])
    yield
    group.set(description="another")


@case(PASS)
def group_leaves_with_an_instance_refresh(s):
    group = security_group(s)
    s.nodes(groups=[group.id]).set(instanceRefresh={"strategy": "Rolling"})
    yield
    group.set(description="another")


@case(BLOCK)
def group_of_another_stacks_nodes(s):
    group = security_group(s)
    old = yield
    nodes_elsewhere(s, old[s.private[0]]["id"], vpcSecurityGroupIds=[old[group]["id"]])
    s.remove(group)


@case(WARN)
def group_that_a_rule_in_a_peered_vpc_names(s):
    group = security_group(s)
    old = yield
    other_stack(s).add("ec2.SecurityGroup", "db", vpcId="vpc-02", ingress=[tcp(22, securityGroups=[old[group]["id"]])])
    s.remove(group)


@case(BLOCK, is_replaced=[False, True])
def reservation_of_another_stacks_nodes(s, is_replaced):
    reserved = reservation(s)
    old = yield
    nodes_elsewhere(s, old[s.private[0]]["id"], **target(old[reserved]["id"]))
    reserved.set(instanceType="p5e.48xlarge") if is_replaced else s.remove(reserved)


@case(WARN)
def reservation_of_a_running_instance(s):
    reserved = reservation(s)
    instance = s.add("ec2.Instance", "trainer", **target(reserved.id))
    old = yield
    s.remove(reserved)
    instance.set(**target(old[reserved]["id"]))


@case(PASS)
def reservation_resized(s):
    reserved = reservation(s)
    old = yield
    nodes_elsewhere(s, old[s.private[0]]["id"], **target(old[reserved]["id"]))
    reserved.set(instanceCount=4)


@case(PASS)
def reservation_replaced_and_the_template_follows(s):
    reserved = reservation(s)
    s.nodes("managed", **target(reserved.id))
    yield
    delete_first(reserved.set(instanceType="p5e.48xlarge"))
