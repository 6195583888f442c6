"""Plays recorded stacks to the pack.

A folder holds exports of stacks that work, or, with an `index.json`, recordings of working and broken programs. A
crash, or a finding that blocks a working stack, fails the run.
"""

from __future__ import annotations

import gzip
import json
import sys
from collections import Counter
from pathlib import Path

from policies.testing.engine import Diagnostic, play, requests_for
from policies.testing.runner import connect

from .offline import ROOT
from .pack_process import started

_PHASES = {"first": "at the first preview", "deployed": "once deployed"}
_ABOUT_ANY_STACK = ("tags-subnet-role-missing", "coverage")
"""Working programs get these too, so they do not count as a report of a program's mistake."""


def _show(name: str, found: list[Diagnostic]) -> None:
    print(f"{name}: {', '.join(f'{it.rule} ({it.level})' for it in found) or 'no findings'}")


def _failures(found: list[Diagnostic], *, works: bool) -> int:
    return sum((works and it.level == "mandatory") or it.rule == "internal-error" for it in found)


def replay_exports(folder: Path) -> int:
    """Each goes to a pack in a process of its own, as under the CLI."""
    exports = sorted(folder.rglob("*.json"))
    failures = 0
    for export in exports:
        with started(ROOT) as (call, _):
            found = play(call, requests_for(json.loads(export.read_bytes())["deployment"]["resources"]))
        _show(str(export.relative_to(folder)), found)
        failures += _failures(found, works=True)
    return 1 if failures or not exports else 0


def replay_programs(folder: Path) -> int:
    """Also prints how many of the mistakes are reported, at the first preview and once deployed."""
    programs = json.loads((folder / "index.json").read_bytes())["stacks"]
    failures, recorded = 0, Counter[str]()
    missed: dict[str, list[str]] = {phase: [] for phase in _PHASES}
    for program in programs:
        works = program["kind"] == "working"
        for file in program["files"]:
            states = json.loads(gzip.decompress((folder / file).read_bytes()))["deployment"]["resources"]
            found = play(connect(), requests_for(states))
            _show(file, found)
            failures += _failures(found, works=works)
            if not works:
                phase = file.split(".")[-3]
                recorded[phase] += 1
                if all(it.rule in _ABOUT_ANY_STACK for it in found):
                    missed[phase].append(program["name"])
    for phase, when in _PHASES.items():
        reported = f"{recorded[phase] - len(missed[phase])} of {recorded[phase]} mistakes are reported {when}"
        print(f"{reported}. Missed: {', '.join(missed[phase]) or 'none'}.")
    print(f"{failures} findings block a working program or are crashes.")
    return 1 if failures or not programs else 0


def main(folder: str) -> int:
    path = Path(folder)
    return replay_programs(path) if (path / "index.json").exists() else replay_exports(path)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
