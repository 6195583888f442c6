"""A cluster's service range is invalid, or overlaps its VPC.

Why: EKS takes a range from /12 to /24 inside the private ranges and clear of the VPC's blocks, and fails the cluster
otherwise. Overlap with a peered VPC only warns, as does overlap with a secondary block once the cluster exists.

Example:
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    aws.eks.Cluster("shop", kubernetes_network_config={"service_ipv4_cidr": "10.0.128.0/20"}, ...)

Use instead:
    vpc = aws.ec2.Vpc("main", cidr_block="10.0.0.0/16")
    aws.eks.Cluster("shop", kubernetes_network_config={"service_ipv4_cidr": "172.20.0.0/16"}, ...)

Fix: Pick a private range that nothing else uses, such as `172.20.0.0/16`, or leave it unset. Another range replaces a
deployed cluster.

Unconfirmed: Whether EKS takes a range in `100.64.0.0/10`. The API reference omits it and newer providers accept it,
so it passes.

References:
    https://docs.aws.amazon.com/eks/latest/APIReference/API_KubernetesNetworkConfigRequest.html
"""

from ...model import Cidr, Cluster
from ..fault import Edit, Faults, violation, warning
from ..rule import Level, Rule
from ._shared import block_added_later

rule = Rule("cidr-service-range", Level.MANDATORY, __doc__)

_REFUSED = "EKS refuses the cluster."
_UNREACHABLE = "Pods cannot reach those addresses."
_REPLACES = "Another service range would replace the cluster"
_PATH = "kubernetesNetworkConfig.serviceIpv4Cidr"
_FIX = "use a private range from /12 to /24 that nothing else uses, or leave serviceIpv4Cidr unset"


def _problem(cidr: Cidr | None) -> str | None:
    if cidr is None or cidr.version != 4:
        return "is not an IPv4 CIDR block"
    if cidr.has_host_bits:
        return "has host bits set"
    if not 12 <= cidr.prefix <= 24:
        return "is the wrong size"
    return None if cidr.is_internal else "is outside the private ranges"


@rule.check(Cluster, local=True)
def valid_range(cluster: Cluster) -> Faults:
    for text in cluster.service_range.written():
        if problem := _problem(Cidr.parse(text)):
            yield violation(
                cluster,
                f"The service range of {cluster} is {text}, which {problem}.",
                effect=_REFUSED,
                fix=_FIX,
                path=_PATH,
                kind="invalid-range",
            )
        elif cluster.is_ipv6:
            cause = f"{cluster} is an IPv6 cluster, and sets serviceIpv4Cidr."
            yield warning(
                cluster,
                cause,
                effect="EKS picks the IPv6 range itself, and may refuse this one.",
                fix="leave it unset",
                path=_PATH,
                kind="ipv6-cluster",
            )


@rule.check(Cluster)
def free_range(cluster: Cluster) -> Faults:
    cidr = cluster.service_range.value()
    if cidr is None or _problem(cidr) or cluster.is_ipv6:
        return
    vpc = cluster.vpc.one()
    overlaps = f"The service range of {cluster}, {cidr}, overlaps"
    if own := vpc.block_overlapping(cidr):
        cause = f"{overlaps} {own} of {vpc}."
        if holder := block_added_later(cluster, vpc, own):
            fix = f"give {holder} another block. {_REPLACES}"
            edits = [Edit(holder, "cidrBlock")]
            yield warning(cluster, cause, effect=_UNREACHABLE, fix=fix, path=_PATH, kind="overlaps-vpc", edits=edits)
        else:
            yield violation(cluster, cause, effect=_REFUSED, fix=_FIX, path=_PATH, kind="overlaps-vpc")
        return
    for peer in (peer for peering in vpc.peerings.sure for peer in peering.vpcs.sure):
        if theirs := peer.block_overlapping(cidr):
            yield warning(
                cluster,
                f"{overlaps} {theirs} of peered {peer}.",
                effect=_UNREACHABLE,
                fix=f"keep what pods must reach out of that range. {_REPLACES}" if cluster.exists else _FIX,
                path=_PATH,
                kind="overlaps-peer",
                detail=peer.resource.name,
            )
    vpc.require_all_blocks(4)
