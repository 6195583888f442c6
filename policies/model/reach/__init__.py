"""Whether a node can reach the Kubernetes API, the EC2 API and a registry, and if not, which hop fails."""

from .acls import acl_obstacle
from .groups import group_obstacles
from .node import NEVER_JOINS, Client, Node, Obstacle, nodes_of
from .routes import route_obstacle

__all__ = ["NEVER_JOINS", "Client", "Node", "Obstacle", "acl_obstacle", "group_obstacles", "nodes_of", "route_obstacle"]
