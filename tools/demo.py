"""Previews each incident with the real CLI and this pack: broken, and then fixed."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from .offline import ROOT, Pulumi

INCIDENTS = {
    "route-never-settles": "route-target-type",
    "ipv6-private-route": "ipv6-private-subnet-gateway",
    "reservation-zone": "capacity-reservation-zone",
    "tag-not-propagated": "tags-node-cluster",
    "nodes-never-join": "node-egress",
}


def policy_section(output: str) -> str:
    return output.partition("Policies:\n")[2].partition("\n\n")[0].rstrip()


def main() -> int:
    surprises = 0
    with tempfile.TemporaryDirectory() as folder:
        pulumi = Pulumi(Path(folder))
        for name, rule in INCIDENTS.items():
            project = pulumi.example(name)
            for fixed in (False, True):
                done = pulumi.run(project, "preview", "--policy-pack", ROOT, "--config", f"fixed={str(fixed).lower()}")
                blocking = {it.rule for it in done.violations if it.level == "mandatory"}
                as_expected = done.returncode == 0 if fixed else done.returncode != 0 and rule in blocking
                verdict = "blocked" if done.returncode else "passes"
                print(f"\n== examples/{name}, {'fixed' if fixed else 'broken'}: {verdict}", flush=True)
                print(
                    policy_section(done.stdout)
                    if as_expected
                    else f"That was not expected.\n{done.stdout}{done.stderr}"
                )
                surprises += not as_expected
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
