"""Property values as Pulumi serialises them, turned into plain values, unknowns and secrets."""

from __future__ import annotations

import json
import math
from typing import Any, NamedTuple

SIGNATURE = "4dabf18193072939515e22adb298388d"
SECRET_SIGNATURE = "1b47061264138c4ac30d75fd1eb44270"
REFERENCE_SIGNATURE = "5cf8f73096256a8f31e491e813e4eb8e"
REDACTED = "[secret]"
MAX_DEPTH = 64


class Doubt(NamedTuple):
    """Why a question has no answer, and what would give it one."""

    reason: str
    remedy: str
    pending: bool = False
    """The value will be known once something is deployed. Otherwise it exists, but the pack cannot see it."""


class Undecided(Exception):
    """Raised on reading a value that is not known. Only that one check of that one resource is left undecided."""

    def __init__(self, doubt: Doubt) -> None:
        self.doubt = doubt


class Unknown:
    """Stands in a property for a value that cannot be read, such as an id at a first preview."""

    __slots__ = ("pending", "remedy", "state")

    def __init__(self, state: str, remedy: str, *, pending: bool = False) -> None:
        self.state, self.remedy, self.pending = state, remedy, pending

    def doubt(self, subject: str) -> Doubt:
        return Doubt(f"{subject} {self.state}", self.remedy, self.pending)


PENDING = Unknown("is not known yet", "preview again once what it depends on is deployed", pending=True)
ENCRYPTED = Unknown("is an encrypted secret", "export the stack with --show-secrets")
MASKED = Unknown("is a secret, which `pulumi preview --json` always hides", "run the preview with --policy-pack")
HIDDEN = Unknown("cannot be read from the program", "check it by hand")
MALFORMED = Unknown("does not have the type that the provider takes", "correct the value")

_UNKNOWN_MARKERS = {
    "04da6b54-80e4-46f7-96ec-b56ff0331ba9": PENDING,  # string
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7": PENDING,  # boolean
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421": PENDING,  # number
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2": PENDING,  # array
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff": PENDING,  # object
    "030794c1-ac77-496b-92df-f27374a8bd58": PENDING,  # asset
    "e48ece36-62e2-4504-bad9-02848725956a": PENDING,  # archive
    "[unknown]": PENDING,  # as some releases of `preview --json` print it
    REDACTED: ENCRYPTED,
}


class _Redacted:
    __slots__ = ()

    def __str__(self) -> str:
        return REDACTED

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return REDACTED


class Secret(_Redacted, str):
    """Text that compares as itself, and prints as `[secret]`. A slice of it is plain text: wrap that in `like`."""

    __slots__ = ()

    def __add__(self, other: str) -> Secret:
        return Secret(str.__add__(self, other))

    def __radd__(self, other: str) -> Secret:
        return Secret(str.__add__(other, self))


class SecretNumber(_Redacted, int):
    """A number that prints as `[secret]`, as does any sum that it is part of."""

    def __add__(self, other: int) -> SecretNumber:
        return SecretNumber(int.__add__(self, other))

    __radd__ = __add__


def reveal(text: str) -> str:
    """The text itself, for parsers that would otherwise call `str()` on it."""
    return str.__str__(text)


def like(source: object, derived: str) -> str:
    """`derived`, marked as secret if `source` is: `like(name, name.lower())`."""
    return Secret(reveal(derived)) if isinstance(source, Secret) else derived


def decode(value: Any, secret: bool = False, depth: int = 0) -> object:
    """A JSON value from the engine or a state file, with its secrets unwrapped and its unknowns marked."""
    if isinstance(value, str):
        return _UNKNOWN_MARKERS.get(value) or (Secret(reveal(value)) if secret else value)
    if depth > MAX_DEPTH:
        return HIDDEN
    if isinstance(value, dict):
        if SIGNATURE in value:
            return _decode_wrapper(value, secret, depth + 1)
        return {
            Secret(key) if secret else key: decode(item, secret, depth + 1)
            for key, item in value.items()
            if isinstance(key, str) and key != "__defaults"
        }
    if isinstance(value, list):
        return [decode(item, secret, depth + 1) for item in value]
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        if isinstance(value, float) and not math.isfinite(value):
            return MALFORMED
        return SecretNumber(value) if secret else int(value)
    return value


def decode_json(text: str) -> object:
    """A JSON document held in a string, such as an IAM policy."""
    try:
        return decode(json.loads(text), isinstance(text, Secret))
    except (ValueError, RecursionError):
        return MALFORMED


def _decode_wrapper(wrapper: dict[str, Any], secret: bool, depth: int) -> object:
    signature = wrapper[SIGNATURE]
    if signature == REFERENCE_SIGNATURE:
        return decode(wrapper.get("id"), secret, depth) or PENDING
    if signature != SECRET_SIGNATURE:
        return HIDDEN  # assets and archives: no rule reads them
    if "value" in wrapper:
        return decode(wrapper["value"], True, depth)
    try:
        return decode(json.loads(wrapper["plaintext"]), True, depth)
    except (KeyError, TypeError, ValueError, RecursionError):
        return ENCRYPTED
