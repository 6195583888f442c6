"""The files that the pack, the wheel and `eksguard init` share."""

from __future__ import annotations

import re
from pathlib import Path

PACKAGE = Path(__file__).parent


def pack_file(name: str) -> Path:
    """The wheel carries a copy inside the package. In a checkout it lies beside it."""
    return PACKAGE / name if (PACKAGE / name).exists() else PACKAGE.parent / name


def version() -> str:
    [stated] = re.findall(r"^version: *(\S+)", pack_file("PulumiPolicy.yaml").read_text(encoding="utf-8"), re.M)
    return str(stated)
