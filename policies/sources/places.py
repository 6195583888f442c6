"""Where the user is. Pulumi starts a pack in the pack's own folder, which is not where a relative path points."""

from __future__ import annotations

import os
import shutil
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

_CONFIG_FLAG = "--policy-pack-config"


class Places(NamedTuple):
    working: Path
    config_folders: tuple[Path, ...] = ()
    running_pulumi: str | None = None

    @classmethod
    def of_engine(cls) -> Places:
        """From the `pulumi` process above this one, or else from whatever started it."""
        import psutil

        parents = psutil.Process().parents()
        try:
            pulumi = next((parent for parent in parents if Path(parent.name()).stem == "pulumi"), None)
            starter = pulumi or parents[0]
            working, words = Path(starter.cwd()), [part for word in starter.cmdline() for part in word.split("=", 1)]
            configs = tuple((working / path).parent for flag, path in pairwise(words) if flag == _CONFIG_FLAG)
            return cls(working, configs, pulumi.exe() if pulumi else None)
        except (psutil.Error, IndexError):
            return cls(Path.cwd())

    def find(self, name: str) -> Path:
        """In the working folder, beside the configuration file, or at the root of the Pulumi project."""
        path = Path(os.path.expanduser(name))
        project = [folder for folder in self.working.parents if (folder / "Pulumi.yaml").exists()][:1]
        options = [folder / path for folder in (self.working, *self.config_folders, *project)]
        return next((option for option in options if os.path.exists(option)), options[0])

    @property
    def pulumi(self) -> str:
        return shutil.which("pulumi") or self.running_pulumi or "pulumi"
