"""The release's version, and the files that the pack, the wheel and `eksguard init` share."""

from __future__ import annotations

from pathlib import Path

import yaml

PACKAGE = Path(__file__).parent


def pack_file(name: str) -> Path:
    """A file such as `PulumiPolicy.yaml`. It is inside the package in a wheel, and beside the package in a clone."""
    return PACKAGE / name if (PACKAGE / name).exists() else PACKAGE.parent / name


def version() -> str:
    return str(yaml.load(pack_file("PulumiPolicy.yaml").read_bytes(), yaml.BaseLoader)["version"])
