"""Answers the engine. It sends each resource's inputs first, and then the whole stack's outputs and edges."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from google.protobuf.struct_pb2 import Value

from ..audit import Finding, Result, Subject, audit, audit_alone, local_types
from ..audit.checks import Run
from ..audit.ledger import Ledger
from ..config import Catalog, Config, Setting
from ..graph import Doubt, Resource
from ..model import Stack, read_types
from ..rules import Level
from ..sources.gather import Sources
from ..sources.own_state import Operation, OwnState, Snapshot
from ..sources.places import Places
from . import second_look
from .exceptions import PulumiExceptions
from .remediation import moved, moves_for
from .report_file import ReportFile
from .responses import Responses, not_applicable
from .sdk import messages
from .sent import Sent
from .targets import with_untargeted
from .wire import Properties, ResourceMessage, StackMessage, plain

_TURNED_OFF = Doubt("the stack's own state is not read", "set ownState in external-resources to true")
_NO_RULES: frozenset[str] = frozenset()


class Analyzer:
    """Calls come one at a time, so nothing here needs a lock."""

    def __init__(
        self, catalog: Catalog, responses: Responses, operation: Operation | None, locate: Callable[[], Places]
    ) -> None:
        self._catalog, self._responses, self._operation, self._locate = catalog, responses, operation, locate
        self._organization = operation.organization if operation else ""
        self._sent, self._sources, self._report = Sent(), Sources(locate), ReportFile(catalog, locate)
        self._reported: dict[tuple[str, str, str], list[Finding]] = {}
        # Providers and components have no "/" in their types, and no state that a rule compares.
        self._stateful_types = {token for token in read_types() if "/" in token}
        self._needs_state = self._has_prefetched = False
        self._state: OwnState | None = None
        self._second_look: second_look.SecondLook | None = None
        self._apply(Config(catalog))
        self._report.write_unfinished()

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
            return self._responses.remediated_only_by(_NO_RULES)
        message, response, applied = ResourceMessage.FromString(request), b"", set()
        for rule in self._remediating:
            resource = self._sent.resource(message, Properties(message))
            moves = moves_for(rule, resource)
            if moves and not Ledger(self._config, resource.stack_name, self._organization).excuse(rule, resource):
                properties = moved(message.properties, moves)
                message.properties = properties.SerializeToString()
                response += self._responses.remediation(rule, properties)
                applied.add(rule.name)
        return response + self._responses.remediated_only_by(frozenset(applied))

    def analyze(self, request: bytes) -> bytes:
        message = ResourceMessage.FromString(request)
        inputs = self._sent.inputs[message.urn] = Properties(message)
        if not self._needs_state and message.type in self._stateful_types:
            self._read_own_state()
        if self._state and not self._has_prefetched and self._state.has_arrived:
            self._prefetch()
        findings, passed = self._judged_alone(inputs)
        if self._second_look and message.type in second_look.TYPES:
            findings += self._not_yet_reported(self._second_look.findings(inputs))
        if not findings:
            return self._responses.analyzed_only_by(passed)
        if self._is_update and any(finding.blocks for finding in findings):
            self._report.write_unfinished(chain(*self._reported.values()))  # the update ends here
        judged = passed.union(finding.rule for finding in findings)
        return self._responses.diagnostics(findings) + self._responses.analyzed_only_by(judged)

    def analyze_stack(self, request: bytes) -> bytes:
        resources = self._whole_stack(StackMessage.FromString(request).resources)
        is_preview = self._operation is not None and self._operation.is_preview
        result = self._audit(Subject(resources, is_preview=is_preview), self._report.write)
        findings = self._not_yet_reported(result.findings)
        # A rule whose findings all came at `Analyze` says nothing here, and has not passed either.
        idle = {**result.not_applicable, **{it.rule: "It reported on a resource." for it in result.findings}}
        for finding in findings:
            idle.pop(finding.rule, None)
        return self._responses.diagnostics(findings) + not_applicable(idle)

    @property
    def _is_update(self) -> bool:
        return self._operation is not None and not self._operation.is_preview

    def _read_own_state(self) -> None:
        """Starts the export, at the first resource that a rule reads."""
        self._needs_state = True
        operation, external = self._operation, self._config.external
        if not (operation and operation.export and external.own_state and self._config.active):
            return
        self._state = OwnState(operation.export, external.timeout)
        # An update waits for it here. Once this call is answered, the engine starts to change the state.
        if self._is_update and isinstance(self._state.at_start, Snapshot):
            exceptions = PulumiExceptions(self._locate, may_be_in_cloud=operation.is_on_pulumi_cloud)
            self._second_look = second_look.SecondLook(self._sent, self._state, self._catalog, self._audit, exceptions)

    def _prefetch(self) -> None:
        """The state names the stacks that this one refers to. They are exported while the program still runs."""
        self._has_prefetched = True
        if isinstance(old := self._old_state(), list):
            self._sources.prefetch(old, self._organization, self._config.external)

    def _old_state(self) -> list[Resource] | Doubt | None:
        if self._state is None:
            return _TURNED_OFF if self._needs_state and self._operation and self._operation.export else None
        at_start = self._state.at_start
        return at_start if isinstance(at_start, Doubt) else at_start.resources

    def _audit(self, subject: Subject, finish: Callable[[Stack, Result], Result]) -> Result:
        subject = subject._replace(organization=self._organization, old_state=self._old_state)
        return audit(subject, self._config, self._sources, finish)

    def _judged_alone(self, inputs: Properties) -> tuple[list[Finding], frozenset[str]]:
        """The faults that one resource's inputs prove, and the rules that they are known to pass."""
        message = inputs.message
        if not (checks := self._local.get(message.type)) or not message.properties:
            return [], _NO_RULES
        resource = self._sent.resource(message, inputs)
        run = Run(Stack([resource]), self._config)
        passed = []
        for rule, own in checks:
            before = run.passed
            run.rule(rule, own)
            if run.passed > before:
                passed.append(rule.name)
        findings = (
            audit_alone(resource, checks, self._config, self._old_state, self._organization) if run.raised else []
        )
        return self._not_yet_reported(findings), frozenset(passed)

    def _whole_stack(self, entries: Any) -> list[Resource]:
        """Empty for `destroy` and `refresh`, which deploy nothing, and which nothing may block."""
        if self._sent.is_teardown_or_refresh(entries):
            return []
        resources = self._sent.whole_stack(entries, may_be_read_only=self._operation is None)
        if self._state and isinstance(at_start := self._state.at_start, Snapshot):
            return with_untargeted(resources, self._sent.inputs, at_start, self._locate())
        return resources

    def _not_yet_reported(self, findings: Iterable[Finding]) -> list[Finding]:
        """Each fault is reported once, unless it was a warning and now turns out to block."""
        new, count = [], Counter[tuple[str, str, str]]()
        for finding in findings:
            count[finding.identity] += 1  # an organisation's own rule may give several faults one identity
            earlier = self._reported.setdefault(finding.identity, [])
            if count[finding.identity] > sum(it.blocks or not finding.blocks for it in earlier):
                earlier.append(finding)
                new.append(finding)
        return new


def _setting(policy: Any) -> Setting:
    properties: Any = plain(Value(struct_value=policy.properties))
    return Setting(Level[messages.EnforcementLevel.Name(policy.enforcementLevel)], properties or {})
