"""Where the user ran `pulumi`, and with what arguments.

Pulumi starts a pack in the pack's own folder, which is not where the user's relative paths point.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

CONFIG_FLAG = "--policy-pack-config"
_PLUGINS = ("pulumi-language", "pulumi-analyzer", "pulumi-resource")


class Places(NamedTuple):
    working: Path
    config_folders: tuple[Path, ...] = ()
    running_pulumi: str | None = None
    arguments: tuple[str, ...] = ()
    """The command line of the `pulumi` that started the pack."""

    @classmethod
    def of_engine(cls) -> Places:
        """From the `pulumi` process above this one, or else from whatever started it."""
        import psutil

        parents = psutil.Process().parents()
        try:
            pulumi = next((parent for parent in parents if _is_cli(parent.name())), None)
            starter = pulumi or parents[0]
            places = cls(Path(starter.cwd()), (), pulumi.exe() if pulumi else None, tuple(starter.cmdline()))
        except (psutil.Error, IndexError):
            return cls(Path.cwd())
        configs = (places.working / name for name in places.values_of(CONFIG_FLAG))
        return places._replace(config_folders=tuple(path.parent for path in configs))

    def values_of(self, *flags: str) -> Iterator[str]:
        """What the command line gives for these flags, as `--flag value`, `--flag=value` or `-fvalue`."""
        words = iter(self.arguments)
        for word in words:
            flag, value = word.partition("=")[::2] if word.startswith("--") else (word[:2], word[2:].removeprefix("="))
            if flag in flags:
                yield value or next(words, "")

    def find(self, name: str) -> Path:
        """Looks for a file in the working folder, beside the configuration file, and at the root of the project."""
        path = Path(os.path.expanduser(name))
        project = [folder for folder in self.working.parents if (folder / "Pulumi.yaml").exists()][:1]
        options = [folder / path for folder in (self.working, *self.config_folders, *project)]
        return next((option for option in options if os.path.exists(option)), options[0])

    @property
    def pulumi(self) -> str:
        return shutil.which("pulumi") or self.running_pulumi or "pulumi"


def _is_cli(name: str) -> bool:
    """Such as `pulumi`, `pulumi.exe` or `pulumi-3.277`."""
    return name.startswith("pulumi") and not name.startswith(_PLUGINS)
