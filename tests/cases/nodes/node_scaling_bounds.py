from policies.testing.program import Lookup, Secret

from ..case import BLOCK, PASS, WARN, cases_of

case = cases_of("node-scaling-bounds")


def sized(s, least, desired, most, **inputs):
    return s.managed(scalingConfig={"minSize": least, "desiredSize": desired, "maxSize": most}, **inputs)


@case(BLOCK, sizes=[(1, 0, 3), (1, 4, 3), (4, 3, 2), (Secret(2), 1, 3)])
def managed_out_of_order(s, sizes):
    """https://github.com/sassoftware/viya4-iac-aws/issues/298"""
    sized(s, *sizes)


@case(BLOCK)
def minimum_raised_over_an_ignored_desired_size(s):
    """https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3306"""
    sized(s, 8, 4, 16).state["ignoreChanges"] = ["scalingConfig.desiredSize"]


@case(BLOCK)
def unknown_desired_size_hides_nothing(s):
    sized(s, 4, Lookup(s.vpc["unknown"]), 2)


@case(BLOCK)
def more_unavailable_than_there_can_be(s):
    """https://github.com/hashicorp/terraform-provider-aws/issues/26535"""
    sized(s, 1, 1, 1, updateConfig={"maxUnavailable": 2})


@case(PASS, sizes=[(0, 0, 1), (2, 2, 2)], limit=[{"maxUnavailable": 1}, {"maxUnavailablePercentage": 50}])
def managed_in_order(s, sizes, limit):
    sized(s, *sizes, updateConfig=limit)


@case(WARN, first=BLOCK, sizes=[{"minSize": 4}, {"desiredCapacity": 4}, {"minSize": 2, "desiredCapacity": 1}])
def scaling_group_out_of_order(s, sizes):
    s.nodes().set(**sizes)


@case(PASS, first=BLOCK)
def desired_capacity_left_to_an_autoscaler(s):
    s.nodes().set(minSize=2, desiredCapacity=1).state["ignoreChanges"] = ["desiredCapacity"]


@case(PASS, desired=[None, 0, 3])
def scaling_group_in_order(s, desired):
    s.nodes().set(desiredCapacity=desired)
