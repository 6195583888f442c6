"""What the rules about `kubernetes.io/cluster/<name>` share."""

from ...model import Cluster, Tags, or_else

_LAST_IN_TREE_PROVIDER = (1, 25)


def mistaken_name(tags: Tags, cluster: Cluster) -> str | None:
    """The name in a tag that was meant for this cluster, where the right tag is absent."""
    names = (name for name in tags.cluster_names() if cluster in Cluster.mistaken_for(cluster.stack, name))
    name = next(names, None)
    return name if name and not tags.name_cluster(cluster.name) else None


def effect_on_nodes(cluster: Cluster | None) -> str:
    version = or_else(lambda: cluster.version, None) if cluster else None
    if version and version.number <= _LAST_IN_TREE_PROVIDER:
        return 'The kubelet exits with "failed to find ClusterID", and the nodes never join.'
    return "AWS requires the tag, and without it load balancers cannot find the nodes."
