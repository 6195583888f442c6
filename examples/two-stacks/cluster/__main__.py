"""The cluster, which knows the network and a reservation in us-west-2a only by their ids.

Broken, its nodes are in the other zone, and in a public subnet that gives them no address.
"""

import pulumi
from parts import FIXED, Cluster

config = pulumi.Config()
network = pulumi.StackReference(config.get("network") or "organization/network/dev")
private, public = network.require_output("private"), network.require_output("public")

cluster = Cluster(private)
cluster.managed_group("gpu", [private[0] if FIXED else public[1]], config.get("reservation") or "cr-0123456789abcdef0")
