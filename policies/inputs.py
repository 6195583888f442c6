"""Reading the JSON files that users hand over."""

from __future__ import annotations

import io
import json
from pathlib import Path
from typing import Any, BinaryIO, cast

MAX_BYTES = 256 << 20


class InputError(Exception):
    """Bad input. The message names the cause, and never quotes the content."""


def read_stream(stream: BinaryIO) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(1 << 22):
        if (size := size + len(chunk)) > MAX_BYTES:
            raise _too_large()
        chunks.append(chunk)
    return b"".join(chunks)


def read_file(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _too_large()
        with path.open("rb") as stream:
            return read_stream(stream)
    except (OSError, ValueError) as error:
        raise InputError(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from None


def decompressed(data: bytes) -> bytes:
    """The content of a gzip file, within the same size limit as any other file."""
    import gzip
    import zlib

    try:
        return read_stream(cast(BinaryIO, gzip.GzipFile(fileobj=io.BytesIO(data))))
    except (OSError, EOFError, zlib.error):
        raise InputError("it is a gzip file that is damaged or cut short") from None
    except InputError as error:
        raise InputError(f"{error} once it is decompressed") from None


def parse_json(data: bytes) -> Any:
    """Takes UTF-8, UTF-16 and UTF-32, with or without a byte order mark."""
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise InputError("it is empty") from None
        raise InputError(f"it is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"it is not UTF-8 or UTF-16 text: byte {error.start} is invalid. Save it as UTF-8") from None
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    except ValueError:
        raise InputError("it holds a number that is too long") from None


def _too_large() -> InputError:
    return InputError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB")
