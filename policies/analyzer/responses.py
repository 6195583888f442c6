"""Findings and remediations as the engine's messages.

The engine counts a policy as passed unless the answer reports it, or lists it as not applicable. It counts resource
policies at each `Remediate` and `Analyze`, and stack policies at `AnalyzeStack`. Answers can be joined as bytes.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import Any

from google.protobuf.struct_pb2 import Struct

from ..audit import Finding
from ..config import Catalog
from ..rules import Level, Rule
from .declaration import is_resource_policy, severity_of
from .sdk import messages

_LEVELS = {level: messages.EnforcementLevel.Value(level.name) for level in Level}
_WAY_OUT = '\nCannot wait? See "In an emergency" in docs/configuration.md, or run: eksguard explain exemptions'


class Responses:
    def __init__(self, pack: str, version: str, catalog: Catalog) -> None:
        self._pack, self._version, self._catalog = pack, version, catalog
        self._resource_policies = [rule.name for rule in catalog if is_resource_policy(rule)]
        # Most resources get the same few answers.
        self.analyzed_only_by = cache(partial(self._all_but, messages.AnalyzeResponse))
        self.remediated_only_by = cache(partial(self._all_but, messages.RemediateResponse))

    def diagnostics(self, findings: Iterable[Finding]) -> bytes:
        response = messages.AnalyzeResponse()
        findings = list(findings)
        last_block = next((finding for finding in reversed(findings) if finding.blocks), None)
        for finding in findings:
            rule = self._catalog[finding.rule]
            severity = severity_of(rule, is_certain=finding.is_certain)
            response.diagnostics.add(
                policyName=rule.name,
                policyPackName=self._pack,
                policyPackVersion=self._version,
                description=rule.documentation.summary,
                message=finding.message + (_WAY_OUT if finding is last_block else ""),
                urn=finding.site.urn,
                enforcementLevel=_LEVELS[finding.level],
                severity=messages.PolicySeverity.Value(f"POLICY_SEVERITY_{severity.name}"),
            )
        return response.SerializeToString()

    def remediation(self, rule: Rule, properties: Struct) -> bytes:
        response = messages.RemediateResponse()
        response.remediations.add(
            policyName=rule.name,
            policyPackName=self._pack,
            policyPackVersion=self._version,
            description=rule.documentation.summary,
            properties=properties,
        )
        return response.SerializeToString()

    def _all_but(self, response_class: Any, rules: frozenset[str]) -> bytes:
        """Lists every other resource policy as not applicable."""
        others = {name: "Not judged here." for name in self._resource_policies if name not in rules}
        return not_applicable(others, response_class)


def not_applicable(reasons: Mapping[str, str], response_class: Any = messages.AnalyzeResponse) -> bytes:
    listed = [messages.PolicyNotApplicable(policy_name=name, reason=reason) for name, reason in reasons.items()]
    response: bytes = response_class(not_applicable=listed).SerializeToString()
    return response
