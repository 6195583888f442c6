"""Times one run of the pack or of the command, and compares contenders that take turns."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from policies.testing.engine import Requests, State, play
from tools.offline import ROOT, offline_environment
from tools.pack_process import started

DO_NOTHING = Path(__file__).with_name("do_nothing")
_PEAK = re.compile(r"VmHWM:\s*(\d+)")


class Cost(NamedTuple):
    seconds: float
    megabytes: int = 0

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s" + (f", {self.megabytes} MB" if self.megabytes else "")


def pack_cost(
    pack: Path, requests: Requests, variables: Mapping[str, str] | None = None, config: Mapping[str, str] | None = None
) -> Cost:
    """From starting the process to its last answer."""
    start = time.perf_counter()
    with started(pack, variables=variables) as (call, pid):
        play(call, requests, config)
        seconds = time.perf_counter() - start
        status = Path(f"/proc/{pid}/status")
        peak = _PEAK.search(status.read_text()) if status.exists() else None
    return Cost(seconds, int(peak[1]) // 1024 if peak else 0)


def command_cost(files: list[Path], *options: str | Path, cores: set[int] | None = None) -> Cost:
    """The memory is that of the largest process."""
    # A process that is forked from this large one would report this one's memory as its own peak.
    probe = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "code = subprocess.run(sys.argv[1:], capture_output=True).returncode;"
        "print(code, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", probe, sys.executable, "-m", "policies", "check", *map(str, (*files, *options))]
    confine = partial(os.sched_setaffinity, 0, cores) if cores else None
    code, seconds, peak = subprocess.check_output(
        command, cwd=ROOT, env=offline_environment(), preexec_fn=confine
    ).split()
    if int(code) > 1:
        raise RuntimeError("eksguard check refused its input")
    return Cost(float(seconds), int(peak) // 1024)


def race(contenders: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    costs: dict[str, list[Cost]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, measure in contenders.items():
            costs[name].append(measure())
    # The first round only warms the caches.
    return {
        name: Cost(median(it.seconds for it in runs[1:]), max(it.megabytes for it in runs))
        for name, runs in costs.items()
    }


def show(title: str, costs: Mapping[str, Cost]) -> None:
    """Each time, and its ratio to the first."""
    first, *_ = costs.values()
    print(f"\n{title}")
    for name, cost in costs.items():
        print(f"  {name:28}{cost!s:22}{cost.seconds / first.seconds:6.2f}x", flush=True)


def saved(path: Path, states: list[State]) -> Path:
    path.write_text(json.dumps({"version": 3, "deployment": {"resources": states}}, indent=4))
    return path
