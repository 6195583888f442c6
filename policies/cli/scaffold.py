"""`eksguard init`: an organisation's own pack. It holds a copy of this package, and files that belong to the user."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from .. import about
from ..inputs import InputError

COPY = "eksguard"
_TEMPLATES = Path(__file__).with_name("template")
_DESCRIPTION, _REQUIREMENTS, _RULES, _TEST = (
    "PulumiPolicy.yaml",
    "requirements.txt",
    "own_rules.py",
    "test_own_rules.py",
)
_FROM_TEMPLATES = {
    "__main__.py": "main.txt",
    _RULES: "own_rules.txt",
    _TEST: "test_own_rules.txt",
    "policy-config.json": "config.txt",
    ".gitignore": "gitignore.txt",
}
# The command is left out of the copy, since it needs libraries that a preview does not.
_NOT_COPIED = {"__pycache__", "cli", "__main__.py", _REQUIREMENTS}
_REQUIREMENT = re.compile(r"(?:^|\r) *([A-Za-z0-9][\w.-]*)([^#\r\n]*)", re.M)


def write_pack(folder: Path) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it was written. Nothing that exists is touched."""
    sources = {name: about.pack_file(name) for name in (_DESCRIPTION, _REQUIREMENTS)}
    sources |= {name: _TEMPLATES / template for name, template in _FROM_TEMPLATES.items()}
    if os.path.lexists(folder / _RULES) and not os.path.lexists(folder / _TEST):
        del sources[_TEST]  # it tests the example rule, which the user may have replaced
    writers: dict[str, Callable[[Path], object]] = {name: partial(shutil.copyfile, it) for name, it in sources.items()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, write in (writers | {COPY: _write_copy}).items():
        if is_new := not os.path.lexists(folder / name):
            _put(folder / name, write)
        yield name, is_new


def is_current(folder: Path) -> bool:
    """The folder's copy has the same files as this release."""
    return _contents(_files_in(folder / COPY)) == _contents(_files_to_copy())


def version_of_copy(folder: Path) -> str | None:
    """None unless `eksguard init` wrote the copy. A clone or an installed package must never be replaced."""
    copy = folder / COPY
    if copy.is_symlink() or not (copy / "about.py").is_file() or (copy / "cli").exists():
        return None
    return str(_read_description(copy).get("version", "")) or None


def is_newer_than_this(version: str) -> bool:
    theirs, ours = ([int(part) for part in re.findall(r"\d{1,9}", it)[:3]] for it in (version, about.version()))
    return theirs > ours


def upgrade_copy(folder: Path) -> Path:
    """Replaces the copy. The old one, which someone may have edited, is kept in the folder that this returns."""
    kept = Path(tempfile.mkdtemp(prefix="eksguard-previous-")) / COPY
    shutil.copytree(folder / COPY, kept, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    _put(folder / COPY, _write_copy)
    return kept


def changes_needed(folder: Path, *, is_upgraded: bool) -> Iterator[str]:
    """What this release needs in the user's own files."""
    description = _read_description(folder)
    runtime = description.get("runtime")
    options = runtime.get("options") if isinstance(runtime, dict) else None
    if not (isinstance(options, dict) and options.get("toolchain")):
        yield (
            f"{_DESCRIPTION}: add `toolchain: pip` under runtime.options. Without it, a uv.lock or a poetry.lock in "
            "a folder above the pack stops it from starting."
        )
    if is_upgraded:
        yield (
            f"{_DESCRIPTION}: raise `version` (now {description.get('version', 'not set')}) before you publish. "
            "Pulumi Cloud takes each version once."
        )
    theirs = _requirements(folder / _REQUIREMENTS)
    for name, versions in _requirements(about.pack_file(_REQUIREMENTS)).items():
        if name not in theirs:
            yield f"{_REQUIREMENTS}: add `{name}{versions}`, and install it."
        elif theirs[name] != versions and (is_upgraded or "==" not in theirs[name]):
            yield f"{_REQUIREMENTS}: it has `{name}{theirs[name]}`, and this release needs `{name}{versions}`."
    if is_upgraded and b"load_rules" not in _read(folder / "__main__.py"):
        yield (
            f"__main__.py: it still works. To load every rule in {_RULES} without listing it, delete __main__.py "
            "and run `eksguard init` again."
        )


def _put(target: Path, write: Callable[[Path], object]) -> None:
    """Writes beside the target and then renames. On a full disk, half a file would be kept by the next `init`."""
    try:
        with tempfile.TemporaryDirectory(prefix=".eksguard-", dir=target.parent) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            write(new)
            if target.exists():
                target.rename(old)
            new.rename(target)
    except OSError as error:
        raise InputError(f"{target}: it cannot be written: {error.strerror}") from None


def _write_copy(copy: Path) -> None:
    for name, source in _files_to_copy().items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy / name)


def _files_to_copy() -> dict[Path, Path]:
    return _files_in(about.PACKAGE) | {Path(_DESCRIPTION): about.pack_file(_DESCRIPTION)}


def _files_in(package: Path) -> dict[Path, Path]:
    files = {path.relative_to(package): path for path in package.rglob("*") if path.is_file()}
    return {
        name: path
        for name, path in files.items()
        if not any(part in _NOT_COPIED or part.startswith(".") for part in name.parts)
    }


def _contents(files: dict[Path, Path]) -> dict[Path, list[bytes]]:
    """By line, since git may have changed the line endings."""
    return {name: path.read_bytes().splitlines() for name, path in files.items()}


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _read_description(folder: Path) -> dict[str, Any]:
    try:
        description = yaml.load(_read(folder / _DESCRIPTION), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{folder / _DESCRIPTION}: it is not valid YAML") from None
    return description if isinstance(description, dict) else {}


def _requirements(path: Path) -> dict[str, str]:
    """The versions that a requirements file allows, such as `>=6,<7`, by package."""
    lines = _REQUIREMENT.findall(_read(path).decode("utf-8-sig", "replace"))
    return {re.sub(r"[_.]", "-", name.lower()): "".join(versions.split()) for name, versions in lines}
