"""Runs the real Pulumi CLI with a local backend and a stand-in AWS provider, so that nothing leaves the machine."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CLI_PREFIX = ROOT / ".tools" / "pulumi"
_CHOSEN_CLI = os.environ.get("PULUMI") or str(CLI_PREFIX / "bin" / "pulumi")
CLI = Path(shutil.which(_CHOSEN_CLI) or _CHOSEN_CLI).absolute()
_COMMANDS_WITH_EVENT_LOG = ("preview", "up", "refresh", "destroy", "import")
_NEW_STACK = ("stack", "init", "dev", "--secrets-provider=passphrase")
OUTSIDE_SETTINGS = ("PULUMI_", "AWS_", "EKSGUARD_")
NO_AWS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_SDK_LOAD_CONFIG": "1",  # without it, AWSGuard's SDK ignores the two files above and reads ~/.aws
}


def offline_environment() -> dict[str, str]:
    """Without whatever the machine is logged in to."""
    return {key: value for key, value in os.environ.items() if not key.startswith(OUTSIDE_SETTINGS)} | NO_AWS


class Violation(NamedTuple):
    rule: str
    level: str
    urn: str
    message: str
    severity: str


class Done(NamedTuple):
    """A finished `pulumi` command."""

    returncode: int
    stdout: str
    stderr: str
    events: list[dict[str, Any]]
    """The engine's events, which unlike its display are the same in every version. An `up` that gets past its
    preview has only those of the update."""

    @property
    def violations(self) -> list[Violation]:
        """What the policies reported. Raises if the engine never ran, so that an empty list means a pass."""
        if not self.events:
            raise RuntimeError(f"the engine sent no events:\n{self.stdout}{self.stderr}")
        return [
            Violation(
                it["policyName"],
                it["enforcementLevel"],
                it.get("resourceUrn", ""),
                it["message"],
                it.get("severity", ""),
            )
            for event in self.events
            if (it := event.get("policyEvent"))
        ]


class Pulumi:
    """The CLI that the `PULUMI` variable names, or else the one that `make setup` installs."""

    def __init__(self, folder: Path) -> None:
        """Everything that the CLI writes goes under `folder`."""
        self.folder = folder
        (folder / "state").mkdir(parents=True, exist_ok=True)
        self.environment = offline_environment() | {
            "PATH": os.pathsep.join([str(CLI.parent), str(ROOT / "tools" / "bin"), os.environ["PATH"]]),
            "PULUMI_HOME": str(folder / "home"),
            "PULUMI_BACKEND_URL": (folder / "state").as_uri(),
            "PULUMI_CONFIG_PASSPHRASE": "offline",
            "PULUMI_PYTHON_CMD": sys.executable,
            "PULUMI_DEBUG_COMMANDS": "true",  # offers --event-log
            "PULUMI_SKIP_UPDATE_CHECK": "true",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        }

    def run(self, project: Path, *arguments: str | Path, **variables: str) -> Done:
        command = [str(CLI), *map(str, arguments), "--non-interactive", "--color=never"]
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder) / "events.jsonl"
            log.touch()
            if arguments[0] in _COMMANDS_WITH_EVENT_LOG:
                command += ["--event-log", str(log)]
            environment = self.environment | variables
            done = subprocess.run(
                command, cwd=project, env=environment, capture_output=True, text=True, timeout=600, check=False
            )
            prints_events = arguments[:2] == ("policy", "analyze") and "--json" in arguments
            lines = (done.stdout if prints_events else log.read_text()).splitlines()
        return Done(done.returncode, done.stdout, done.stderr, [json.loads(line) for line in lines])

    def offers(self, *command: str) -> bool:
        """Whether this CLI has a command or a flag, such as `offers("destroy", "--run-program")`."""
        return command[-1] in self.must(self.folder, *command[:-1], "--help", PULUMI_EXPERIMENTAL="true").split()

    def must(self, project: Path, *arguments: str | Path, **variables: str) -> str:
        done = self.run(project, *arguments, **variables)
        if done.returncode:
            raise RuntimeError(f"pulumi {arguments[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def example(self, name: str, *options: str) -> Path:
        """A copy of an example, with a new stack `dev`."""
        examples = self.folder / "examples"
        if not examples.exists():
            shutil.copytree(ROOT / "examples", examples, ignore=shutil.ignore_patterns("__pycache__"))
        self.must(examples / name, *_NEW_STACK, *options)
        return examples / name

    def program(self, name: str, source: str) -> Path:
        project = self.folder / name
        project.mkdir()
        (project / "Pulumi.yaml").write_text(f"name: {name}\nruntime: python\n")
        (project / "__main__.py").write_text(source)
        self.must(project, *_NEW_STACK)
        return project
