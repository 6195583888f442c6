"""A small estate of stacks, and a stand-in for the `pulumi stack export` that reads them."""

import os

from policies.audit import Subject, audit
from policies.config import Config
from policies.sources.gather import Sources
from policies.sources.places import Places
from policies.sources.state import read_state
from policies.testing import Program, computed
from policies.testing.runner import export_of

from .catalog import CATALOG


def ids_of(program, resources):
    by_urn = {state["urn"]: state["id"] for state in program.states(deployed=True)}
    return [by_urn[program.urn(resource)] for resource in resources]


def reference(program, name, logical_name=None):
    """Returns a function that makes a value come from that stack's outputs."""
    made = program.add("pulumi:pulumi:StackReference", logical_name or name, name=name)
    made.state = {"external": True, "id": name, "outputs": {"id": name}}
    return lambda value: computed(value, made)


def cluster_on(network, subnets, project="shop", stack="dev", logical_name=None, is_referenced=False):
    program = Program(project, stack)
    taken = reference(program, f"acme/{network.project}/{network.stack}", logical_name) if is_referenced else list
    program.cluster = program.add(
        "eks.Cluster", "shop", vpcConfig={"subnetIds": taken(ids_of(network, network.private))}
    )
    program.group = program.add(
        "eks.NodeGroup", "workers", clusterName=program.cluster["name"], subnetIds=taken(ids_of(network, subnets))
    )
    return program


class Backend:
    """Puts a `pulumi` on the path that exports the stacks which were `deploy`ed, and logs each call."""

    def __init__(self, folder, monkeypatch):
        self._folder = folder
        script = folder / "pulumi"
        script.write_text(
            f'#!/bin/sh\nfor name; do :; done\necho "$name" >> {folder}/calls\n'
            f'cat "{folder}/$name" 2>/dev/null && exit\n'
            "echo \"error: no stack named '$name' found\" >&2\nexit 1\n"
        )
        script.chmod(0o755)
        (folder / "calls").touch()
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def deploy(self, *programs):
        for program in programs:
            path = self._folder / "acme" / program.project / program.stack
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(program.export())

    @property
    def calls(self):
        return sorted((self._folder / "calls").read_text().split())


def judged(program, old=(), config=None):
    """A preview of the program. `old` holds the states that are deployed, or why they cannot be read."""
    urns = {state["urn"] for state in old} if isinstance(old, list) else set()
    is_unread = not isinstance(old, list) and bool(old)
    states = program.states(deployed=lambda it: is_unread or program.urn(it) in urns)
    before = old if is_unread else read_state(export_of(list(old)), "")
    resources = read_state(export_of([it for it in states if not it.get("external")]), "")
    subject = Subject(resources, "", "acme", lambda: before, is_preview=True)
    return audit(subject, Config.from_document(CATALOG, config or {}), Sources(Places.of_engine))


def levels(result):
    return sorted((it.rule, it.level.value) for it in result.findings)
