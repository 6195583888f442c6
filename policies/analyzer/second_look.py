"""During `pulumi up`, judges a cluster, a node pool or a Fargate profile just before it is created or changed.

By then the ids and the user data that a first preview could not know are real. `docs/changes.md` has the outline.
"""

from __future__ import annotations

import gc
from collections.abc import Callable
from contextlib import suppress

from ..audit import Finding, Result, Subject
from ..config import Catalog
from ..graph import Doubt, Missing, Resource, Undecided, reveal
from ..graph.values import SECRET_SIGNATURE
from ..model import Fleet, Stack
from ..model.core import tokens
from ..rules import Level
from ..sources.own_state import OwnState, Snapshot
from .exceptions import PulumiExceptions
from .sent import Sent
from .so_far import SoFar, changed_inputs, state_of
from .wire import Properties

TYPES = frozenset((tokens.CLUSTER, tokens.FARGATE_PROFILE, *Fleet.TYPES))

Audit = Callable[[Subject, Callable[[Stack, Result], Result]], Result]
"""Fills in the subject's organization and old state, and audits it."""


class SecondLook:
    def __init__(
        self, sent: Sent, state: OwnState, catalog: Catalog, audit: Audit, exceptions: PulumiExceptions
    ) -> None:
        self._sent, self._state, self._catalog, self._audit, self._exceptions = sent, state, catalog, audit, exceptions
        self._so_far: SoFar | None = None
        self._exported_for: set[str] = set()

    def findings(self, inputs: Properties) -> list[Finding]:
        """What to report now on a resource that has just been sent. The rest waits for the end of the update."""
        at_start = self._state.at_start
        if isinstance(at_start, Doubt) or _is_left_alone(inputs, at_start):
            return []
        urn = inputs.message.urn
        so_far = self._view(at_start)
        findings, missing = self._judged(so_far, urn)
        # Each id earns one export. Many node pools name the same ones, so they share it.
        wanted = _ids_to_come(so_far, inputs, missing) - self._exported_for
        self._exported_for |= wanted
        if wanted and self._state.export_again():
            so_far = self._view(at_start)
            findings, _ = self._judged(so_far, urn)
        resource = so_far.reached[urn]
        if not resource.exists and any(finding.blocks for finding in findings):
            findings = self._true_of_an_import(findings, so_far, resource)
        gc.collect(0)  # the pack runs with automatic collection off, and an update can build many models
        return [it for it in findings if self._is_due(it, resource, so_far, at_start)]

    def _view(self, at_start: Snapshot) -> SoFar:
        latest = self._state.latest or at_start
        if self._so_far is None or self._so_far.snapshot is not latest:
            self._so_far = SoFar(self._sent, at_start, latest)
        self._so_far.catch_up()
        return self._so_far

    def _judged(self, so_far: SoFar, urn: str) -> tuple[list[Finding], list[Missing]]:
        """The findings, and the ids and names that the rules looked for in vain."""
        resource, missing = so_far.reached[urn], list[Missing]()

        def note_missing(model: Stack, result: Result) -> Result:
            missing.extend(model.graph.missing.values())
            return result

        unsettled = [it for it in so_far.unsettled if it is not resource]
        subject = Subject(so_far.resources, about_to_deploy=resource, not_reached=unsettled)
        return self._audit(subject, note_missing).findings, missing

    def _true_of_an_import(self, findings: list[Finding], so_far: SoFar, resource: Resource) -> list[Finding]:
        """`Analyze` does not tell a new resource from an imported one, which may predate what AWS now refuses."""
        resource.receive_outputs({"id": resource.urn}.get)
        blocks = {finding.identity for finding in self._judged(so_far, resource.urn)[0] if finding.blocks}
        resource.receive_outputs(dict[str, object]().get)
        return [finding for finding in findings if not finding.blocks or finding.identity in blocks]

    def _is_due(self, finding: Finding, resource: Resource, so_far: SoFar, at_start: Snapshot) -> bool:
        if finding.site.urn != resource.urn and self._may_be_excepted(finding, so_far, at_start):
            return False
        if resource.type == tokens.CLUSTER:
            # A cluster is started while NAT gateways, routes and policies are still being made, and comes up anyway.
            return finding.blocks
        # Nodes that cannot join fail the update, and then its end is never judged. So what would block, warns now.
        is_grave = self._catalog[finding.rule].level is Level.MANDATORY and (finding.is_certain or bool(finding.note))
        return finding.blocks or is_grave

    def _may_be_excepted(self, finding: Finding, so_far: SoFar, at_start: Snapshot) -> bool:
        """For a fault in, say, the launch template of the node pool that is being analyzed.

        The engine would put it on the pool, where a Pulumi exception for the template does not match. So if there may
        be one, the finding waits for the end of the update, and lands on the template.
        """
        if self._exceptions.in_file(finding):
            return True
        if not self._exceptions.may_be_in_cloud:
            return False
        # Pulumi Cloud's exceptions are out of view. But they are made for what a preview reports, and a preview cannot
        # judge a value that is computed from a new resource.
        site = so_far.reached.get(finding.site.urn)
        sources = site.edges_of(finding.path.partition(".")[0]) if site else ()
        recorded, old = so_far.snapshot.states, at_start.states
        return all(recorded.get(urn, {}).get("id") == old.get(urn, {}).get("id") for urn in sources)


def _is_left_alone(inputs: Properties, at_start: Snapshot) -> bool:
    """It is unchanged, or `--target` leaves it uncreated. Stopping it would keep nothing from being deployed."""
    message = inputs.message
    if not message.properties:
        return True
    state, has_secrets = state_of(message, at_start), SECRET_SIGNATURE.encode() in message.properties
    return state is not None and not has_secrets and not changed_inputs(inputs, state)


def _ids_to_come(so_far: SoFar, inputs: Properties, missing: list[Missing]) -> set[str]:
    """The ids and names that a newer export may supply, since this update has made something of their kind."""
    wanted = {it.key for it in missing if any(token in so_far.unrecorded for token in it.kind.keys)}
    # A cluster is found by the name in its inputs, but only the state has its endpoint and its version.
    for cluster in so_far.unrecorded.get(tokens.CLUSTER, ()) if inputs.message.type != tokens.CLUSTER else ():
        with suppress(Undecided):
            if (name := cluster.inputs.text("name")) and reveal(name).encode() in inputs.message.properties:
                wanted.add(cluster.urn)
    return wanted
