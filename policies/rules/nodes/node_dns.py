"""Nodes are in a VPC in which they cannot resolve names.

Why: With `enableDnsSupport` off and no DNS servers of your own, nothing resolves, and no node joins. With
hostnames off, which is the default, the zone of a private cluster endpoint does not resolve; that only warns.

Example:
    aws.ec2.Vpc("main", cidr_block="10.0.0.0/16", enable_dns_support=False)

Fix: Turn on `enableDnsSupport` and `enableDnsHostnames`.
"""

from ...model import Candidates, Cluster, NodePool, Vpc
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule

rule = Rule("node-dns", Level.MANDATORY, __doc__)


def _resolves(vpcs: Candidates[Vpc], *, has_nodes: bool) -> Faults:
    if mute := vpcs.certainly(lambda vpc: not vpc.has_dns_support and not vpc.has_custom_dns):
        yield violation(
            mute.items[0],
            f"{mute.items[0]} holds a cluster's nodes, and has enableDnsSupport off and no DNS servers of its own.",
            effect="The nodes cannot resolve the API's name, and never join.",
            fix="turn on enableDnsSupport",
            certain=has_nodes,
            path="enableDnsSupport",
            kind="dns-support-off",
            edits=[Edit(mute.items[0], "enableDnsSupport", True)],
        )


@rule.check(NodePool)
def nodes_resolve(pool: NodePool) -> Faults:
    return _resolves(pool.vpc, has_nodes=True)


@rule.check(Cluster)
def other_nodes_resolve(cluster: Cluster) -> Faults:
    if not cluster.pools:
        yield from _resolves(cluster.vpc, has_nodes=cluster.has_serverless_compute)


@rule.check(Cluster)
def private_zone_resolves(cluster: Cluster) -> Faults:
    if (
        cluster.has_private_endpoint
        and (vpc := cluster.vpc.one()).has_dns_support
        and not vpc.has_dns_hostnames
        and not vpc.has_custom_dns
    ):
        yield warning(
            vpc,
            f"{vpc} has enableDnsHostnames off, and {cluster} has a private endpoint.",
            effect="The endpoint's private zone does not resolve, so nodes may use the public endpoint instead.",
            fix="turn on enableDnsHostnames",
            path="enableDnsHostnames",
            kind="dns-hostnames-off",
            edits=[Edit(vpc, "enableDnsHostnames", True)],
        )
