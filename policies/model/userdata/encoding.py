"""The layers around user data: base64 and gzip."""

from __future__ import annotations

import binascii
import re
import zlib
from enum import Enum, auto

from ...graph import Doubt, Secret, Undecided

SIZE_LIMIT = 16384
MAX_EXPANDED = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"
_KNOWN_START = re.compile(
    rb"\s*(\x1f\x8b|#!|#cloud-|mime-version:|content-type:|---|apiversion:|\[settings|<powershell>)", re.I
)


class Encoding(Enum):
    """What a user data property takes."""

    BASE64 = auto()
    EITHER = auto()
    """The provider encodes what is not base64 already."""


def _from_base64(data: bytes) -> bytes | None:
    """As Go decodes it: line breaks are skipped, and nothing else is."""
    try:
        return binascii.a2b_base64(data.translate(None, b"\r\n"), strict_mode=True)
    except binascii.Error:
        return None


class Encoded:
    """The value of one user data property, with what is known about its base64 and gzip layers."""

    def __init__(self, value: str, key: str, encoding: Encoding, owner: str) -> None:
        self.key, self.is_secret, self._owner = key, isinstance(value, Secret), owner
        given = value.encode(errors="replace")
        decoded = _from_base64(given)
        self.given_size = len(given)
        self.is_wrongly_plain = decoded is None and encoding is Encoding.BASE64
        self.lacks_only_padding = False
        if self.is_wrongly_plain:
            unbroken = given.translate(None, b"\r\n")
            decoded = _from_base64(unbroken + b"=" * (-len(unbroken) % 4))
            self.lacks_only_padding = decoded is not None and _KNOWN_START.match(decoded) is not None
            decoded = decoded if self.lacks_only_padding else None
        data = given if decoded is None else decoded
        self.size = len(data)
        inner = _from_base64(data) if decoded else None
        self.is_doubly_encoded = inner is not None and _KNOWN_START.match(inner) is not None
        self._data = inner if inner and self.is_doubly_encoded else data
        self.is_gzipped = self._data.startswith(_GZIP_MAGIC)

    def content(self) -> bytes:
        data = self._data
        if self.is_gzipped:
            try:
                data = zlib.decompressobj(wbits=31).decompress(data, MAX_EXPANDED + 1)
            except zlib.error:
                raise Undecided(Doubt(f"{self.key} of {self._owner} is not valid gzip", "compress it again")) from None
        if len(data) > MAX_EXPANDED:
            raise Undecided(Doubt(f"{self.key} of {self._owner} expands to more than 1 MiB", "check it by hand"))
        return data
