"""Turns what stops the nodes in each subnet into one fault for the pool."""

from collections.abc import Callable

from ...graph import listed, or_else
from ...model import Launch
from ...model.reach import Node, Obstacle, nodes_of
from ..rule import Faults, violation


def blocked_nodes(launch: Launch, find: Callable[[Node], Obstacle | None], cause: str) -> Faults:
    """`cause` is a template over `pool`, `uses` (a verb and the subnet) and `obstacle`."""
    nodes = nodes_of(launch)
    found = nodes.where(find)
    if not found:
        return
    fatal = or_else(lambda: nodes.where(lambda node: (it := find(node)) and (it if it.certain else None)), None)
    certain = bool(fatal and fatal.certain)
    match = fatal if fatal and certain else found
    node, obstacle = match.items[0], match.answers[0]
    text = cause.format(
        pool=launch.fleet, uses=f"{'uses' if match.certain else 'may use'} {node}", obstacle=obstacle.cause
    )
    if "{uses}" in cause and len(match.items) > 1:
        text += f" Nodes in {listed(match.items[1:])} are cut off too."
    yield violation(launch.fleet, text, effect=obstacle.effect, fix=obstacle.fix, certain=certain)
