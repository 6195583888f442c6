"""Looks up in AWS the ids that no stack in view has. All accounts are asked in parallel, within one time limit."""

from __future__ import annotations

import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from botocore.exceptions import ClientError

from ...graph import Resource, Secret, Undecided, reveal
from ...model import Stack
from ...model.core import kinds
from ...model.userdata.bootstrap import CLUSTER_NAME
from ..observed import observed
from ..places import Places
from .account import Account
from .convert import Seen, as_resources
from .describe import NAMED, Survey

_ID = re.compile(r"[a-z]+-[0-9a-f]+")
_HELD_KINDS = (*NAMED, kinds.ACL, kinds.ENDPOINT, kinds.DHCP_OPTIONS)


class _Job(threading.Thread):
    """One account's look-ups. If a stage fails, nothing of it is used: half a network would look broken."""

    def __init__(self, account: Account, in_view: set[str]) -> None:
        super().__init__(daemon=True)  # a call that hangs must not keep the process alive
        self.account, self._in_view = account, in_view
        self.wanted: dict[str, set[str]] = defaultdict(set)
        self.seen: list[Seen] = []
        self.failures: list[str] = []

    def run(self) -> None:
        with self._noting_failure():
            survey = Survey(self.account.connect(), self._in_view.__contains__)
            for stage, listings in survey.stages(self.wanted):
                with self._noting_failure():
                    stage()
                    found = as_resources({listing: survey.found[listing] for listing in listings})
                    self.seen = [*self.seen, *(seen for seen in found if seen.key not in self._in_view)]

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        """The text of an error can quote a request, so only its code is passed on."""
        try:
            yield
        except ClientError as error:
            self.failures.append(f"{error.operation_name} failed with {error.response.get('Error', {}).get('Code')}")
        except Exception as error:
            self.failures.append(f"the look-up failed with {type(error).__name__}")


def look_up(
    model: Stack, timeout: float, locate: Callable[[], Places] = Places.of_engine
) -> tuple[list[Resource], list[str]]:
    """The resources found, and what failed. `locate` is called only if a provider's settings name a file."""
    places = cache(locate)

    @cache
    def find(path: str) -> str:
        return str(places().find(os.path.expandvars(path)))

    in_view = {reveal(key) for kind in _HELD_KINDS if not kind.named for key in model.graph.index(kind)}
    jobs: dict[Account, _Job] = {}
    secrets: set[str] = set()
    for kind, key, referrer, _ in model.missing():
        if kind not in NAMED or not (CLUSTER_NAME if kind.named else _ID).fullmatch(key):
            continue
        try:
            account = Account.of(referrer, find)
        except Undecided:
            continue
        job = jobs.get(account) or jobs.setdefault(account, _Job(account, in_view))
        job.wanted[NAMED[kind]].add(reveal(key))
        if isinstance(key, Secret):
            secrets.add(key)
    deadline = time.monotonic() + timeout
    for job in jobs.values():
        job.start()
    resources: dict[tuple[object, ...], Resource] = {}
    failures: list[str] = []
    for job in jobs.values():
        job.join(max(0, deadline - time.monotonic()))
        causes = [f"AWS did not answer within {timeout:g} seconds"] if job.is_alive() else job.failures
        failures += causes
        for seen in job.seen:
            # An association's key is made of the ids that it joins.
            key = seen.key if secrets.isdisjoint(seen.key.split()) else Secret(seen.key)
            origin = f"AWS {job.account.region}"
            if (origin, seen.type, key) not in resources:
                resources[origin, seen.type, key] = observed(
                    origin, seen.type, key, seen.inputs, number=len(resources), **seen.outputs
                )
    return list(resources.values()), failures
