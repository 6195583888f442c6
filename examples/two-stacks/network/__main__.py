"""The network, in a stack of its own."""

import pulumi
from parts import Network

network = Network().route()
pulumi.export("public", [subnet.id for subnet in network.public])
pulumi.export("private", [subnet.id for subnet in network.private])
