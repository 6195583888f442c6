"""The calls that the engine makes, by name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from pulumi_policy import Policy

from .. import about
from ..config import Catalog
from ..sources.own_state import Operation
from ..sources.places import Places
from .declaration import as_policy
from .responses import Responses
from .sdk import Method, stock_servicer
from .service import Analyzer
from .stock import with_stock_policies

_DESCRIPTION = "Stops broken AWS networks and EKS clusters at preview."


def methods(
    name: str,
    catalog: Catalog,
    stock: Sequence[Policy] = (),
    operation: Operation | None = None,
    locate: Callable[[], Places] = Places.of_engine,
) -> dict[str, Method]:
    version, policies = about.version(), [*map(as_policy, catalog), *stock]
    for policy, count in Counter(policy.name for policy in policies).items():
        if count > 1:
            raise ValueError(f"Two policies are named {policy}.")
    description = stock_servicer(name, version, policies, _DESCRIPTION)
    analyzer = Analyzer(catalog, Responses(name, version, catalog), operation, locate)
    own: dict[str, Method] = {
        "GetPluginInfo": lambda request: description.GetPluginInfo(None, None).SerializeToString(),
        "GetAnalyzerInfo": lambda request: description.GetAnalyzerInfo(None, None).SerializeToString(),
        "ConfigureStack": lambda request: b"",
        "Configure": analyzer.configure,
        "Remediate": analyzer.remediate,
        "Analyze": analyzer.analyze,
        "AnalyzeStack": analyzer.analyze_stack,
    }
    if not stock:
        return own
    return with_stock_policies(own, stock_servicer(name, version, list(stock), _DESCRIPTION), stock)
