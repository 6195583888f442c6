from policies.testing.program import computed

from ..case import BLOCK, PASS, WARN, changes_of
from .parts import cluster_subnets, other_stack, spare_subnet

case = changes_of("change-cluster-subnets")


@case(BLOCK)
def new_subnet_in_a_third_zone(s):
    """https://github.com/aws/containers-roadmap/issues/2258"""
    yield
    cluster_subnets(s, *s.private, spare_subnet(s, zone="c"))


@case(BLOCK)
def deployed_subnet_in_a_third_zone(s):
    third = spare_subnet(s, zone="c")
    yield
    cluster_subnets(s, s.private[0], third)


@case(BLOCK)
def subnet_of_another_stack(s):
    network = other_stack(s, "network")
    old = yield
    third = network.add("ec2.Subnet", "c", vpcId=old[s.vpc]["id"], availabilityZone="us-west-2c")
    cluster_subnets(s, *s.private, next(it["id"] for it in network.states(deployed=True) if it["type"] == third.type))


@case(BLOCK)
def a_component_adds_a_zone(s):
    """Each id has edges to every subnet of the VPC."""
    yield
    added = [spare_subnet(s, zone="c"), spare_subnet(s, "public-c", "10.0.21.0/24", "c")]
    ids = [*(it.id for it in s.private), computed(added[0].id, *s.public, *added)]
    s.cluster.set(vpcConfig={"subnetIds": ids})


@case(WARN)
def a_list_that_is_unknown_as_a_whole(s):
    yield
    third = spare_subnet(s, zone="c")
    s.cluster.set(vpcConfig={"subnetIds": computed([it.id for it in s.private], third)})


@case(BLOCK)
def a_zone_is_dropped(s):
    cluster_subnets(s, *s.private, spare_subnet(s, zone="c"))
    yield
    cluster_subnets(s, *s.private)


@case(BLOCK)
def a_subnet_is_replaced_in_another_zone(s):
    yield
    s.private[1].set(availabilityZone="us-west-2c", cidrBlock="10.0.30.0/24")


@case(BLOCK, also={"change-replacement": WARN})
def the_vpc_is_replaced(s):
    yield
    s.nat.set(allocationId=s.add("ec2.Eip", "second").id)
    s.vpc.set(cidrBlock="10.0.0.0/17")


@case(PASS)
def other_subnets_in_the_same_zones(s):
    yield
    cluster_subnets(s, spare_subnet(s), s.public[1], s.private[1])


@case(PASS)
def only_the_nodes_get_the_new_zone(s):
    yield
    s.managed(subnetIds=[spare_subnet(s, zone="c").id])


@case(PASS)
def subnets_out_of_view(s):
    cluster_subnets(s, "subnet-01", "subnet-02")
    yield
    cluster_subnets(s, "subnet-01", "subnet-03")


@case(PASS)
def zones_by_name_and_by_id(s):
    yield
    cluster_subnets(s, *s.private, spare_subnet(s).set(availabilityZone=None, availabilityZoneId="usw2-az1"))


@case(WARN)
def going_back_after_a_refused_update(s):
    cluster_subnets(s, *s.private, spare_subnet(s, zone="c"))
    old = yield
    old[s.cluster]["initErrors"] = ["InvalidParameterException"]
    cluster_subnets(s, *s.private)
