"""Reads other stacks: by name with the pulumi CLI, or from the files in `stackExports`. Each is read once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING

from ..graph import Resource
from ..inputs import InputError, read_file
from ..model import read_types
from .estate import Links
from .places import Places
from .shelf import Shelf
from .stacks import export_stack
from .state import read_state

if TYPE_CHECKING:
    from concurrent.futures import Future

Outcome = list[Resource] | InputError
_MOST_AT_ONCE = 8


class LiveStacks:
    """Runs `pulumi stack export` for several stacks side by side."""

    def __init__(self, locate: Callable[[], Places]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._locate = locate
        self._pool = ThreadPoolExecutor(_MOST_AT_ONCE)
        self._exports: dict[str, Future[Outcome]] = {}

    def start(self, name: str, timeout: float) -> None:
        if name not in self._exports:
            self._exports.setdefault(name, self._pool.submit(self._export, name, self._locate(), timeout))

    def result(self, name: str) -> Outcome:
        return self._exports[name].result()

    @staticmethod
    def _export(name: str, places: Places, timeout: float) -> Outcome:
        if "{org}" in name:
            return InputError("{org} is not known. Set PULUMI_ORGANIZATION, or give that stack as a file")
        try:
            return read_state(export_stack(name, places, timeout), f"Stack {name}", read_types())
        except InputError as error:
            return error


class ExportFiles:
    """The files in `stackExports`. `failures` holds why each of the others cannot be read, by its label."""

    def __init__(self, names: Iterable[str], places: Places) -> None:
        self._paths = {}
        for name in names:
            path = places.find(name)
            self._paths[f"The export {name}" + ("" if str(path) == name else f" ({path})")] = path
        self.failures: dict[str, InputError] = {}
        # A few files are parsed once. Many are parsed again when needed, so that they do not all stay in memory.
        load = cache(self._load) if len(self._paths) <= _MOST_AT_ONCE else self._load
        links = {label: Links.of(load(label)) for label in reversed(self._paths)}  # the first file of a stack wins
        self.shelf = Shelf(links, load)

    def _load(self, label: str) -> list[Resource]:
        try:
            return read_state(read_file(self._paths[label]), label, read_types())
        except InputError as error:
            self.failures[label] = error
            return []
