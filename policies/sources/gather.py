"""Builds one model from the stacks being checked and from every source that is configured for them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import NamedTuple

from ..config import External
from ..graph import Resource
from ..inputs import InputError, read_file
from ..model import Stack, tokens
from .observed import declared_reservations
from .places import Places
from .state import read_state


class Problem(NamedTuple):
    cause: str
    fix: str


class Gathered(NamedTuple):
    model: Stack
    problems: Mapping[str, list[Problem]]
    """By the origin of the stack that needs the source."""


class _Source(NamedTuple):
    label: str
    read: Callable[[], bytes]
    fix: str
    users: list[str]


def gather(stacks: Mapping[str, list[Resource]], external: External, locate: Callable[[], Places]) -> Gathered:
    """`stacks` holds each stack's resources by origin. `locate` is called only if a source needs it."""
    resources = [resource for own in stacks.values() for resource in own]
    names = {origin: own[0].stack_name for origin, own in stacks.items() if own}
    problems = defaultdict(
        list, {origin: [Problem(it, "correct the setting") for it in external.problems] for origin in names}
    )
    if not names:
        return Gathered(Stack([]), problems)
    in_view = set(names.values())
    for source, found in _read_all(_sources(names, external, cache(locate))):
        if isinstance(found, InputError):
            for origin in source.users:
                problems[origin].append(Problem(f"{source.label} is configured, but {found}.", source.fix))
        elif found and found[0].stack_name not in in_view:  # a stack wins over an older export of itself
            in_view.add(found[0].stack_name)
            resources += found
    resources += declared_reservations(external.reservations)
    model = Stack(resources)
    if external.aws_lookup:
        from .aws import look_up

        seen, failures = look_up(model, list(names), external.timeout)
        for origin, failure in failures:
            problems[origin].append(
                Problem(f"awsLookup is on, but {failure}.", "check the provider's credentials and permissions")
            )
        model = Stack([*resources, *seen]) if seen else model
    return Gathered(model, problems)


def _sources(names: Mapping[str, str], external: External, locate: Callable[[], Places]) -> list[_Source]:
    """Live stacks come first, so that they win over files."""
    users = defaultdict(list)
    for origin, name in names.items():
        for other in external.stacks_for(name):
            if not f"/{other}".endswith(f"/{name}"):
                users[other].append(origin)
    sources = [
        _Source(
            f"Stack {name}",
            partial(_export, name, locate(), external.timeout),
            "check its name, and your pulumi login",
            origins,
        )
        for name, origins in users.items()
    ]
    for name in external.exports:
        path = locate().find(name)
        label = f"The export {name}" + ("" if str(path) == name else f" ({path})")
        sources.append(
            _Source(label, partial(read_file, path), "write it with `pulumi stack export --file`", list(names))
        )
    return sources


def _export(name: str, places: Places, timeout: float) -> bytes:
    exported = _export_once(name, places, timeout)
    if isinstance(exported, InputError):
        raise exported
    return exported


@lru_cache(maxsize=8)
def _export_once(name: str, places: Places, timeout: float) -> bytes | InputError:
    """Many stacks in one command often name the same network stack."""
    from .stacks import export_stack

    try:
        return export_stack(name, places, timeout)
    except InputError as error:
        return error


def _read(source: _Source) -> tuple[_Source, list[Resource] | InputError]:
    try:
        return source, read_state(source.read(), source.label, tokens.ALL)
    except InputError as error:
        return source, error


def _read_all(sources: list[_Source]) -> list[tuple[_Source, list[Resource] | InputError]]:
    if len(sources) < 2:
        return [_read(source) for source in sources]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(_read, sources))
