"""Findings of the rules about roles and add-ons in the cases of other rules."""

from .case import BLOCK, PASS, WARN, expect_also

# These IPv6 clusters have nodes with only the IPv4 CNI policy.
for name in (
    "ipv6-cluster-subnets-no_assignment",
    "ipv6-cluster-subnets-nodes_on_an_ipv4_subnet",
    "ipv6-cluster-subnets-control_plane_needs_no_assignment",
    "cidr-subnet-capacity-one_address_a_node-ipv6",
    "ipv6-egress-nat_alone",
    "ipv6-egress-served",
    "node-egress-other_ways_out-ipv6",
    "node-security-groups-ipv4_egress_in_an_ipv6_cluster",
):
    expect_also(name, "node-iam", WARN)

# This Auto Mode cluster has no node role, and keeps the default add-ons.
expect_also("node-egress-auto_mode_with_no_way_out", "cluster-access-entries", [WARN, BLOCK * 2])

# This accessConfig has the mode CONFIG_MAP, and leaves out the creator's permissions.
expect_also("cidr-remote-network-config_map-1", "cluster-access-entries", [PASS, WARN])
