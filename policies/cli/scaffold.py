"""`eksguard init`: a pack of an organisation's own, with this package copied in."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from .. import about

_TEMPLATES = Path(__file__).with_name("template")
_SHARED = ("PulumiPolicy.yaml", "requirements.txt")
_FILES = {
    "__main__.py": "main.txt",
    "own_rules.py": "own_rules.txt",
    "policy-config.json": "config.txt",
    ".gitignore": "gitignore.txt",
}


def write_pack(folder: Path) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it was written. Nothing that exists is touched."""
    folder.mkdir(parents=True, exist_ok=True)
    sources = {name: about.pack_file(name) for name in _SHARED} | {name: _TEMPLATES / it for name, it in _FILES.items()}
    for name, source in sources.items():
        if is_new := not os.path.lexists(folder / name):
            shutil.copyfile(source, folder / name)
        yield name, is_new
    package = folder / "eksguard"
    # Filling gaps in a copy that exists would mix two versions.
    if is_new := not os.path.lexists(package):
        # The command is left out, since it needs libraries that a preview does not.
        shutil.copytree(about.PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__", "cli", "__main__.py"))
        shutil.copyfile(about.pack_file("PulumiPolicy.yaml"), package / "PulumiPolicy.yaml")
    yield "eksguard", is_new
