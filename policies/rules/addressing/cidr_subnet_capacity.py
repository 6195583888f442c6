"""Subnets are too small for the nodes that start in them, or for those nodes' pods.

Why: A subnet has five addresses fewer than its size, and each node takes one. The VPC CNI takes more: two whole
interfaces' worth from a node's first pod on, which is 12 for a `t3.medium` and 60 for an `m5.4xlarge`, or two /28
prefixes under prefix delegation. The rule blocks when the desired sizes alone do not fit, and warns when the pods do
not. It counts one address a node under IPv6, another CNI, custom networking, `WARM_IP_TARGET`, or with subnets tagged
`kubernetes.io/role/cni`. It skips groups whose size is a weight.

Example:
    small = aws.ec2.Subnet("nodes", vpc_id=vpc.id, cidr_block="10.0.1.0/28")
    aws.eks.NodeGroup("workers", subnet_ids=[small.id], scaling_config={"desired_size": 12, ...}, ...)

Use instead:
    large = aws.ec2.Subnet("nodes", vpc_id=vpc.id, cidr_block="10.0.16.0/20")
    aws.eks.NodeGroup("workers", subnet_ids=[large.id], scaling_config={"desired_size": 12, ...}, ...)

Fix: Give the nodes larger or more subnets. A subnet cannot grow, so on a live stack add new ones.

Unconfirmed: That the first and the last /28 of a subnet cannot be delegated is inferred from the reserved addresses.

Errors:
    InsufficientFreeAddresses
    InsufficientFreeAddressesInSubnet
    InsufficientCidrBlocks
    add cmd: failed to assign an IP address to container
    There aren't sufficient free Ipv4 addresses or prefixes

References:
    https://docs.aws.amazon.com/vpc/latest/userguide/subnet-sizing.html
    https://docs.aws.amazon.com/eks/latest/userguide/troubleshooting.html
    https://github.com/aws/amazon-vpc-cni-k8s/blob/master/docs/eni-and-ip-target.md
    https://github.com/aws/amazon-vpc-cni-k8s/blob/master/docs/prefix-and-ip-target.md
"""

from ...model import NodePool, listed
from ...model.eks.address_demand import Measure, shortage_of
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._shared import subnets_path

rule = Rule("cidr-subnet-capacity", Level.MANDATORY, __doc__)

_NO_POD_ADDRESS = 'Pods fail to start with "failed to assign an IP address to container".'
_MESSAGES = {
    Measure.NODES: ("nodes", "Launches fail with InsufficientFreeAddresses.", "lower the desired size"),
    Measure.PREFIXES: ("prefixes", _NO_POD_ADDRESS, "turn ENABLE_PREFIX_DELEGATION off"),
    Measure.POD_ADDRESSES: ("pod-addresses", _NO_POD_ADDRESS, "set WARM_IP_TARGET on the VPC CNI"),
}


@rule.check(NodePool)
def too_small(pool: NodePool) -> Faults:
    if (shortage := shortage_of(pool)) is None:
        return
    measure, subnets, fleets, needed, available = shortage
    kind, effect, other_way = _MESSAGES[measure]
    sizes = "its desired size" if len(fleets) == 1 else "their desired sizes"
    need, have = ("needs" if len(fleets) == 1 else "need"), ("has" if len(subnets) == 1 else "have")
    at_most = "" if pool.subnets.is_exact else "at most "
    # Another cidrBlock replaces a subnet, which fails while anything is in it.
    resizable = [subnet for subnet in subnets if not subnet.exists]
    yield violation(
        pool,
        f"At {sizes}, {listed(fleets)} {need} {needed} {measure.value}, "
        f"and {listed(subnets)} {have} {at_most}{available}.",
        effect=effect,
        fix=f"{'make the subnets larger' if resizable else 'add larger subnets for the nodes'}, or {other_way}",
        certain=measure is Measure.NODES,
        path=subnets_path(pool),
        kind=kind,
        edits=[*(Edit(subnet, "cidrBlock") for subnet in resizable), Edit(pool, subnets_path(pool))],
    )
