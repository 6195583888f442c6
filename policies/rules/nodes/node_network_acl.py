"""A network ACL drops the nodes' HTTPS traffic, or the replies to it.

Why: ACLs are stateless, and a new one denies everything. Nodes need TCP 443 out, and their ephemeral ports back
in: 32768-61000 on Linux and 49152-65535 on Windows. A NAT gateway's subnet needs 1024-65535. Where less than a
third of those ports, or only some of the paths, are closed, the rule warns.

Example:
    aws.ec2.NetworkAcl("private", subnet_ids=[private.id], egress=[allow_https], ingress=[allow_https], ...)

Fix: Add the rule that the finding names, with a lower number than any rule that denies that traffic.
"""

from ...model import Launch, NodePool
from ...model.reach import acl_obstacle
from ..fault import Faults
from ..rule import Level, Rule
from ._obstacles import blocked_nodes

rule = Rule("node-network-acl", Level.MANDATORY, __doc__)


@rule.check_launches(NodePool)
def https_passes(launch: Launch) -> Faults:
    return blocked_nodes(launch, acl_obstacle, "{pool} {uses}, and {obstacle}.")
