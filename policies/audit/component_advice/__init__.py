"""Advice for the faults whose usual fix a component's user cannot follow, such as "add a route to this table"."""

from . import changes, network, nodes  # noqa: F401  (each registers its advisers)
from .advisers import Advice, special_advice

__all__ = ["Advice", "special_advice"]
