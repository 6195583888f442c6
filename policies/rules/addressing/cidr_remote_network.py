"""A cluster's ranges for hybrid nodes are ones that EKS refuses, or that its subnets cannot reach.

Why: The ranges in `remoteNetworkConfig` may not overlap each other, the VPC or the service range. Hybrid nodes also
need an IPv4 cluster that uses access entries. The rule warns when the cluster's subnets have no route to a range, and
when both API endpoints are on, since hybrid nodes then resolve the public one.

Example:
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    aws.eks.Cluster("shop", remote_network_config={"remote_node_networks": {"cidrs": ["10.0.0.0/16"]}}, ...)

Use instead:
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    aws.eks.Cluster("shop", remote_network_config={"remote_node_networks": {"cidrs": ["10.80.0.0/16"]}}, ...)

Fix: List the on-premises ranges, apart from the VPC's, and route them to the transit or VPN gateway that leads there.

References:
    https://docs.aws.amazon.com/eks/latest/APIReference/API_RemoteNetworkConfigRequest.html
    https://docs.aws.amazon.com/eks/latest/userguide/hybrid-nodes-cluster-create.html
    https://github.com/aws/aws-cdk/pull/33767
"""

from functools import partial

from ...model import Route, RouteTable, Via, listed, or_else, passing
from ...model.cidr import nested_blocks
from ...model.eks.cluster import API_MODES
from ...model.eks.hybrid import HybridNetworks, RemoteBlock
from ..fault import Edit, Fault, Faults, violation, warning
from ..rule import Level, Rule
from ._shared import block_added_later, unless_made_in_apply

rule = Rule("cidr-remote-network", Level.MANDATORY, __doc__)

_REFUSED = "EKS refuses it, and the update fails."
_TO_PREMISES = (
    Via.TRANSIT,
    Via.VPN,
    Via.CORE_NETWORK,
    Via.PEERING,
    Via.OUTPOST,
    Via.ENDPOINT,
    Via.INTERFACE,
    Via.INSTANCE,
)


def _overlap(hybrid: HybridNetworks, block: RemoteBlock, other: str, kind: str) -> Fault:
    return violation(
        hybrid.cluster,
        f"The {block} of {hybrid} overlaps {other}.",
        effect=_REFUSED,
        fix="list only on-premises ranges, each apart from the others, the VPC and the service range",
        path=block.path,
        kind=kind,
        detail=f"{block.cidr}",
    )


@rule.check(HybridNetworks, local=True)
def own_ranges(hybrid: HybridNetworks) -> Faults:
    for (inner, _), (outer, _) in nested_blocks((block, block.cidr) for block in hybrid.blocks):
        yield _overlap(hybrid, inner, f"its {outer}", "overlaps-remote")
    if services := hybrid.blocks and hybrid.cluster.service_range.value():
        for block in hybrid.blocks:
            if block.cidr.overlaps(services):
                yield _overlap(hybrid, block, f"its service range, {services}", "overlaps-services")
    hybrid.require_all_blocks()


@rule.check(HybridNetworks)
def vpc_ranges(hybrid: HybridNetworks) -> Faults:
    if not hybrid.blocks:
        return
    vpc = hybrid.cluster.vpc.one()
    for block in hybrid.blocks:
        if own := vpc.block_overlapping(block.cidr):
            fault = _overlap(hybrid, block, f"{own} of {vpc}", "overlaps-vpc")
            if block_added_later(hybrid.cluster, vpc, own):
                fault = fault._replace(certain=False, effect="EKS refuses it, or traffic for it stays in the VPC.")
            yield fault
    vpc.require_all_blocks(4)


@rule.check(HybridNetworks, local=True)
def ipv6_cluster(hybrid: HybridNetworks) -> Faults:
    if hybrid.cluster.is_ipv6 and hybrid.is_in_use:
        yield violation(
            hybrid.cluster,
            f"{hybrid} has remote networks, and its ipFamily is ipv6.",
            effect=_REFUSED,
            fix="put the hybrid nodes in an IPv4 cluster. Changing ipFamily replaces a cluster",
            path="remoteNetworkConfig",
        )


@rule.check(HybridNetworks)
def authentication_mode(hybrid: HybridNetworks) -> Faults:
    cluster, path = hybrid.cluster, "accessConfig.authenticationMode"
    if hybrid.is_in_use and cluster.authentication_mode not in API_MODES:
        is_declared = cluster.declared_authentication is not None
        yield violation(
            cluster,
            f"{cluster} has remote networks, and its authentication mode is CONFIG_MAP"
            + ("." if is_declared else ", the default."),
            effect=_REFUSED,
            fix=f"set {path} to API_AND_CONFIG_MAP",
            # During an update a cluster that exists looks new, and its real mode is not in view.
            certain=is_declared or not cluster.stack.is_deploying,
            path=path,
            edits=[Edit(cluster, path, "API_AND_CONFIG_MAP")],
        )


@rule.check(HybridNetworks)
def both_endpoints(hybrid: HybridNetworks) -> Faults:
    if hybrid.cluster.has_private_endpoint and hybrid.has_public_endpoint and hybrid.is_in_use:
        yield warning(
            hybrid.cluster,
            f"{hybrid} has remote networks, and both its public and its private endpoint are on.",
            effect="Hybrid nodes resolve the public endpoint, and may fail to join.",
            fix="turn off endpointPublicAccess or endpointPrivateAccess",
            path="vpcConfig.endpointPublicAccess",
        )


def _has_no_route(block: RemoteBlock, table: RouteTable) -> bool:
    def leads_there(route: Route) -> bool:
        return route.goes_to(*_TO_PREMISES) and (route.cidr is None or route.cidr.overlaps(block.cidr))

    return not table.is_propagated_to and not table.routes.any(leads_there)


@rule.check(HybridNetworks)
def no_route(hybrid: HybridNetworks) -> Faults:
    cluster = hybrid.cluster
    vpc = or_else(cluster.vpc.one, None)
    remote = [block for block in hybrid.blocks if not (vpc and vpc.block_overlapping(block.cidr))]
    tables = cluster.subnets.then(lambda subnet: subnet.route_table)
    if unrouted := passing(remote, lambda block: tables.certainly(partial(_has_no_route, block))):
        culprits = list(dict.fromkeys(table for match in unrouted.values() for table in match.items))
        effect = "The control plane cannot reach hybrid nodes or their pods, so logs, exec and webhooks fail."
        yield warning(
            cluster,
            f"The subnets of {cluster} have no route to {listed(it.cidr for it in unrouted)} in {listed(culprits)}.",
            effect=unless_made_in_apply(effect, culprits, *_TO_PREMISES),
            fix="route each remote network to the transit gateway or VPN gateway that leads there",
            path="remoteNetworkConfig",
            edits=[Edit(table, "routes") for table in culprits],
        )
