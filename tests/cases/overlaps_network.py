"""Cases that remove the private route and leave the NAT gateway. At a first preview that is a sign of `apply()`.

Delete a name here once its case removes the gateway and its Elastic IP too.
"""

from .case import BLOCK, PASS, WARN, expect_also

for name in (
    "no_default_route",
    "subnets_taken_from_the_cluster",
    "incomplete_endpoints",
    "fargate_with_no_way_out",
    "something_else_made_otherwise",
    "route_made_otherwise_in_another_table",
    "code_that_is_only_handed_the_vpc",
):
    expect_also(f"node-egress-{name}", "node-egress", [BLOCK, WARN])
expect_also("node-egress-route_that_a_refresh_recorded", "node-egress", [PASS, WARN])

# These route to a transit gateway that is not attached to the VPC.
for name in (
    "tags-subnet-role-tier-inspected-1",
    "node-egress-dead_end_behind_a_transit_gateway",
    "node-egress-other_ways_out-transit",
    "node-subnets-managed_in_another_vpc",
    "node-subnets-self_managed_in_another_vpc",
):
    expect_also(name, "route-attachment-order", [PASS, WARN])
# Its NAT instance leaves sourceDestCheck on.
expect_also("node-egress-other_ways_out-instance", "route-nat-egress", WARN)
