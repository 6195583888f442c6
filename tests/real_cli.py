"""Helpers for tests that run the real Pulumi CLI."""

import json
import os

import pytest

from tools.offline import ROOT

PACK = ("--policy-pack", ROOT)
FIXED = ("--config", "fixed=true")
BROKEN = ("--config", "fixed=false")
UP = ("up", "--yes", "--skip-preview")


def reported(done):
    """Each (rule, level) that the engine reported."""
    return sorted((it.rule, it.level) for it in done.violations)


def configured(folder, config):
    path = folder / "policy-config.json"
    path.write_text(json.dumps(config))
    return (*PACK, "--policy-pack-config", path)


def blocked(done):
    """The rules that blocked. The command must have failed for that reason, or else have succeeded."""
    rules = sorted({it.rule for it in done.violations if it.level == "mandatory"})
    assert bool(done.returncode) == bool(rules), done.stdout + done.stderr
    return rules


def state(pulumi, project):
    return json.loads(pulumi.must(project, "stack", "export"))["deployment"]["resources"]


def requires(pulumi, *command):
    if not pulumi.offers(*command):
        pytest.skip(f"this CLI has no `pulumi {' '.join(command)}`")


def in_place_of_the_cli(pulumi, script):
    """What the pack then runs as `pulumi`."""
    folder = pulumi.folder / "bin"
    folder.mkdir()
    (folder / "pulumi").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "pulumi").chmod(0o755)
    pulumi.environment["PATH"] = f"{folder}{os.pathsep}{pulumi.environment['PATH']}"
