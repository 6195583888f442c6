"""A whole `pulumi preview` and a whole `pulumi up`, with the real CLI and the stand-in provider."""

from __future__ import annotations

import time
from functools import partial
from pathlib import Path

from tools.offline import ROOT, Pulumi

from .timing import DO_NOTHING, Cost, race, show

_PACKS = {"do-nothing pack": DO_NOTHING, "eksguard": ROOT}
_NODE_GROUPS = """
import pulumi_aws as aws
from parts import Cluster, Network

network = Network().route()
subnet_ids = [subnet.id for subnet in network.private]
cluster = Cluster(subnet_ids)
for number in range(20):
    template = aws.ec2.LaunchTemplate(f"pool-{number}", instance_type="m6i.large")
    aws.eks.NodeGroup(
        f"pool-{number}",
        cluster_name=cluster.eks.name,
        node_role_arn=cluster.node_role.arn,
        subnet_ids=subnet_ids,
        launch_template={"id": template.id, "version": template.latest_version.apply(str)},
        scaling_config={"desired_size": 1, "min_size": 1, "max_size": 2},
    )
"""


def _cost(pulumi: Pulumi, project: Path, *arguments: str | Path) -> Cost:
    start = time.perf_counter()
    pulumi.must(project, *arguments)
    return Cost(time.perf_counter() - start)


def whole_preview(pulumi: Pulumi, rounds: int) -> None:
    pulumi.must(pulumi.example("two-stacks/network"), "up", "--yes", "--skip-preview")
    cluster = pulumi.example("two-stacks/cluster")
    pulumi.must(cluster, "up", "--yes", "--skip-preview", "--config", "fixed=true")
    contenders = {name: partial(_cost, pulumi, cluster, "preview", "--policy-pack", it) for name, it in _PACKS.items()}
    show("A whole pulumi preview that reads its own state and a network stack", race(contenders, rounds))


def whole_update(pulumi: Pulumi, rounds: int) -> None:
    project = pulumi.program("node-groups", _NODE_GROUPS)
    (project / "parts.py").write_bytes((ROOT / "examples" / "parts.py").read_bytes())

    def update(pack: Path) -> Cost:
        cost = _cost(pulumi, project, "up", "--yes", "--policy-pack", pack)
        pulumi.must(project, "stack", "rm", "dev", "--yes", "--force")
        pulumi.must(project, "stack", "init", "dev")
        return cost

    contenders = {name: partial(update, pack) for name, pack in _PACKS.items()}
    show("A whole pulumi up of a cluster with 20 node groups", race(contenders, rounds))
