"""The calls that the engine makes. Those that describe the pack are answered before the analyzer loads."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from .. import about
from ..config import Catalog
from .declaration import as_policy
from .sdk import Method, stock_servicer

if TYPE_CHECKING:
    from .service import Analyzer

_DESCRIPTION = "Stops broken AWS networks and EKS clusters at preview."


def methods(name: str, catalog: Catalog, on_loaded: Callable[[], None]) -> dict[str, Method]:
    version = about.version()
    stock = stock_servicer(name, version, [as_policy(rule) for rule in catalog], _DESCRIPTION)

    @cache
    def analyzer() -> Analyzer:
        from .service import Analyzer

        on_loaded()
        return Analyzer(name, version, catalog)

    return {
        "GetPluginInfo": Method(lambda request: stock.GetPluginInfo(None, None).SerializeToString()),
        "GetAnalyzerInfo": Method(lambda request: stock.GetAnalyzerInfo(None, None).SerializeToString(), then=analyzer),
        "ConfigureStack": Method(lambda request: b""),
        "Configure": Method(lambda request: analyzer().configure(request)),
        "Remediate": Method(lambda request: analyzer().remediate(request)),
        "Analyze": Method(lambda request: analyzer().analyze(request)),
        "AnalyzeStack": Method(lambda request: analyzer().analyze_stack(request)),
    }
