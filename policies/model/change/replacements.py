"""Clusters, VPCs and node groups that a change creates anew."""

from __future__ import annotations

from ...graph import Resource
from ..core import tokens
from ..core.stack import Stack
from .changed import Changed
from .plan import Departure, Plan


class Recreated(Changed):
    """A cluster, a VPC or a managed node group that is created by this change, perhaps in place of an old one."""

    TYPES = (tokens.CLUSTER, tokens.VPC, tokens.NODE_GROUP)

    @property
    def is_cluster(self) -> bool:
        return self.resource.type == tokens.CLUSTER

    @property
    def is_node_group(self) -> bool:
        return self.resource.type == tokens.NODE_GROUP

    @property
    def replacement(self) -> Departure | None:
        """Set if the engine replaces it."""
        departure = None if self.exists else Plan.of(self.stack).replacement(self.resource)
        return departure if departure and departure.old.exists else None

    @property
    def renamed_from(self) -> Resource | None:
        """The old resource that it seems to be under a new URN, which Pulumi will delete for want of an alias."""
        return None if self.exists else self.stack.shared(_renamed).get(self.resource)

    def sources_of(self, path: str) -> list[Changed]:
        """The new or replaced resources that an input's value comes from."""
        edges = self.stack.graph.edges(self.resource, path.partition(".")[0])
        return [self.other(edge) for edge in edges if edge.type in tokens.ALL and "/" in edge.type and not edge.exists]

    def goes_with_its_cluster(self, replacement: Departure) -> bool:
        is_cascade = replacement.goes_with is not None and replacement.goes_with.type == tokens.CLUSTER
        return is_cascade or any(cause.path == "clusterName" for cause in replacement.causes)


def _renamed(stack: Stack) -> dict[Resource, Resource]:
    """An added resource stands for a removed one if they have one name, or each is the only one of its type."""
    plan = Plan.of(stack)
    pairs: dict[Resource, Resource] = {}
    for token in (tokens.CLUSTER, tokens.VPC):
        removed = [
            it.old
            for it in plan.departures
            if it.old.type == token and it.is_certain and not (it.successor or it.is_leftover or it.is_retained)
        ]
        own = (it for it in stack.graph.of_type(token) if it.origin == stack.origin)
        added = [it for it in own if not it.exists and plan.earlier(it) is None]
        by_name = {old.name: old for old in removed}
        pairs |= {new: by_name[new.name] for new in added if new.name in by_name}
        if len(added) == len(removed) == 1:
            pairs[added[0]] = removed[0]
    return pairs
