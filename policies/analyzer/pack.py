"""The calls that the engine makes, by name."""

from __future__ import annotations

from .. import about
from ..config import Catalog
from .declaration import as_policy
from .sdk import Method, stock_servicer
from .service import Analyzer

_DESCRIPTION = "Stops broken AWS networks and EKS clusters at preview."


def methods(name: str, catalog: Catalog) -> dict[str, Method]:
    version = about.version()
    stock = stock_servicer(name, version, [as_policy(rule) for rule in catalog], _DESCRIPTION)
    analyzer = Analyzer(name, version, catalog)
    return {
        "GetPluginInfo": lambda request: stock.GetPluginInfo(None, None).SerializeToString(),
        "GetAnalyzerInfo": lambda request: stock.GetAnalyzerInfo(None, None).SerializeToString(),
        "ConfigureStack": lambda request: b"",
        "Configure": analyzer.configure,
        "Remediate": analyzer.remediate,
        "Analyze": analyzer.analyze,
        "AnalyzeStack": analyzer.analyze_stack,
    }
