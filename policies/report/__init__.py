"""Results as text, JSON, SARIF, Markdown, or exemptions to start from."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ..audit import Result
from ..config import Catalog
from ..inputs import InputError
from ..model import Stack
from .data import as_exemptions, as_external_resources, as_json
from .diagram import with_diagram
from .markdown import as_markdown
from .report import Failure, Report
from .sarif import as_sarif
from .text import as_text

__all__ = ["FORMATS", "Failure", "Report", "as_text", "with_diagram", "write_report"]

FORMATS: dict[str, Callable[[Report], str]] = {
    "text": as_text,
    "json": as_json,
    "sarif": as_sarif,
    "markdown": as_markdown,
    "exemptions": as_exemptions,
    "external-resources": as_external_resources,
}
_EXTENSIONS = {
    ".sarif.json": "sarif",
    ".sarif": "sarif",
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "text",
}


def write_report(path: Path, model: Stack, result: Result, catalog: Catalog) -> None:
    """In the format of the file's extension."""
    name = next((name for extension, name in _EXTENSIONS.items() if path.name.lower().endswith(extension)), None)
    if name is None:
        raise InputError("its extension is not .txt, .json, .sarif or .md")
    report = Report([with_diagram(model, result) if name == "markdown" else result], [], catalog)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(FORMATS[name](report), encoding="utf-8")
    except OSError as error:
        raise InputError(f"it cannot be written: {error.strerror}") from None
