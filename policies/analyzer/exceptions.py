"""Pulumi's own policy exceptions. The engine applies them, by policy and URN, and does not send them to a pack."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from ..audit import Finding
from ..inputs import InputError, parse_json, read_file
from ..sources.places import CONFIG_FLAG, Places


class PulumiExceptions:
    def __init__(self, locate: Callable[[], Places], *, may_be_in_cloud: bool) -> None:
        self._locate = locate
        self.may_be_in_cloud = may_be_in_cloud

    def in_file(self, finding: Finding) -> bool:
        """Whether a file given as `--policy-pack-config` has an exception for it."""
        return (finding.rule, finding.site.urn) in self._in_files

    @cached_property
    def _in_files(self) -> set[tuple[str, str]]:
        places, found = self._locate(), set[tuple[str, str]]()
        for name in places.values_of(CONFIG_FLAG):
            # The engine has refused the file already if it is a version 2 file of another shape.
            with suppress(InputError, AttributeError, LookupError, TypeError):
                exceptions = parse_json(read_file(places.working / name))["exceptions"].values()
                matches = (match for exception in exceptions for match in exception["match"])
                found.update((rule, urn) for it in matches for rule in it["policies"] for urn in it["targets"])
        return found
