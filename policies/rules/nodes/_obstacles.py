"""Turns what stops the nodes in each subnet into faults of their node group."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from ...model import Candidates, Entity, Launch, listed, or_else
from ...model.reach import Client, Node, Obstacle, has_likelier_tier, names_of, nodes_of, subnets_setting
from ..fault import Edit, Fault, Faults, violation

C = TypeVar("C", bound=Client)
Blocked = list[tuple[C, Obstacle]]


def blocked_nodes(launch: Launch, find: Callable[[Node], Obstacle | None], cause: str) -> Faults:
    return blocked(launch.fleet, nodes_of(launch), find, cause)


def blocked(pool: Entity, clients: Candidates[C], find: Callable[[C], Obstacle | None], cause: str) -> Faults:
    """`cause` is a template over `pool`, `obstacle` and, where the subnet matters, `uses` (a verb and the subnet)."""
    find = cache(find)
    if not (found := clients.where(find)):
        return
    fatal = or_else(
        lambda: clients.certainly(lambda client: (it := find(client)) and (it if it.certain else None)), None
    )
    match = fatal or found
    if not match.certain and _is_ordinary_layout(clients, match.items, find):
        raise clients.undecided()
    # Different obstacles in subnets that the group certainly uses are different faults. Among candidates, only one is.
    is_sure = set(clients.sure).issuperset(match.items)
    by_kind: dict[str, Blocked[C]] = defaultdict(list)
    for client, obstacle in zip(match.items, match.answers, strict=True):
        by_kind[obstacle.kind if is_sure else ""].append((client, obstacle))
    for same in by_kind.values():
        text = _described(pool, same, cause, is_sure=is_sure, is_all=match.complete)
        yield _fault(pool, text, same, by_subnet="{uses}" in cause)._replace(certain=fatal is not None)


def _is_ordinary_layout(clients: Candidates[C], faulty: list[C], find: Callable[[C], Obstacle | None]) -> bool:
    working = [it.subnet for it in clients if not or_else(lambda: find(it), None)]  # noqa: B023
    return has_likelier_tier(clients.map(lambda it: it.subnet), [it.subnet for it in faulty], working)


def _described(pool: Entity, same: Blocked[C], cause: str, *, is_sure: bool, is_all: bool) -> str:
    (first, obstacle), others = same[0], [client for client, _ in same[1:]]
    text = cause.format(pool=pool, uses=f"{'uses' if is_sure else 'may use'} {first}", obstacle=obstacle.cause)
    if "{uses}" not in cause:
        return text if is_sure or is_all else f"{text} That holds if it uses {listed([first, *others], 'or')}."
    if not others:
        return text
    if is_all and not is_sure:
        return f"{text} Every other subnet that it may use is cut off too: {listed(others)}."
    return f"{text} Nodes in {listed(others)} {'are' if is_sure and obstacle.certain else 'would be'} cut off too."


def _fault(pool: Entity, cause: str, same: Blocked[C], *, by_subnet: bool) -> Fault:
    """The first obstacle gives the wording, and all of them give edits."""
    first = same[0][1]
    places = [*(place for _, obstacle in same for place in obstacle.culprits), *first.alternatives]
    subnets = names_of(client.subnet for client, _ in same) if by_subnet else ""
    return violation(
        pool,
        cause,
        effect=first.effect,
        fix=first.fix,
        path=subnets_setting(pool).path if by_subnet else "",
        kind=first.kind,
        detail=":".join(filter(None, (subnets, *sorted({obstacle.detail for _, obstacle in same})))),
        edits=[Edit(*place) for place in dict.fromkeys(places)],
    )
