"""The state of the stack that is being previewed or updated. The engine does not send it, so the pack exports it."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property, partial
from typing import NamedTuple

from ..graph import Doubt, Resource
from ..inputs import InputError, parse_json
from .places import Places
from .stacks import export_stack
from .state import State, read_state

LONGEST_WAIT = 10.0
"""Seconds for which an export may hold up the engine. In a preview it has also had the time that the program took."""
_PAUSE_WHEN_UNCHANGED = 10.0
_SELF_MANAGED_ORGANIZATION = "organization"
"""What Pulumi calls the organization on any backend other than Pulumi Cloud."""
_REMEDY = (
    "make `pulumi stack export` work, and quickly, where you run pulumi; "
    "or pipe `pulumi preview --json --show-sames` into `eksguard check -`"
)

Exporter = Callable[[float], bytes]
"""Gives the stack's export within a time limit, or raises `InputError`."""


class Operation(NamedTuple):
    """The preview or the update that the pack was started for."""

    organization: str
    is_preview: bool
    export: Exporter | None
    """None in a test that has no old state, and so no change to judge."""

    @classmethod
    def of_engine(cls, locate: Callable[[], Places]) -> Operation | None:
        """None under `pulumi policy analyze`, which has no change to judge, and may be given any stack's file."""
        dry_run, project, stack = (os.environ.get(f"PULUMI_{name}") for name in ("DRY_RUN", "PROJECT", "STACK"))
        if not (dry_run and project and stack):
            return None
        organization = os.environ.get("PULUMI_ORGANIZATION") or _SELF_MANAGED_ORGANIZATION
        return cls(organization, dry_run == "true", partial(_export, organization, project, stack, locate))

    @property
    def is_on_pulumi_cloud(self) -> bool:
        return self.organization not in ("", _SELF_MANAGED_ORGANIZATION)


def _export(organization: str, project: str, stack: str, locate: Callable[[], Places], timeout: float) -> bytes:
    deadline = time.monotonic() + timeout
    try:
        return export_stack(f"{organization}/{project}/{stack}", locate(), timeout)
    except InputError as error:
        # A self-managed backend in the layout from before 2023 has no projects, and takes only the bare name.
        if organization != _SELF_MANAGED_ORGANIZATION or "stack name" not in str(error):
            raise
    return export_stack(stack, locate(), deadline - time.monotonic())


class Snapshot:
    """One export of the stack."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.resources = self.read()

    def read(self) -> list[Resource]:
        """Its resources as new objects, for a model that must share none with another."""
        return read_state(self.data, "")

    @cached_property
    def states(self) -> dict[str, State]:
        """The record of each resource that the stack manages and that AWS has, by URN."""
        states = (parse_json(self.data).get("deployment") or {}).get("resources") or ()
        return {it["urn"]: it for it in states if not any(map(it.get, ("delete", "external", "pendingReplacement")))}


class OwnState:
    """Exports the stack in the background. Nothing here raises, or waits for longer than `LONGEST_WAIT`."""

    def __init__(self, export: Exporter, timeout: float) -> None:
        """Starts the first export."""
        self._export, self._timeout = export, timeout
        self._first = self._started()
        self.latest: Snapshot | None = None
        """The newest export during an update, if there has been one since the start."""
        self._paused_until = 0.0

    @property
    def has_arrived(self) -> bool:
        return self._first.done()

    @cached_property
    def at_start(self) -> Snapshot | Doubt:
        """The state before the change. In an update, read it before the engine may change a resource."""
        return self._finished(self._first)

    def export_again(self) -> bool:
        """Brings `latest` up to date during an update, and tells whether that changed it."""
        previous = self.latest or self.at_start
        if isinstance(previous, Doubt) or time.monotonic() < self._paused_until:
            return False
        snapshot = self._finished(self._started())
        if isinstance(snapshot, Doubt):
            self._paused_until = float("inf")  # or a backend that has become slow would hold up every node pool
        elif snapshot.data == previous.data:
            # The state lags behind the update, as it does to the very end under PULUMI_SKIP_CHECKPOINTS.
            self._paused_until = time.monotonic() + _PAUSE_WHEN_UNCHANGED
        else:
            self.latest = snapshot
        return self.latest is snapshot

    def _started(self) -> Future[bytes]:
        future: Future[bytes] = Future()

        def run() -> None:
            try:
                future.set_result(self._export(self._timeout))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future

    def _finished(self, future: Future[bytes]) -> Snapshot | Doubt:
        try:
            return Snapshot(future.result(LONGEST_WAIT))
        except TimeoutError:
            cause = f"`pulumi stack export` took more than {LONGEST_WAIT:g} seconds"
        except (InputError, OSError) as error:
            cause = str(error)
        return Doubt(f"the stack's own state cannot be read: {cause}", _REMEDY)
