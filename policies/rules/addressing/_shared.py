"""What several rules of this area say or point at."""

from collections.abc import Iterable

from ...model import Cidr, Cluster, Entity, Fleet, RouteTable, Via, Vpc
from ...model.eks import launch


def subnets_path(user: Entity) -> str:
    """The property in which a cluster, a node pool or a Fargate profile lists its subnets."""
    if isinstance(user, Fleet):
        return launch.subnets_path(user)
    return "vpcConfig.subnetIds" if isinstance(user, Cluster) else "subnetIds"


def unless_made_in_apply(effect: str, tables: Iterable[RouteTable], *vias: Via) -> str:
    """The effect of a missing route, with the reason why it may not be missing after all, if there is one."""
    sign = next(filter(None, (table.sign_of_route_to(*vias) for table in tables)), None)
    return f"{effect} This may be a false alarm: {sign.reason}." if sign else effect


def block_added_later(cluster: Cluster, vpc: Vpc, block: Cidr) -> Entity | None:
    """The association of a secondary block that the cluster may predate. EKS does not check ranges again."""
    holder = vpc.holder_of(block)
    return holder if holder is not vpc and (cluster.exists or cluster.stack.is_deploying) else None
