"""Kubernetes versions."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...graph import HIDDEN, Undecided

_VERSION = re.compile(r"(\d{1,3})\.(\d{1,3})")


class Version(NamedTuple):
    number: tuple[int, int]
    text: str

    @classmethod
    def parse(cls, text: str) -> Version:
        if match := _VERSION.match(text):
            return cls((int(match[1]), int(match[2])), text)
        raise Undecided(HIDDEN.doubt("a Kubernetes version"))

    def __str__(self) -> str:
        return f"{self.text}"
