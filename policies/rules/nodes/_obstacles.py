"""Turns what stops the nodes in each subnet into one fault."""

from collections.abc import Callable
from typing import TypeVar

from ...model import Candidates, Entity, Launch, listed, or_else
from ...model.reach import Client, Node, Obstacle, nodes_of
from ..fault import Faults, violation

C = TypeVar("C", bound=Client)


def blocked_nodes(launch: Launch, find: Callable[[Node], Obstacle | None], cause: str) -> Faults:
    return blocked(launch.fleet, nodes_of(launch), find, cause)


def blocked(pool: Entity, clients: Candidates[C], find: Callable[[C], Obstacle | None], cause: str) -> Faults:
    """`cause` is a template over `pool`, `uses` (a verb and the subnet) and `obstacle`."""
    found = clients.where(find)
    if not found:
        return
    fatal = or_else(
        lambda: clients.certainly(lambda client: (it := find(client)) and (it if it.certain else None)), None
    )
    match = fatal or found
    client, obstacle = match.items[0], match.answers[0]
    text = cause.format(pool=pool, uses=f"{'uses' if match.certain else 'may use'} {client}", obstacle=obstacle.cause)
    if "{uses}" in cause and len(match.items) > 1:
        text += f" Nodes in {listed(match.items[1:])} are cut off too."
    yield violation(pool, text, effect=obstacle.effect, fix=obstacle.fix, certain=fatal is not None)
