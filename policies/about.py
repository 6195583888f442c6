"""The files that the pack, the wheel and `eksguard init` share."""

from __future__ import annotations

from pathlib import Path

import yaml

PACKAGE = Path(__file__).parent


def pack_file(name: str) -> Path:
    """The wheel carries a copy inside the package. In a checkout it lies beside it."""
    return PACKAGE / name if (PACKAGE / name).exists() else PACKAGE.parent / name


def version() -> str:
    return str(yaml.load(pack_file("PulumiPolicy.yaml").read_bytes(), yaml.CBaseLoader)["version"])
