"""Whether a node can reach the Kubernetes API, the EC2 API and a registry, and if not, what stops it."""

from .acls import acl_obstacle
from .groups import closed_control_plane, closed_endpoint, closed_outbound
from .node import Client, Node, auto_mode_nodes_of, endpoints_for, fargate_pods_of, nodes_of
from .obstacle import NEVER_JOINS, Obstacle, names_of, reports_for, security_groups_setting, subnets_setting
from .ports import ClosedPort, ClosedPorts, closed_ports_of
from .routes import route_obstacle
from .tiers import has_likelier_tier

__all__ = [
    "NEVER_JOINS",
    "Client",
    "ClosedPort",
    "ClosedPorts",
    "Node",
    "Obstacle",
    "acl_obstacle",
    "auto_mode_nodes_of",
    "closed_control_plane",
    "closed_endpoint",
    "closed_outbound",
    "closed_ports_of",
    "endpoints_for",
    "fargate_pods_of",
    "has_likelier_tier",
    "names_of",
    "nodes_of",
    "reports_for",
    "route_obstacle",
    "security_groups_setting",
    "subnets_setting",
]
