"""The tables of facts about AWS that the package carries. `python -m tools.refresh_tables` rewrites them."""

from __future__ import annotations

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("data")


def read_rows(path: Path) -> dict[str, str]:
    """The rest of each row, by its first column."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines if not line.startswith("#"))


@cache
def table(name: str) -> dict[str, str]:
    """The file is read when a rule first needs it."""
    return read_rows(FOLDER / f"{name}.txt")
