"""Fuzzes a reader with atheris for a bounded time: `python -m tools.fuzz user-data|export [libFuzzer options]`."""

from __future__ import annotations

import base64
import gzip
import json
import sys
from collections.abc import Callable

import atheris

with atheris.instrument_imports(include=["policies", "email", "shlex", "tomllib"]):
    from policies.audit import Subject, audit
    from policies.config import INTERNAL_ERROR, Catalog, Config
    from policies.inputs import InputError
    from policies.report import FORMATS, Report, with_diagram
    from policies.sources.gather import Sources
    from policies.sources.places import Places
    from policies.sources.state import read_stack

from policies.testing.change import Change
from policies.testing.program import Program
from policies.testing.shop import Shop, mime

from .offline import ROOT

CATALOG = Catalog()
CONFIG = Config(CATALOG)
_PLACEHOLDER = b"PLACEHOLDER0"


def check_export(data: bytes) -> None:
    try:
        resources, before = read_stack(data, "file")
    except InputError:
        return
    subject = Subject(resources, "file", old_state=lambda: before, is_preview=before is not None)
    result = audit(subject, CONFIG, Sources(Places.of_engine), with_diagram)
    if crashes := [finding.cause for finding in result.findings if finding.rule == INTERNAL_ERROR.name]:
        raise AssertionError(crashes)
    for render in FORMATS.values():
        render(Report([result], [], CATALOG)).encode()


def _small_stack() -> bytes:
    program = Program()
    for name, image in (("own", "ami-01"), ("merged", None)):
        template = program.add("ec2.LaunchTemplate", name, imageId=image, userData=_PLACEHOLDER.decode())
        program.add(
            "eks.NodeGroup",
            name,
            clusterName="shop",
            amiType=None if image else "AL2023_x86_64_STANDARD",
            launchTemplate={"id": template.id},
        )
    return json.dumps(json.loads(program.export())).encode()


def _user_data_seeds() -> list[bytes]:
    config = "apiVersion: node.eks.aws/v1\nspec:\n  cluster: &a {name: shop}\n  kubelet: {flags: [--node-labels=a]}\n"
    script = "#!/bin/bash\nif a; then /etc/eks/bootstrap.sh --a 'b' $(c) shop; fi\ncat >a.sh <<E\nA=1\necho $A\nE\n"
    texts = [
        config,
        script,
        mime(("application/node.eks.aws", config), ("text/x-shellscript", script)),
        "#cloud-config\nruncmd:\n- [/etc/eks/bootstrap.sh, shop]\n",
        '[settings.kubernetes]\ncluster-name = "shop"\n[settings.kubernetes.node-labels]\n"a/b" = "c"\n',
        "<powershell>\nStart-EKSBootstrap.ps1 -EKSClusterName shop\n</powershell>",
    ]
    return [*(text.encode() for text in texts), gzip.compress(script.encode()), base64.b64encode(script.encode())]


def _export_seeds() -> list[bytes]:
    shop = Shop()
    shop.nodes("cloudformation")
    export, old = json.dumps(json.loads(shop.export())).encode(), shop.states(deployed=True)
    checkpoint = json.dumps({"checkpoint": {"latest": {"pending_operations": [{"resource": old[2]}]}}}).encode()
    shop.cluster.set(version="1.33")
    shop.public[0].set(cidrBlock="10.0.0.0/25")
    return [export, checkpoint, gzip.compress(checkpoint), Change(shop, old).preview_json(), _small_stack()]


def main() -> None:
    target, *options = sys.argv[1:]
    stack = _small_stack()
    targets: dict[str, tuple[Callable[[bytes], None], list[bytes]]] = {
        "user-data": (
            lambda data: check_export(stack.replace(_PLACEHOLDER, base64.b64encode(data))),
            _user_data_seeds(),
        ),
        "export": (check_export, _export_seeds()),
    }
    run, seeds = targets[target]
    corpus = ROOT / ".tools" / "fuzz" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    limits = ["-max_total_time=120", "-timeout=5", f"-artifact_prefix={corpus.parent}/"]
    atheris.Setup([sys.argv[0], str(corpus), *limits, *options], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
