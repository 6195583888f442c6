"""A cluster's endpoint allow-list may lock its own nodes out.

Why: With the private endpoint off, nodes call the API from their public or NAT addresses, and
`publicAccessCidrs` must hold those. Private ranges never match. A preview rarely knows the addresses, so the
rule warns unless it can see that they are listed.

Example:
    aws.eks.Cluster("shop", vpc_config={"public_access_cidrs": ["203.0.113.0/24"], "subnet_ids": ...})

Fix: Turn on `endpointPrivateAccess`, or list each NAT gateway's address.
"""

from ...model import Candidates, Cidr, Cluster, NatGateway, NodePool, Subnet, Via, or_else
from ..fault import Edit, Fault, Faults, violation
from ..rule import Level, Rule

rule = Rule("node-endpoint-access", Level.ADVISORY, __doc__)


def _allow_list(cluster: Cluster) -> list[Cidr]:
    """Empty where the list does not stand between the nodes and the API."""
    allowed = [] if cluster.has_private_endpoint else cluster.public_access.values()
    return [] if any(cidr.prefix == 0 and cidr.version == 4 for cidr in allowed) else allowed


def _leaves_from(subnet: Subnet, allowed: list[Cidr]) -> bool:
    route = subnet.route_table.one().default_route(4)
    if route is None or not route.goes_to(Via.NAT):
        return False
    address = Cidr.parse((route.target.entities(NatGateway).one().address or "") + "/32")
    return address is not None and any(cidr.contains(address) for cidr in allowed)


def _is_admitted(subnets: Candidates[Subnet], allowed: list[Cidr]) -> bool:
    return or_else(lambda: all(_leaves_from(subnet, allowed) for subnet in subnets.at_most()), False)


def _locked_out(cluster: Cluster) -> Fault:
    return violation(
        cluster,
        f"{cluster} has no private endpoint, and its publicAccessCidrs are not known to hold the nodes' "
        "public addresses.",
        effect='Nodes whose address is not listed fail with "Instances failed to join".',
        fix="turn on endpointPrivateAccess, or list the address of each NAT gateway",
        path="vpcConfig.publicAccessCidrs",
        kind="nodes-not-listed",
        edits=[Edit(cluster, "vpcConfig.endpointPrivateAccess", True), Edit(cluster, "vpcConfig.publicAccessCidrs")],
    )


@rule.check(NodePool)
def admits_nodes(pool: NodePool) -> Faults:
    cluster = pool.cluster.one()
    if (allowed := _allow_list(cluster)) and not _is_admitted(pool.subnets, allowed):
        yield _locked_out(cluster)


@rule.check(Cluster)
def admits_serverless_nodes(cluster: Cluster) -> Faults:
    if (allowed := _allow_list(cluster)) and cluster.has_serverless_compute:
        subnets = cluster.fargate_profiles.then(lambda profile: profile.subnets) or cluster.subnets
        if not _is_admitted(subnets, allowed):
            yield _locked_out(cluster)
