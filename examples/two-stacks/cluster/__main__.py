"""The cluster, which knows the network and a reservation in us-west-2a only by their ids.

The pack follows the StackReference by itself, so it needs no configuration.

Broken, its nodes are in the other zone, and in a public subnet that gives them no address.
"""

import pulumi
from parts import FIXED, Cluster

network = pulumi.StackReference(f"{pulumi.get_organization()}/network/{pulumi.get_stack()}")
private, public = network.require_output("private"), network.require_output("public")

cluster = Cluster(private)
cluster.managed_group("gpu", [private[0] if FIXED else public[1]], network.require_output("reservation"))
