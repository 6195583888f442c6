"""Runs the real Pulumi CLI with a local backend and a stand-in AWS provider, so that nothing leaves the machine."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CLI_PREFIX = ROOT / ".tools" / "pulumi"
OUTSIDE_SETTINGS = ("PULUMI_", "AWS_", "EKSGUARD_")
NO_AWS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


def offline_environment() -> dict[str, str]:
    """Without whatever the machine is logged in to."""
    return {key: value for key, value in os.environ.items() if not key.startswith(OUTSIDE_SETTINGS)} | NO_AWS


class Pulumi:
    def __init__(self, folder: Path) -> None:
        """Everything that the CLI writes goes under `folder`."""
        self.folder = folder
        (folder / "state").mkdir(parents=True, exist_ok=True)
        self.environment = offline_environment() | {
            "PATH": os.pathsep.join([str(CLI_PREFIX / "bin"), str(ROOT / "tools" / "bin"), os.environ["PATH"]]),
            "PULUMI_HOME": str(folder / "home"),
            "PULUMI_BACKEND_URL": (folder / "state").as_uri(),
            "PULUMI_CONFIG_PASSPHRASE": "offline",
            "PULUMI_PYTHON_CMD": sys.executable,
            "PULUMI_SKIP_UPDATE_CHECK": "true",
            "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        }

    def run(self, project: Path, *arguments: str | Path, **variables: str) -> subprocess.CompletedProcess[str]:
        command = [str(CLI_PREFIX / "bin" / "pulumi"), *map(str, arguments), "--non-interactive", "--color=never"]
        environment = self.environment | variables
        return subprocess.run(
            command, cwd=project, env=environment, capture_output=True, text=True, timeout=600, check=False
        )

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
        self.must(examples / name, "stack", "init", "dev", *options)
        return examples / name

    def program(self, name: str, source: str) -> Path:
        project = self.folder / name
        project.mkdir()
        (project / "Pulumi.yaml").write_text(f"name: {name}\nruntime: python\n")
        (project / "__main__.py").write_text(source)
        self.must(project, "stack", "init", "dev")
        return project
