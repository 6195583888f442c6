"""Looks up what nothing else supplies, each account at once, within one time limit."""

from __future__ import annotations

import re
import threading
import time
from collections import defaultdict

from botocore.exceptions import ClientError

from ...graph import Resource, Secret, Undecided, reveal
from ...model import Stack, kinds
from ..observed import observed
from .account import Account
from .convert import Seen, as_resources
from .describe import NAMED, Survey

_ID = re.compile(r"[a-z]+-[0-9a-f]+")
_CLUSTER_NAME = re.compile(r"[0-9A-Za-z][\w-]{0,99}", re.A)
_HELD_KINDS = (*NAMED, kinds.ACL, kinds.ENDPOINT, kinds.DHCP_OPTIONS)


class _Job(threading.Thread):
    """All of one account's answers count, or none: half a network would look broken."""

    def __init__(self, account: Account, in_view: set[str]) -> None:
        super().__init__(daemon=True)  # a call that hangs must not keep the process alive
        self.account, self._in_view = account, in_view
        self.wanted: dict[str, set[str]] = defaultdict(set)
        self.origins: set[str] = set()
        self.outcome: list[Seen] | str | None = None

    def run(self) -> None:
        try:
            survey = Survey(*self.account.connect(), self._in_view.__contains__)
            survey.run(self.wanted)
            self.outcome = [seen for seen in as_resources(survey.found) if seen.key not in self._in_view]
        # The text of an error can quote a request, so only its code is passed on.
        except ClientError as error:
            self.outcome = f"{error.operation_name} failed with {error.response.get('Error', {}).get('Code')}"
        except Exception as error:
            self.outcome = f"the look-up failed with {type(error).__name__}"


def look_up(model: Stack, origins: list[str], timeout: float) -> tuple[list[Resource], list[tuple[str, str]]]:
    """The resources found, and what failed for which origin."""
    in_view = {reveal(key) for kind in _HELD_KINDS if not kind.named for key in model.graph.index(kind)}
    jobs: dict[Account, _Job] = {}
    secrets: dict[str, str] = {}
    for origin in origins:
        model.focus = origin
        for kind, key, referrer in model.missing():
            if kind not in NAMED or not (_CLUSTER_NAME if kind.named else _ID).fullmatch(key):
                continue
            try:
                account = Account.of(referrer)
            except Undecided:
                continue
            job = jobs.get(account) or jobs.setdefault(account, _Job(account, in_view))
            job.wanted[NAMED[kind]].add(reveal(key))
            job.origins.add(origin)
            if isinstance(key, Secret):
                secrets[key] = key
    deadline = time.monotonic() + timeout
    for job in jobs.values():
        job.start()
    resources = {}
    failures: list[tuple[str, str]] = []
    for job in jobs.values():
        job.join(max(0, deadline - time.monotonic()))
        outcome = job.outcome
        if isinstance(outcome, list):
            for seen in outcome:
                resource = observed(
                    f"AWS {job.account.region}", seen.type, secrets.get(seen.key, seen.key), seen.inputs, **seen.outputs
                )
                resources[resource.urn] = resource
        else:
            failures += (
                (origin, outcome or f"AWS did not answer within {timeout:g} seconds") for origin in job.origins
            )
    return list(resources.values()), failures
