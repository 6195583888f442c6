"""The tag that stayed on the group: the cluster tag does not reach the instances."""

from parts import FIXED, Cluster, Network

network = Network().route()
cluster = Cluster([subnet.id for subnet in network.private])
cluster.self_managed_group(network.private, propagate_tag=FIXED)
