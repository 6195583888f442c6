from policies.testing.shop import SELF_MANAGED

from ..case import BLOCK, PASS, WARN, cases_of
from .parts import GROUPS, managed_in_zone_a, reserve, targeting

case = cases_of("capacity-placement-group")


def placement(s, strategy="cluster"):
    return s.add("ec2.PlacementGroup", "near", strategy=strategy)


@case(BLOCK, first=WARN, shape=["managed", *GROUPS])
def template_over_two_zones(s, shape):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3044"""
    s.nodes(shape, placement={"groupName": placement(s)["name"]})


@case(BLOCK, first=WARN, shape=SELF_MANAGED[:3])
def group_over_two_zones(s, shape):
    s.nodes(shape).set(placementGroup=placement(s).id)


@case(BLOCK)
def reserved_in_a_spread_group(s):
    reserve(s, placementGroupArn=placement(s, "spread")["arn"])


@case(BLOCK)
def launch_outside_the_reserved_group(s):
    managed_in_zone_a(s, targeting(reserve(s, placementGroupArn=placement(s)["arn"]).id))


@case(WARN)
def reservation_outside_the_group(s):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/pull/3730"""
    managed_in_zone_a(s, targeting(reserve(s).id) | {"placement": {"groupName": placement(s)["name"]}})


@case(PASS, strategy=["spread", "partition"])
def spanning_strategy(s, strategy):
    s.nodes(placement={"groupName": placement(s, strategy)["name"]})


@case(PASS, outside=[True, False])
def same_group(s, outside):
    group = placement(s)
    arn, name = (
        ("arn:aws:ec2:us-west-2:111122223333:placement-group/far", "far") if outside else (group["arn"], group["name"])
    )
    managed_in_zone_a(s, targeting(reserve(s, placementGroupArn=arn).id) | {"placement": {"groupName": name}})


@case(PASS, first=WARN)
def new_group_beside_a_reservation_that_exists(s):
    """https://github.com/eksctl-io/eksctl/issues/7949"""
    managed_in_zone_a(s, targeting("cr-0123456789abcdef0") | {"placement": {"groupName": placement(s)["name"]}})


@case(BLOCK, shape=["managed", *GROUPS], size=["t3.large", "m7i-flex.large"])
def type_that_cannot_be_clustered(s, shape, size):
    s.nodes(shape, subnets=s.private[:1], instanceType=size, placement={"groupName": placement(s)["name"]})


@case(BLOCK)
def default_type_of_a_managed_group(s):
    s.managed(template={"placement": {"groupName": placement(s)["name"]}}, subnetIds=[s.private[0].id])


@case(WARN)
def some_types_cannot_be_clustered(s):
    template = {"instanceType": None, "placement": {"groupName": placement(s)["name"]}}
    managed_in_zone_a(s, template, instanceTypes=["m6i.large", "t3.large"])


@case(PASS, pair=[("t3.large", "spread"), ("t99.large", "cluster")])
def type_that_may_be_placed(s, pair):
    managed_in_zone_a(s, {"instanceType": pair[0], "placement": {"groupName": placement(s, pair[1])["name"]}})
