"""The order in which people read findings: what blocks comes first, and what is new comes before what is deployed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..audit import Finding, Result, Site
from .report import Report

_AGES = {False: ", new in this change", None: "", True: ", already deployed"}
"""By `Finding.is_deployed`."""


class Entry(NamedTuple):
    """The findings of one section on one resource."""

    result: Result
    site: Site
    findings: list[Finding]


class Section(NamedTuple):
    title: str
    blocks: bool
    entries: list[Entry]


def sections(report: Report) -> Iterator[Section]:
    entries: dict[tuple[bool, bool | None], list[Entry]] = defaultdict(list)
    for result in report.results:
        grouped: dict[tuple[bool, bool | None, Site], list[Finding]] = defaultdict(list)
        for finding in result.findings:
            grouped[finding.blocks, finding.is_deployed, finding.site].append(finding)
        for (blocks, is_deployed, site), findings in grouped.items():
            entries[blocks, is_deployed].append(Entry(result, site, findings))
    for blocks in (True, False):
        for is_deployed, age in _AGES.items():
            if found := entries[blocks, is_deployed]:
                count = sum(len(entry.findings) for entry in found)
                yield Section(f"{'Blocking' if blocks else 'Advisory'}{age} ({count})", blocks, found)
