"""Kubernetes versions, and how long EKS supports each."""

from __future__ import annotations

import os
import re
from datetime import UTC, date, datetime
from typing import NamedTuple

from ...graph import HIDDEN, Doubt, Undecided
from ..compute.tables import table

CALENDAR_VARIABLE = "EKS_CALENDAR_DATE"
"""Set to a date such as `2026-11-01`, it stands in for today, so that a test's result does not change with time."""
TRUNCATED = ("1.3", "1.4")
"""What YAML makes of an unquoted 1.30 and 1.40."""

_VERSION = re.compile(r"(\d{1,3})\.(\d{1,3})")
_ACCEPTED = re.compile(r"1\.[1-9][0-9]{0,2}")


def today() -> date:
    """The day on which support dates are judged."""
    fixed = os.environ.get(CALENDAR_VARIABLE)
    try:
        return date.fromisoformat(fixed) if fixed else datetime.now(UTC).date()
    except ValueError:
        raise Undecided(Doubt(f"{CALENDAR_VARIABLE} is not a date", "write it as 2026-11-01, or unset it")) from None


def is_well_formed(text: str) -> bool:
    """EKS takes only `1.<minor>`, with no patch number and no leading v."""
    return _ACCEPTED.fullmatch(text) is not None and text not in TRUNCATED


class Support(NamedTuple):
    """The first days without standard support, and without extended support."""

    standard_ends: date
    extended_ends: date


class Version(NamedTuple):
    """A Kubernetes minor version. Compare `number`, such as `(1, 31)`. `text` is as the program gave it."""

    number: tuple[int, int]
    text: str

    @classmethod
    def parse(cls, text: str) -> Version:
        """Reads the start of the text, so `1.31.2-eksbuild.1` is 1.31."""
        if text not in TRUNCATED and (match := _VERSION.match(text)):
            return cls((int(match[1]), int(match[2])), text)
        raise Undecided(HIDDEN.doubt("a Kubernetes version"))

    def __str__(self) -> str:
        return f"{self.text}"

    def behind(self, other: Version) -> int:
        """By how many minor versions. Negative where it is ahead."""
        return other.number[1] - self.number[1]

    @property
    def support(self) -> Support | None:
        """None for a version that is newer than the table. One that is older has ended no later than the first."""
        rows = table("versions")
        oldest = Version.parse(next(iter(rows)))
        row = rows.get("{}.{}".format(*max(self.number, oldest.number)))
        return Support(*map(date.fromisoformat, row.split())) if row else None

    @property
    def is_retired(self) -> bool:
        """Its extended support has ended."""
        return (support := self.support) is not None and support.extended_ends <= today()

    @property
    def is_past_standard_support(self) -> bool:
        return (support := self.support) is not None and support.standard_ends <= today()
