"""Stack exports, other stacks, declarations and AWS look-ups, as graph resources."""

from .gather import Gathered, Problem, gather
from .places import Places
from .state import read_state

__all__ = ["Gathered", "Places", "Problem", "gather", "read_state"]
