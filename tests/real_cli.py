"""Helpers for tests that run the real Pulumi CLI."""

import json
import re

from tools.offline import ROOT

PACK = ("--policy-pack", ROOT)
FIXED = ("--config", "fixed=true")
BROKEN = ("--config", "fixed=false")


def reported(done):
    """Each (rule, level) that the CLI printed."""
    return sorted((rule, level) for level, rule in re.findall(r"- \[(\w+)\] +([\w-]+)", done.stdout))


def configured(folder, config):
    path = folder / "policy-config.json"
    path.write_text(json.dumps(config))
    return (*PACK, "--policy-pack-config", path)
