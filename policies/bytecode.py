"""One file for the bytecode of all that a preview loads.

Python finds and opens each of the pack's many small modules apart, which takes about as long as judging a stack.
"""

from __future__ import annotations

import marshal
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import MAGIC_NUMBER, cache_from_source
from types import CodeType

Stamp = tuple[str, int, int]
"""A source file's path, time and size."""


class Bundle:
    """An import finder for one package. A module whose file has changed is loaded in the usual way."""

    def __init__(self, package: str, folder: str) -> None:
        self._prefix = f"{package}."
        name = f"bundle-{MAGIC_NUMBER.hex()}.py"  # each bytecode format gets a file of its own
        self._file = SourceFileLoader(package, cache_from_source(os.path.join(folder, name)))
        self._saved: dict[Stamp, CodeType | None] = {}
        self._used: dict[Stamp, CodeType | None] = {}
        with suppress(OSError, EOFError, ValueError, TypeError):
            self._saved = dict(marshal.loads(self._file.get_data(self._file.path)))

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if not (path and name.startswith(self._prefix)):
            return None
        stem = f"{path[0]}{os.sep}{name.rpartition('.')[2]}"
        for file, folders in ((f"{stem}.py", None), (f"{stem}{os.sep}__init__.py", [stem])):
            try:
                status = os.stat(file)
            except OSError:
                continue
            stamp = (file, status.st_mtime_ns, status.st_size)
            code = self._used[stamp] = self._saved.get(stamp) or SourceFileLoader(name, file).get_code(name)
            spec = ModuleSpec(name, _Loaded(name, file, code), origin=file)
            spec.has_location, spec.cached, spec.submodule_search_locations = True, self._file.path, folders
            return spec
        return None

    def save(self) -> None:
        """As with any bytecode, the write is atomic, and a folder that refuses it is no error."""
        if self._used.keys() != self._saved.keys() and not sys.dont_write_bytecode:
            self._file.set_data(self._file.path, marshal.dumps(self._used))


class _Loaded(SourceFileLoader):
    def __init__(self, name: str, file: str, code: CodeType | None) -> None:
        super().__init__(name, file)
        self._code = code

    def get_code(self, fullname: str) -> CodeType | None:
        return self._code
