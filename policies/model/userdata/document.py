"""The format of user data and its parts, told apart as cloud-init and nodeadm do."""

from __future__ import annotations

import email
import re
from email import errors
from enum import Enum
from typing import NamedTuple

from ...graph import HIDDEN, Undecided
from .shell import without_comments

BOM = "\ufeff"
NODE_CONFIG_TYPE = "application/node.eks.aws"
SCRIPT_TYPE = "text/x-shellscript"
_MOST_CONTAINERS = 20


class Format(Enum):
    """What user data, or one MIME part of it, is written as. The values are used in messages."""

    EMPTY = "empty"
    MIME = "MIME multipart"
    SCRIPT = "a shell script"
    CLOUD_CONFIG = "cloud-config"
    BOOTHOOK = "a cloud-init boothook"
    INDIRECT = "a cloud-init include or template"
    NODE_CONFIG = "a bare NodeConfig"
    TOML = "Bottlerocket TOML"
    POWERSHELL = "a <powershell> block"
    UNMARKED = "text of no known format"


class Flaw(Enum):
    """What is wrong with the structure of MIME data."""

    LATE_HEADERS = "has a blank line, an indent or other text before its MIME headers"
    NO_PARTS = "has no part that starts with its MIME boundary"
    NO_BLANK_LINE = "has a MIME part with no blank line after its headers"


class Part(NamedTuple):
    """One MIME part, or the whole text of user data that is not MIME."""

    format: Format
    text: str
    content_type: str = ""
    lacks_blank_line: bool = False

    @property
    def has_shebang(self) -> bool:
        return self.text.lstrip().startswith("#!")

    @property
    def has_code(self) -> bool:
        return bool(without_comments(self.text).strip())

    @property
    def starts_with_space(self) -> bool:
        return self.text[:1].isspace()


_MARKERS = (
    ("#!", Format.SCRIPT),
    ("#cloud-config", Format.CLOUD_CONFIG),
    ("#cloud-boothook", Format.BOOTHOOK),
    ("#include", Format.INDIRECT),
    ("#part-handler", Format.INDIRECT),
    ("## template: jinja", Format.INDIRECT),
)
_CONTENT_TYPES = (
    (SCRIPT_TYPE, Format.SCRIPT),
    ("text/cloud-config", Format.CLOUD_CONFIG),
    ("text/cloud-boothook", Format.BOOTHOOK),
    (NODE_CONFIG_TYPE, Format.NODE_CONFIG),
)
_MIME_HEADER = re.compile(r"^[ \t\ufeff]*(mime-version:|content-type:[ \t]*multipart/)", re.I | re.M)
_HEADER = re.compile(r"[\w-]+:|From ")
_NODE_CONFIG = re.compile(r"""(^|[{,]\s*)["']?apiVersion["']?\s*:[\s"']*node\.eks\.aws\\?/""", re.M)
_POWERSHELL = r"(?im)^[^#\n]*<powershell>"
_TOML = re.compile(r"^[ \t]*\[{0,2}[ \t]?settings[.\]]", re.M)


def _marked_format(text: str) -> Format | None:
    start = text.lstrip()[:32].lower()
    return next((found for marker, found in _MARKERS if start.startswith(marker)), None)


def format_of(text: str) -> Format:
    if not text.strip():
        return Format.EMPTY
    if marked := _marked_format(text):
        return marked
    if _MIME_HEADER.match(text):  # the usual case needs no search for the other signs
        return Format.MIME
    text = _dedented(text.removeprefix(BOM))
    signs = {
        Format.MIME: _MIME_HEADER.search(text, 0, 4096),
        Format.POWERSHELL: re.search(_POWERSHELL, text),
        Format.UNMARKED: re.match("#!", text),  # behind a byte order mark
        Format.NODE_CONFIG: _NODE_CONFIG.search(text),
        Format.TOML: _TOML.search(text),
    }
    # The first sign decides, since each format can hold the others as text.
    starts = {found: sign.start() for found, sign in signs.items() if sign}
    return min(starts, key=starts.__getitem__, default=Format.UNMARKED)


def _dedented(text: str) -> str:
    first = text.lstrip("\r\n")
    indent = first[: len(first) - len(first.lstrip(" \t"))]
    return first.removeprefix(indent).replace(f"\n{indent}", "\n") if indent else first


class Document:
    """Decoded user data: its format, its parts, and any flaw in its MIME structure."""

    def __init__(self, content: bytes, subject: str) -> None:
        # cloud-init converts Windows line ends itself.
        self.text = content.decode(errors="replace").replace("\r\n", "\n")
        self.format = format_of(self.text)
        self.flaw: Flaw | None = None
        self.parts = [Part(self.format, self.text)]
        if self.format is Format.MIME:
            if sum(map(self.text.lower().count, ("multipart/", "message/"))) > _MOST_CONTAINERS:
                raise Undecided(HIDDEN.doubt(subject))
            self._split()

    def of_format(self, *formats: Format) -> list[Part]:
        return [part for part in self.parts if part.format in formats]

    def _split(self) -> None:
        text = self.text
        header = _MIME_HEADER.search(text)
        if header and (not _HEADER.match(text) or "\n\n" in text[: header.start() + 1]):
            self.flaw = Flaw.LATE_HEADERS
            text = _dedented(text[header.start() :].removeprefix(BOM))
        message = email.message_from_bytes(text.encode())
        self.parts = []
        for part in message.walk():
            if part.get_content_maintype() == "multipart":
                if not part.is_multipart() and str(part.get_payload()).strip():
                    self.flaw = self.flaw or Flaw.NO_PARTS
            elif isinstance(payload := part.get_payload(decode=True), bytes):
                # A NodeConfig that follows the headers directly is read as more headers.
                unseparated = "apiVersion" in part or any(
                    isinstance(d, errors.MissingHeaderBodySeparatorDefect) for d in part.defects
                )
                self.parts.append(_part(part.get_content_type(), payload.decode(errors="replace"), unseparated))
        if any(part.lacks_blank_line for part in self.parts):
            self.flaw = self.flaw or Flaw.NO_BLANK_LINE


def _part(content_type: str, text: str, lacks_blank_line: bool) -> Part:
    by_type = next((found for prefix, found in _CONTENT_TYPES if content_type.startswith(prefix)), Format.INDIRECT)
    # For these two types cloud-init lets a marker in the text decide.
    if content_type == "text/plain":
        found = format_of(text)
        by_type = Format.UNMARKED if found in (Format.NODE_CONFIG, Format.MIME) else found
    elif content_type == SCRIPT_TYPE:
        by_type = _marked_format(text) or by_type
    return Part(by_type, text.replace("\r\n", "\n"), content_type, lacks_blank_line)
