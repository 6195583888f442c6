"""Runs ordinary `pulumi_policy` policies beside the rules. The SDK's own servicer does the work."""

from __future__ import annotations

import gc
import traceback
from collections.abc import Sequence
from functools import partial
from typing import Any

from pulumi_policy import Policy

from .sdk import CallFailed, Method, messages

_REQUESTS: dict[str, Any] = {
    "ConfigureStack": messages.AnalyzerStackConfigureRequest,
    "Configure": messages.ConfigureAnalyzerRequest,
    "Remediate": messages.AnalyzeRequest,
    "Analyze": messages.AnalyzeRequest,
    "AnalyzeStack": messages.AnalyzeStackRequest,
}


def with_stock_policies(own: dict[str, Method], servicer: Any, policies: Sequence[Policy]) -> dict[str, Method]:
    """Each call goes to the rules, and then to the policies. Two answers joined as bytes are one protobuf message."""
    gc.enable()  # the pack's __main__.py turns it off, which suits only code that is known to leave little garbage

    def stock(method: str, request: bytes) -> bytes:
        try:
            answer: bytes = getattr(servicer, method)(_REQUESTS[method].FromString(request), None).SerializeToString()
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{frame.filename}:{frame.lineno}"
            raise CallFailed(f"A policy raised {type(error).__name__} at {place}: {error}") from None
        return answer

    def both(method: str, request: bytes) -> bytes:
        return own[method](request) + stock(method, request)

    def configure(request: bytes) -> bytes:
        for_rules = messages.ConfigureAnalyzerRequest.FromString(request)
        for policy in policies:
            for_rules.policyConfig.pop(policy.name, None)
        return own["Configure"](for_rules.SerializeToString()) + stock("Configure", request)

    def remediate(request: bytes) -> bytes:
        """The engine keeps the last remediation's properties, so the policies start from what the rules left."""
        answer = own["Remediate"](request)
        if remediations := messages.RemediateResponse.FromString(answer).remediations:
            remediated = messages.AnalyzeRequest.FromString(request)
            remediated.properties.CopyFrom(remediations[-1].properties)
            request = remediated.SerializeToString()
        return answer + stock("Remediate", request)

    return (
        own | {method: partial(both, method) for method in _REQUESTS} | {"Configure": configure, "Remediate": remediate}
    )
