"""The CrossGuard plug-in: engine calls in, diagnostics out."""

from __future__ import annotations

from collections.abc import Callable

from ..config import Catalog
from ..rules import Rule
from . import sdk
from .service import Analyzer


def run(name: str, extra: list[Rule], on_loaded: Callable[[], None]) -> None:
    def load() -> dict[str, sdk.Method]:
        methods = Analyzer(name, Catalog(extra)).methods()
        on_loaded()
        return methods

    sdk.serve(load)
