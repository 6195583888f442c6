"""Answers the engine. It sends each resource's inputs first, and then the whole stack's outputs and edges."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from google.protobuf.struct_pb2 import Value

from ..audit import Finding, Result, Site, Subject, audit, audit_alone, local_types, printable
from ..audit.ledger import Ledger
from ..config import INTERNAL_ERROR, Catalog, Config, Setting
from ..graph import HIDDEN, Provider, Resource
from ..inputs import InputError
from ..model import Stack
from ..rules import Level
from ..sources.gather import Sources
from .declaration import severity_of
from .sdk import messages
from .wire import Properties, ResourceMessage, StackMessage, plain

if TYPE_CHECKING:
    from ..sources.places import Places

REPORT_VARIABLE = "EKSGUARD_REPORT"
_LEVELS = {level: messages.EnforcementLevel.Value(level.name) for level in Level}
_NO_INPUTS = HIDDEN.doubt("a resource that the engine sent no inputs for")


class Analyzer:
    """Calls come one at a time, so nothing here needs a lock."""

    def __init__(self, name: str, version: str, catalog: Catalog) -> None:
        self._name, self._version, self._catalog = name, version, catalog
        self._resources: dict[str, Resource] = {}
        self._empty: set[Resource] = set()
        self._provider = cache(_provider)
        self._reported: Counter[tuple[str, str, str]] = Counter()
        self._sources = Sources(_places)
        self._apply(Config(catalog))

    def _apply(self, config: Config) -> None:
        self._config, self._local = config, local_types(config)
        self._remediating = [
            rule for rule in config.active if rule.remediation and config.level(rule) is Level.REMEDIATE
        ]

    def configure(self, request: bytes) -> bytes:
        """Never fails, since that would also stop `pulumi destroy`. Mistakes become findings."""
        policies = messages.ConfigureAnalyzerRequest.FromString(request).policyConfig
        self._apply(Config(self._catalog, {name: _setting(policies[name]) for name in policies}))
        return b""

    def remediate(self, request: bytes) -> bytes:
        if not self._remediating:
            return b""
        from .remediation import moved, moves_for

        message = ResourceMessage.FromString(request)
        response = messages.RemediateResponse()
        for rule in self._remediating:
            resource = self._resource(message, Properties(message))
            moves = moves_for(rule, resource)
            if moves and not Ledger(self._config, resource.stack_name).excuse(rule, resource):
                properties = moved(message.properties, moves)
                message.properties = properties.SerializeToString()
                response.remediations.add(
                    policyName=rule.name,
                    policyPackName=self._name,
                    policyPackVersion=self._version,
                    description=rule.documentation.summary,
                    properties=properties,
                )
        return response.SerializeToString()

    def analyze(self, request: bytes) -> bytes:
        message = ResourceMessage.FromString(request)
        resource = self._remember(message, Properties(message))
        checks = self._local.get(resource.type)
        findings = audit_alone(resource, checks, self._config) if checks and message.properties else None
        if not findings:
            return b""
        self._reported.update(finding.identity for finding in findings)
        return self._diagnostics(findings)

    def analyze_stack(self, request: bytes) -> bytes:
        entries = StackMessage.FromString(request).resources
        for message in entries:
            resource = self._resources.get(message.urn) or self._remember(message, None)
            outputs = Properties(message)
            resource.receive_outputs(outputs)
            resource.parent, resource.dependencies = message.parent, message.dependencies
            resource.edges_of = outputs.edges
            if message.properties:
                self._empty.discard(resource)
        for resource in self._empty:
            resource.note_nothing_was_sent()
        # What was analysed and is left out here still belongs to the stack, unless the stack is being destroyed.
        resources = list(self._resources.values()) if entries else []
        result = audit(Subject(resources), self._config, self._sources, self._write_report)
        return self._diagnostics(self._not_yet_reported(result.findings))

    def _not_yet_reported(self, findings: list[Finding]) -> Iterator[Finding]:
        reported = self._reported.copy()
        for finding in findings:
            reported[finding.identity] -= 1
            if reported[finding.identity] < 0:
                yield finding

    def _remember(self, message: Any, inputs: Properties | None) -> Resource:
        resource = self._resources[message.urn] = self._resource(message, inputs)
        if not message.properties:
            self._empty.add(resource)
        return resource

    def _resource(self, message: Any, inputs: Properties | None) -> Resource:
        resource = Resource(message.urn, message.type, message.name, inputs or _NO_INPUTS)
        options = message.options
        resource.ignored, resource.is_protected = options.ignoreChanges, options.protect
        resource.provider = self._provider(message.provider) if message.provider else None
        return resource

    def _diagnostics(self, findings: Iterable[Finding]) -> bytes:
        response = messages.AnalyzeResponse()
        for finding in findings:
            rule = self._catalog[finding.rule]
            response.diagnostics.add(
                policyName=rule.name,
                policyPackName=self._name,
                policyPackVersion=self._version,
                description=rule.documentation.summary,
                message=finding.message,
                urn=finding.site.urn,
                enforcementLevel=_LEVELS[finding.level],
                severity=messages.PolicySeverity.Value(f"POLICY_SEVERITY_{severity_of(rule).name}"),
            )
        return response.SerializeToString()

    def _write_report(self, model: Stack, result: Result) -> Result:
        if not (name := os.environ.get(REPORT_VARIABLE)):
            return result
        from ..report import write_report

        try:
            write_report(_places().working / os.path.expanduser(name), model, result, self._catalog)
        except InputError as error:
            root = Site("", "", "", "")
            cause = printable(f"{REPORT_VARIABLE} is {name}, but {error}.")
            failure = Finding(
                root, INTERNAL_ERROR.name, Level.ADVISORY, cause, "No report was written.", "correct the path."
            )
            return result._replace(findings=[*result.findings, failure])
        return result


def _places() -> Places:
    from ..sources.places import Places

    return Places.of_engine()


def _setting(policy: Any) -> Setting:
    properties: Any = plain(Value(struct_value=policy.properties))
    return Setting(Level[messages.EnforcementLevel.Name(policy.enforcementLevel)], properties or {})


def _provider(data: bytes) -> Provider:
    message = ResourceMessage.FromString(data)
    return Provider(message.urn, Resource(message.urn, message.type, message.name, Properties(message)).inputs)
