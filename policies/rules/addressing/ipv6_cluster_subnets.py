"""A cluster or its nodes are on subnets that cannot serve its address family.

Why: An IPv6 cluster needs both blocks on every subnet, and its node subnets must assign IPv6 addresses, or a managed
group fails with `Ec2SubnetMissingIpv6Assignment`. No cluster takes IPv6-only subnets.

Example:
    private = aws.ec2.Subnet("private", vpc_id=vpc.id, cidr_block="10.0.1.0/24")
    aws.eks.Cluster("shop", kubernetes_network_config={"ip_family": "ipv6"}, vpc_config={"subnet_ids": [private.id]})

Use instead:
    private = aws.ec2.Subnet("private", vpc_id=vpc.id, cidr_block="10.0.1.0/24", ipv6_cidr_block=block,
                             assign_ipv6_address_on_creation=True)
    aws.eks.Cluster("shop", kubernetes_network_config={"ip_family": "ipv6"}, vpc_config={"subnet_ids": [private.id]})

Fix: Make the subnets dual-stack, and set `assignIpv6AddressOnCreation` on those that hold nodes.

Errors:
    Ec2SubnetMissingIpv6Assignment

References:
    https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html
    https://docs.aws.amazon.com/eks/latest/userguide/cni-ipv6.html
    https://github.com/eksctl-io/eksctl/issues/4701
"""

from ...model import Candidates, Cluster, Entity, FargateProfile, Launch, NodePool, Subnet
from ..fault import Edit, Faults, violation
from ..rule import Level, Rule
from ._shared import subnets_path

rule = Rule("ipv6-cluster-subnets", Level.MANDATORY, __doc__)


def _dual_stack(user: Entity, subnets: Candidates[Subnet], cluster: Cluster, effect: str) -> Faults:
    def is_judged(subnet: Subnet) -> bool:
        """A subnet of the cluster's own list is reported once, on the cluster."""
        return user is cluster or not cluster.is_own or subnet not in cluster.subnets.sure

    path = subnets_path(user)
    if native := subnets.where(lambda subnet: subnet.is_ipv6_native and is_judged(subnet)):
        fix = "use subnets that have an IPv4 block"
        yield violation(
            user,
            f"{user} {native.uses}, with IPv6 only.",
            effect=effect,
            fix=fix,
            certain=native.certain,
            path=path,
            kind="ipv6-only-subnet",
            edits=[Edit(user, path), *(Edit(subnet, "ipv6Native", False) for subnet in native.items)],
        )
    if cluster.is_ipv6 and (plain := subnets.where(lambda subnet: not subnet.has_block(6) and is_judged(subnet))):
        cause = f"{user} {plain.uses}, with no IPv6 block, and the cluster's ipFamily is ipv6."
        yield violation(
            user,
            cause,
            effect=effect,
            fix="give each an ipv6CidrBlock",
            certain=plain.certain,
            path=path,
            kind="ipv4-only-subnet",
            edits=[*(Edit(subnet, "ipv6CidrBlock") for subnet in plain.items), Edit(user, path)],
        )


@rule.check(Cluster)
def control_plane(cluster: Cluster) -> Faults:
    return _dual_stack(cluster, cluster.subnets, cluster, "EKS refuses the cluster.")


@rule.check(NodePool)
def nodes(pool: NodePool) -> Faults:
    return _dual_stack(pool, pool.subnets, pool.cluster.one(), "Nodes there never join the cluster.")


@rule.check(FargateProfile)
def fargate(profile: FargateProfile) -> Faults:
    return _dual_stack(profile, profile.subnets, profile.cluster.one(), "Pods there get no address.")


@rule.check_launches(NodePool)
def no_address_assignment(launch: Launch) -> Faults:
    pool = launch.fleet
    if not pool.cluster.one().is_ipv6 or (not pool.is_managed and launch.assigns_ipv6):
        return
    if subnets := pool.subnets.where(lambda subnet: subnet.has_block(6) and not subnet.assigns_ipv6):
        yield violation(
            pool,
            f"{pool} is in an IPv6 cluster and {subnets.uses}, where assignIpv6AddressOnCreation is off.",
            effect="EKS fails the group with Ec2SubnetMissingIpv6Assignment."
            if pool.is_managed
            else "The nodes get no IPv6 address.",
            fix="turn it on",
            certain=subnets.certain,
            path=subnets_path(pool),
            edits=[Edit(subnet, "assignIpv6AddressOnCreation", True) for subnet in subnets.items],
        )
