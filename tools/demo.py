"""Runs each example with the real CLI and this pack: broken, and then fixed."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from .offline import ROOT, Done, Pulumi

INCIDENTS = {
    "route-never-settles": "route-target-type",
    "ipv6-private-route": "ipv6-private-subnet-gateway",
    "reservation-zone": "capacity-reservation-zone",
    "tag-not-propagated": "tags-node-cluster",
    "nodes-never-join": "node-egress",
}


class Scene(NamedTuple):
    example: str
    rule: str
    """The rule that must block the broken version."""
    command: tuple[str, ...] = ("preview",)
    prepare: Callable[[Pulumi, Path], object] = lambda pulumi, project: None
    """Deploys what must exist first."""


def deploy_old_version(pulumi: Pulumi, project: Path) -> None:
    pulumi.must(project, "up", "--yes", "--skip-preview", "--config", "version=1.31")
    pulumi.must(project, "config", "rm", "version")


def deploy_network(pulumi: Pulumi, project: Path) -> None:
    pulumi.must(pulumi.example("two-stacks/network"), "up", "--yes", "--skip-preview")


SCENES = [
    *(Scene(example, rule) for example, rule in INCIDENTS.items()),
    Scene("two-stacks/cluster", "capacity-reservation-zone", prepare=deploy_network),
    Scene("skipped-version", "change-cluster-version", prepare=deploy_old_version),
    Scene("picked-subnet", "capacity-reservation-zone", ("up", "--yes")),
]


def findings(done: Done) -> str:
    return "\n".join(
        f"  [{it.level}]  {it.rule}  ({it.urn.rpartition('::')[2]})\n{indent(it.message.strip(), '    ')}"
        for it in done.violations
    )


def play(pulumi: Pulumi, scene: Scene) -> int:
    """Gives the number of runs that did not end as they should."""
    project, surprises = pulumi.example(scene.example), 0
    scene.prepare(pulumi, project)
    for fixed in (False, True):
        done = pulumi.run(project, *scene.command, "--policy-pack", ROOT, "--config", f"fixed={str(fixed).lower()}")
        blocking = {it.rule for it in done.violations if it.level == "mandatory"}
        as_expected = done.returncode == 0 if fixed else done.returncode != 0 and scene.rule in blocking
        outcome = f"pulumi {scene.command[0]} {'is blocked' if done.returncode else 'passes'}"
        print(f"\n== examples/{scene.example}, {'fixed' if fixed else 'broken'}: {outcome}")
        print(findings(done) if as_expected else f"That was not expected.\n{done.stdout}{done.stderr}", flush=True)
        surprises += not as_expected
    return surprises


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        pulumi = Pulumi(Path(folder))
        return 1 if sum(play(pulumi, scene) for scene in SCENES) else 0


if __name__ == "__main__":
    sys.exit(main())
