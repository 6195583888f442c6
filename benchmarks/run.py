"""Times the pack and the command. The contenders take turns, and each figure is a median."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

from policies.testing.engine import Requests, State, play, requests_for
from tools.offline import ROOT, Pulumi
from tools.pack_process import started

from . import stacks

DO_NOTHING = Path(__file__).with_name("do_nothing")
REAL_STACK = ROOT.parent / "shared" / "stacks" / "deployed" / "eks-managed-nodegroups-3.0.0.json"
_PEAK = re.compile(r"VmHWM:\s*(\d+)")


class Cost(NamedTuple):
    seconds: float
    megabytes: int = 0

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s" + (f", {self.megabytes} MB" if self.megabytes else "")


def pack_cost(pack: Path, requests: Requests) -> Cost:
    """From starting the process to its last answer."""
    start = time.perf_counter()
    with started(pack) as (call, pid):
        play(call, requests)
        seconds = time.perf_counter() - start
        status = Path(f"/proc/{pid}/status")
        peak = _PEAK.search(status.read_text()) if status.exists() else None
    return Cost(seconds, int(peak[1]) // 1024 if peak else 0)


def command_cost(files: list[Path], cores: set[int] | None = None) -> Cost:
    """The memory is that of the largest process."""
    # A process that is forked from this large one would report this one's memory as its own peak.
    probe = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "code = subprocess.run(sys.argv[1:], capture_output=True).returncode;"
        "print(code, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", probe, sys.executable, "-m", "policies", "check", *map(str, files)]
    confine = partial(os.sched_setaffinity, 0, cores) if cores else None
    code, seconds, peak = subprocess.check_output(command, cwd=ROOT, preexec_fn=confine).split()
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


def install_awsguard() -> Path:
    folder = ROOT / ".tools" / "awsguard"
    if not (folder / "index.js").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text('{"name": "baseline", "version": "0.0.1"}')
        subprocess.run(
            ["npm", "install", "--prefix", ".", "--ignore-scripts", "--silent", "@pulumi/awsguard@0.3.1"],
            cwd=folder,
            check=True,
        )
        (folder / "PulumiPolicy.yaml").write_text("runtime:\n  name: nodejs\n  options:\n    typescript: false\n")
        (folder / "index.js").write_text('new (require("@pulumi/awsguard").AwsGuard)({all: "advisory"});\n')
    return folder


def saved(path: Path, states: list[State]) -> Path:
    path.write_text(json.dumps({"version": 3, "deployment": {"resources": states}}, indent=4))
    return path


def against_baselines(base: list[State], packs: Mapping[str, Path], folder: Path, rounds: int) -> None:
    for states in (base, stacks.repeated(base, 2000)):
        requests = requests_for(states)
        contenders = {name: partial(pack_cost, pack, requests) for name, pack in packs.items()}
        contenders["eksguard check"] = partial(command_cost, [saved(folder / "stack.json", states)])
        show(f"{len(states)} resources", race(contenders, rounds))


def growth(base: list[State], rounds: int) -> None:
    shapes: list[tuple[str, Callable[[int], list[State]], int]] = [
        ("resources", partial(stacks.repeated, base), 10_000),
        ("subnets in one VPC", stacks.many_subnets, 2000),
        ("node groups on one cluster", stacks.many_node_groups, 500),
        ("resources that no rule reads", stacks.many_unread, 10_000),
    ]
    for what, build, size in shapes:
        sizes = (size // 10, size // 2, size)
        show(f"Growth: {what}", race({f"{n}": partial(pack_cost, ROOT, requests_for(build(n))) for n in sizes}, rounds))


def many_files(base: list[State], folder: Path, rounds: int) -> None:
    files = [saved(folder / f"{number}.json", stacks.copy_of(base, number)) for number in range(200)]
    contenders = {"200 files, every core": partial(command_cost, files), "20 files": partial(command_cost, files[:20])}
    if hasattr(os, "sched_getaffinity"):
        contenders["200 files, one core"] = partial(command_cost, files, {min(os.sched_getaffinity(0))})
    show("eksguard check on many exports", race(contenders, rounds))


def whole_preview(folder: Path, rounds: int) -> None:
    pulumi = Pulumi(folder)
    project = pulumi.example("nodes-never-join")

    def preview(*options: str | Path) -> Cost:
        start = time.perf_counter()
        pulumi.must(project, "preview", "--config", "fixed=true", *options)
        return Cost(time.perf_counter() - start)

    contenders = {"no pack": partial(preview), "eksguard": partial(preview, "--policy-pack", ROOT)}
    show("A whole pulumi preview", race(contenders, rounds))


@click.command()
@click.option("--stack", type=click.Path(exists=True, path_type=Path), help="An export to time.")
@click.option("--awsguard", is_flag=True, help="Also time AWSGuard, which needs Node.js.")
@click.option("--full", is_flag=True, help="Also time growth, many files, and a whole preview.")
@click.option("--rounds", default=9, show_default=True)
def main(stack: Path | None, awsguard: bool, full: bool, rounds: int) -> None:
    stack = stack or (REAL_STACK if REAL_STACK.exists() else None)
    base = stacks.load(stack) if stack else stacks.typical()
    print(f"Stack: {stack.name if stack else 'generated'}. Median of {rounds} rounds, on {os.cpu_count()} cores.")
    packs = {"eksguard": ROOT, "do-nothing pack": DO_NOTHING} | ({"AWSGuard": install_awsguard()} if awsguard else {})
    with tempfile.TemporaryDirectory() as folder:
        against_baselines(base, packs, Path(folder), rounds)
        if full:
            growth(base, max(1, rounds // 3))
            many_files(base, Path(folder), max(1, rounds // 3))
            whole_preview(Path(folder), rounds)


if __name__ == "__main__":
    main()
