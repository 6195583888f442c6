"""The CrossGuard plug-in: engine calls in, diagnostics out."""

from __future__ import annotations

from ..config import Catalog
from ..rules import Rule
from . import sdk
from .pack import methods


def run(name: str, extra: list[Rule]) -> None:
    sdk.serve(lambda: methods(name, Catalog(extra)))
