"""The other stacks that the configuration names, as files or by name, read side by side."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache, lru_cache, partial
from typing import NamedTuple

from ..config import External
from ..graph import Resource
from ..inputs import InputError, read_file
from ..model.core import tokens
from .places import Places
from .state import read_state


class Export(NamedTuple):
    label: str
    read: Callable[[], bytes]
    fix: str
    users: list[str]


Outcome = tuple[Export, list[Resource] | InputError]


def read_exports(names: Mapping[str, str], external: External, locate: Callable[[], Places]) -> list[Outcome]:
    """`names` holds the name of each stack being checked, by its origin."""
    exports = _configured(names, external, cache(locate))
    if len(exports) < 2:
        return [_read(export) for export in exports]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(_read, exports))


def _configured(names: Mapping[str, str], external: External, locate: Callable[[], Places]) -> list[Export]:
    """Live stacks come first, so that they win over files."""
    users = defaultdict(list)
    for origin, name in names.items():
        for other in external.stacks_for(name):
            if not f"/{other}".endswith(f"/{name}"):
                users[other].append(origin)
    exports = [
        Export(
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
        exports.append(
            Export(label, partial(read_file, path), "write it with `pulumi stack export --file`", list(names))
        )
    return exports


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


def _read(export: Export) -> Outcome:
    try:
        return export, read_state(export.read(), export.label, tokens.ALL)
    except InputError as error:
        return export, error
