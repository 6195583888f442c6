"""Pulumi's own policy exceptions. The engine applies them, by policy and URN, and does not send them to a pack."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from ..audit import Finding
from ..config.document import Document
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
            with suppress(InputError):  # the engine has accepted the file, which may be another pack's
                found.update(Document.read(parse_json(read_file(places.working / name)), ()).exceptions)
        return found
