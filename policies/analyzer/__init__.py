"""The CrossGuard plug-in: engine calls in, diagnostics out."""

from __future__ import annotations

import gc

from ..config import Catalog
from ..rules import Rule
from . import sdk
from .service import Analyzer


def run(name: str, extra: list[Rule]) -> None:
    # The process lives for one preview and keeps all that it builds, so collecting would only cost time.
    gc.disable()
    sdk.serve(Analyzer(name, Catalog(extra)).methods())
