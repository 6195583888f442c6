"""Turns what stops the nodes in each subnet into faults of their node group."""

from collections.abc import Callable
from typing import TypeVar

from ...model import Candidates, Entity, Launch, listed, or_else
from ...model.reach import Client, Node, Obstacle, names_of, nodes_of, subnets_setting
from ..fault import Edit, Fault, Faults, violation

C = TypeVar("C", bound=Client)


def fault_from(at: Entity, cause: str, *obstacles: Obstacle, path: str = "", detail: str = "") -> Fault:
    """One fault for obstacles that one message covers. The first gives the wording, and all give edits."""
    first = obstacles[0]
    places = [*(it for each in obstacles for it in each.culprits), *first.alternatives]
    return violation(
        at,
        cause,
        effect=first.effect,
        fix=first.fix,
        certain=first.certain,
        path=path,
        kind=first.kind,
        detail=":".join(filter(None, (detail, *sorted({each.detail for each in obstacles})))),
        edits=[Edit(*place) for place in dict.fromkeys(places)],
    )


def blocked_nodes(launch: Launch, find: Callable[[Node], Obstacle | None], cause: str) -> Faults:
    return blocked(launch.fleet, nodes_of(launch), find, cause)


def blocked(pool: Entity, clients: Candidates[C], find: Callable[[C], Obstacle | None], cause: str) -> Faults:
    """`cause` is a template over `pool`, `obstacle` and, where the subnet matters, `uses` (a verb and the subnet)."""
    found = clients.where(find)
    if not found:
        return
    fatal = or_else(
        lambda: clients.certainly(lambda client: (it := find(client)) and (it if it.certain else None)), None
    )
    match = fatal or found
    client, obstacle = match.items[0], match.answers[0]
    text = cause.format(pool=pool, uses=f"{'uses' if match.certain else 'may use'} {client}", obstacle=obstacle.cause)
    path = detail = ""
    if "{uses}" in cause:
        path, detail = subnets_setting(pool).path, names_of(it.subnet for it in match.items)
        text += f" Nodes in {listed(match.items[1:])} are cut off too." if len(match.items) > 1 else ""
    yield fault_from(pool, text, *match.answers, path=path, detail=detail)._replace(certain=fatal is not None)
