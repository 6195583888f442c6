"""Times the pack and the command. The contenders take turns, and each figure is a median."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import click

from policies.testing.engine import State, requests_for
from tools.offline import ROOT, Pulumi

from . import stacks
from .timing import DO_NOTHING, Cost, command_cost, pack_cost, race, saved, show
from .whole_commands import whole_preview, whole_update

REAL_STACK = ROOT.parent / "shared" / "stacks" / "deployed" / "eks-managed-nodegroups-3.0.0.json"
PARTS = ("replay", "growth", "files", "preview", "up")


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


def against_baselines(base: list[State], packs: Mapping[str, Path], folder: Path, rounds: int) -> None:
    for states in (base, stacks.repeated(base, 2000)):
        requests = requests_for(states)
        contenders = {name: partial(pack_cost, pack, requests) for name, pack in packs.items()}
        # What is left when judging costs nothing: the most that faster rules could give.
        contenders["eksguard, every rule off"] = partial(pack_cost, ROOT, requests, config={"all": "disabled"})
        contenders["eksguard check"] = partial(command_cost, [saved(folder / "stack.json", states)])
        show(f"{len(states)} resources", race(contenders, rounds))


def with_old_state(states: list[State], folder: Path) -> Callable[[], Cost]:
    """A preview that changes nothing. A script that prints the state stands in for `pulumi stack export`."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    script = folder / "pulumi"
    script.write_text(f"#!/bin/sh\ncat '{saved(folder / 'state.json', states)}'\n")
    script.chmod(0o755)
    variables = {"PULUMI_DRY_RUN": "true", "PULUMI_PROJECT": "shop", "PULUMI_STACK": "dev"}
    variables["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return partial(pack_cost, ROOT, requests_for(states), variables)


def growth(base: list[State], folder: Path, rounds: int) -> None:
    contenders = {f"{size}": with_old_state(stacks.repeated(base, size), folder) for size in (1000, 5000, 10_000)}
    show("Growth: resources, with their old state", race(contenders, rounds))
    shapes: list[tuple[str, Callable[[int], list[State]], int]] = [
        ("subnets in one VPC", stacks.many_subnets, 2000),
        ("node groups on one cluster", stacks.many_node_groups, 500),
        ("node groups that share a security group, at a first preview", stacks.sharing_a_security_group, 800),
        ("resources that no rule reads", stacks.many_unread, 10_000),
    ]
    for what, build, size in shapes:
        sizes = (size // 10, size // 2, size)
        show(f"Growth: {what}", race({f"{n}": partial(pack_cost, ROOT, requests_for(build(n))) for n in sizes}, rounds))


def many_files(folder: Path, rounds: int) -> None:
    files = [saved(folder / f"{number}.json", states) for number, states in enumerate(stacks.estate(1000))]
    contenders = {f"{count} files": partial(command_cost, files[:count]) for count in (100, 500, 1000)}
    if hasattr(os, "sched_getaffinity"):
        contenders["1000 files, one core"] = partial(command_cost, files, cores={min(os.sched_getaffinity(0))})
    show("eksguard check on exports that share one network", race(contenders, rounds))
    contenders = {}
    for count in (50, 200):
        config = folder / f"config-{count}.json"
        config.write_text(json.dumps({"external-resources": {"stackExports": list(map(str, files[:count]))}}))
        contenders[f"{count} files"] = partial(command_cost, files[:count], "--config", config)
    show("The same, with every file also in stackExports", race(contenders, rounds))


@click.command()
@click.argument("parts", type=click.Choice(PARTS), nargs=-1)
@click.option("--stack", type=click.Path(exists=True, path_type=Path), help="An export to time.")
@click.option("--awsguard", is_flag=True, help="Also time AWSGuard, which needs Node.js.")
@click.option("--rounds", default=9, show_default=True)
def main(parts: tuple[str, ...], stack: Path | None, awsguard: bool, rounds: int) -> None:
    """Runs the given parts of the benchmark, or all of them. The slower ones get a third of the rounds."""
    stack = stack or (REAL_STACK if REAL_STACK.exists() else None)
    base = stacks.load(stack) if stack else stacks.typical()
    print(f"Stack: {stack.name if stack else 'generated'}. Median of {rounds} rounds, on {os.cpu_count()} cores.")
    packs = {"eksguard": ROOT, "do-nothing pack": DO_NOTHING} | ({"AWSGuard": install_awsguard()} if awsguard else {})
    few = max(1, rounds // 3)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runs: dict[str, Callable[[], None]] = {
            "replay": lambda: against_baselines(base, packs, folder, rounds),
            "growth": lambda: growth(base, folder, few),
            "files": lambda: many_files(folder, few),
            "preview": lambda: whole_preview(Pulumi(folder), rounds),
            "up": lambda: whole_update(Pulumi(folder), few),
        }
        for part in parts or PARTS:
            runs[part]()


if __name__ == "__main__":
    main()
