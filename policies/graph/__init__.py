"""Resources, their values (known, unknown, secret), and what a property refers to."""

from .candidates import Candidates, Match
from .graph import DYNAMIC, STACK_REFERENCE, Graph, Kind, Missing
from .logic import any_of, either, known, or_else, passing
from .props import Props
from .resource import Provider, Resource
from .values import HIDDEN, PENDING, Doubt, Secret, Undecided, like, reveal
from .wording import listed

__all__ = [
    "DYNAMIC",
    "HIDDEN",
    "PENDING",
    "STACK_REFERENCE",
    "Candidates",
    "Doubt",
    "Graph",
    "Kind",
    "Match",
    "Missing",
    "Props",
    "Provider",
    "Resource",
    "Secret",
    "Undecided",
    "any_of",
    "either",
    "known",
    "like",
    "listed",
    "or_else",
    "passing",
    "reveal",
]
