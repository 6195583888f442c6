from . import addressing, capacity, discovery, nodes, reachability, routing, userdata
from .case import CASES

__all__ = ["CASES", "addressing", "capacity", "discovery", "nodes", "reachability", "routing", "userdata"]
