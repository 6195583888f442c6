"""Whether a node can reach the Kubernetes API, the EC2 API and a registry, and if not, what stops it."""

from .acls import acl_obstacle
from .groups import group_obstacles
from .node import Client, Node, nodes_of
from .obstacle import NEVER_JOINS, Obstacle, names_of, subnets_setting
from .routes import route_obstacle

__all__ = [
    "NEVER_JOINS",
    "Client",
    "Node",
    "Obstacle",
    "acl_obstacle",
    "group_obstacles",
    "names_of",
    "nodes_of",
    "route_obstacle",
    "subnets_setting",
]
