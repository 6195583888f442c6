"""What several rules of this area say or point at."""

from collections.abc import Iterable

from ...model import Cluster, Entity, Fleet, RouteTable, Via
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
