"""Helpers for tests that run the real Pulumi CLI."""

import json

from tools.offline import ROOT

PACK = ("--policy-pack", ROOT)
FIXED = ("--config", "fixed=true")
BROKEN = ("--config", "fixed=false")


def reported(done):
    """Each (rule, level) that the engine reported."""
    return sorted((it.rule, it.level) for it in done.violations)


def configured(folder, config):
    path = folder / "policy-config.json"
    path.write_text(json.dumps(config))
    return (*PACK, "--policy-pack-config", path)
