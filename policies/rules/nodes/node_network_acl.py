"""A network ACL drops the nodes' HTTPS traffic, or the replies to it.

Why: ACLs are stateless, and a new one denies everything. Nodes need TCP 443 out, and their ephemeral ports back
in: 32768-61000 on Linux and 49152-65535 on Windows. A NAT gateway's subnet needs 1024-65535. The rule warns where less
than a third of those ports, or only some of the paths, are closed. It also warns at a first preview if the ACL has a
list of new subnets, since Pulumi does not yet say which are in it.

Example:
    aws.ec2.NetworkAcl("private", subnet_ids=[private.id], egress=[allow_https], ingress=[allow_https], ...)

Use instead:
    allow_replies = {**allow_https, "rule_no": 200, "from_port": 1024, "to_port": 65535}
    aws.ec2.NetworkAcl("private", subnet_ids=[private.id], egress=[allow_https, allow_replies],
                       ingress=[allow_https, allow_replies], ...)

Fix: Add the rule that the finding names, with a lower number than any rule that denies that traffic.

Unconfirmed: Which ephemeral ports Fargate and Auto Mode use.

Errors:
    NodeCreationFailure: Instances failed to join the kubernetes cluster

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/vpc-network-acls.html
    https://github.com/binbashar/le-tf-infra-aws/pull/175
"""

from ...model import Cluster, FargateProfile, Launch, NodePool
from ...model.reach import acl_obstacle, auto_mode_nodes_of, fargate_pods_of
from ..fault import Faults
from ..rule import Level, Rule
from ._obstacles import blocked, blocked_nodes

rule = Rule("node-network-acl", Level.MANDATORY, __doc__)

_CAUSE = "{pool} {uses}, and {obstacle}."


@rule.check_launches(NodePool)
def https_passes(launch: Launch) -> Faults:
    return blocked_nodes(launch, acl_obstacle, _CAUSE)


@rule.check(FargateProfile)
def fargate_https_passes(profile: FargateProfile) -> Faults:
    for fault in blocked(profile, fargate_pods_of(profile), acl_obstacle, _CAUSE):
        yield fault._replace(certain=False)


@rule.check(Cluster)
def auto_mode_https_passes(cluster: Cluster) -> Faults:
    for fault in blocked(cluster, auto_mode_nodes_of(cluster), acl_obstacle, "Auto Mode in " + _CAUSE):
        yield fault._replace(certain=False)
