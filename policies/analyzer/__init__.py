"""The CrossGuard plug-in: engine calls in, diagnostics out."""

from __future__ import annotations

from ..config import Catalog
from ..rules import Rule
from . import sdk
from .service import Analyzer


def run(name: str, extra: list[Rule]) -> None:
    sdk.serve(lambda: Analyzer(name, Catalog(extra)).methods())
