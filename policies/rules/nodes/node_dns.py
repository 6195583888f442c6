"""Nodes are in a VPC in which they cannot resolve names.

Why: With `enableDnsSupport` off and no DNS servers of your own, nothing resolves, and no node joins. With
`enableDnsHostnames` off, which is the default, the private zone of a cluster's endpoint does not resolve. That only
warns, since the name also resolves through public DNS.

Example:
    aws.ec2.Vpc("main", cidr_block="10.0.0.0/16", enable_dns_support=False)

Use instead:
    aws.ec2.Vpc("main", cidr_block="10.0.0.0/16", enable_dns_support=True, enable_dns_hostnames=True)

Fix: Turn on `enableDnsSupport` and `enableDnsHostnames`.

Errors:
    NodeCreationFailure: Instances failed to join the kubernetes cluster

References:
    https://docs.aws.amazon.com/eks/latest/userguide/network-reqs.html
    https://docs.aws.amazon.com/eks/latest/userguide/cluster-endpoint.html
"""

from collections import defaultdict

from ...model import Candidates, Cluster, Entity, NodePool, Stack, Vpc, known
from ...model.reach import reports_for
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("node-dns", Level.MANDATORY, __doc__, explained_by=["endpoint-settings"])


def _pools_by_vpc(stack: Stack) -> dict[Vpc, list[NodePool]]:
    grouped = defaultdict(list)
    for pool, vpc in known(stack.own(NodePool), lambda it: it.vpc.one() if NodePool.is_sure_of(it) else None):
        grouped[vpc].append(pool)
    return grouped


def _resolves(user: Entity, vpcs: Candidates[Vpc], *, has_nodes: bool) -> Faults:
    mute = vpcs.certainly(lambda vpc: not vpc.has_dns_support and not vpc.has_custom_dns)
    if mute and reports_for(user, user.stack.shared(_pools_by_vpc).get(vpc := mute.items[0], ())):
        yield violation(
            vpc,
            f"{vpc} holds a cluster's nodes, and has enableDnsSupport off and no DNS servers of its own.",
            effect="The nodes cannot resolve the API's name, and never join.",
            fix="turn on enableDnsSupport",
            certain=has_nodes,
            path="enableDnsSupport",
            kind="dns-support-off",
            edits=[Edit(vpc, "enableDnsSupport", True)],
        )


@rule.check(NodePool)
def nodes_resolve(pool: NodePool) -> Faults:
    return _resolves(pool, pool.vpc, has_nodes=True)


@rule.check(Cluster)
def other_nodes_resolve(cluster: Cluster) -> Faults:
    if not cluster.pools:
        yield from _resolves(cluster, cluster.vpc, has_nodes=cluster.has_serverless_compute)


@rule.check(Cluster)
def dns_hostnames_off(cluster: Cluster) -> Faults:
    if (
        cluster.has_private_endpoint
        and (vpc := cluster.vpc.one()).has_dns_support
        and not vpc.has_dns_hostnames
        and not vpc.has_custom_dns
    ):
        yield warning(
            vpc,
            f"{vpc} has enableDnsHostnames off, and holds a cluster with a private endpoint.",
            effect="The endpoint's private zone does not resolve, so nodes may use the public endpoint instead.",
            fix="turn on enableDnsHostnames",
            path="enableDnsHostnames",
            edits=[Edit(vpc, "enableDnsHostnames", True)],
        )
