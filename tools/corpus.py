"""Plays every export in a folder of working stacks to the pack. Any finding that blocks, or any crash, fails."""

from __future__ import annotations

import json
import sys
from pathlib import Path

from policies.testing.engine import play, requests_for

from .offline import ROOT
from .pack_process import started


def main(folder: str) -> int:
    exports = sorted(Path(folder).rglob("*.json"))
    failures = 0
    for export in exports:
        with started(ROOT) as (call, _):
            found = play(call, requests_for(json.loads(export.read_bytes())["deployment"]["resources"]))
        print(f"{export.relative_to(folder)}: {', '.join(f'{it.rule} ({it.level})' for it in found) or 'no findings'}")
        failures += sum(it.level == "mandatory" or it.rule == "internal-error" for it in found)
    return 1 if failures or not exports else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
