from . import addressing, capacity, discovery, nodes, reachability, routing, unread, userdata
from .case import CASES

__all__ = ["CASES", "addressing", "capacity", "discovery", "nodes", "reachability", "routing", "unread", "userdata"]
