"""Property names that several rules of this area point at."""

from ...model import Cluster, Entity, Instance, ScalingGroup


def subnets_path(user: Entity) -> str:
    """The property in which a cluster, a node pool or a Fargate profile lists its subnets."""
    if isinstance(user, Cluster):
        return "vpcConfig.subnetIds"
    if isinstance(user, ScalingGroup):
        return "vpcZoneIdentifiers"
    return "subnetId" if isinstance(user, Instance) else "subnetIds"
