"""The GitHub Actions workflow in examples/. Its scripts run here on the real CLI, with a stand-in for `gh`."""

import json
import shutil
import subprocess
import sys

import pytest
import yaml

from tools.offline import ROOT

from .test_command import eksguard

WORKFLOW = yaml.safe_load((ROOT / "examples" / "github-workflow.yml").read_text())
STEPS = [step for job in WORKFLOW["jobs"].values() for step in job["steps"]]


def run_step(step_id, workspace, environment):
    [script] = (step["run"] for step in STEPS if step.get("id") == step_id)
    paths = {"GITHUB_WORKSPACE": str(workspace), "RUNNER_TEMP": str(workspace / "temp")}
    return subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=workspace,
        env=environment | WORKFLOW["env"] | {"STACK": "dev"} | paths,
        capture_output=True,
        text=True,
        check=False,
    )


def executable(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_no_expression_is_pasted_into_a_script_and_the_job_that_runs_the_program_cannot_write():
    assert not any("${{" in step.get("run", "") for step in STEPS)
    assert WORKFLOW["permissions"] == {}
    assert WORKFLOW["jobs"]["preview"]["permissions"] == {"contents": "read", "id-token": "write"}


def test_a_broken_stack_fails_the_job_and_leaves_both_reports(pulumi, tmp_path):
    workspace = tmp_path / "repository"
    shutil.copytree(pulumi.example("route-never-settles"), workspace / "infra")
    pulumi.must(workspace / "infra", "config", "set", "fixed", "false", "--stack", "dev")
    eksguard("init", str(workspace / "policy"))
    (workspace / "policy" / "policy-config.json").write_text("{}")
    # The wheel's layout: the package is named eksguard.
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "eksguard").symlink_to(ROOT / "policies")
    shutil.copy(ROOT / "PulumiPolicy.yaml", tmp_path / "site")
    scripts = workspace / "policy" / "venv" / "bin"
    executable(scripts / "python", f'exec "{sys.executable}" "$@"')
    executable(scripts / "eksguard", f'PYTHONPATH="{tmp_path / "site"}" exec "{sys.executable}" -m eksguard "$@"')
    reports = workspace / "temp" / "reports"

    done = run_step("preview", workspace, pulumi.environment | {"EKSGUARD_REPORT": str(reports / "eksguard.md")})
    assert done.returncode != 0
    assert "**Blocks** `route-target-type`" in (reports / "eksguard.md").read_text(), done.stdout + done.stderr
    done = run_step("sarif", workspace, pulumi.environment)
    assert done.returncode == 0, done.stderr
    [result] = json.loads((reports / "eksguard.sarif").read_text())["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], result["baselineState"]) == ("route-target-type", "new")
    assert place["artifactLocation"]["uri"].endswith(".py")
    assert (workspace / place["artifactLocation"]["uri"]).is_file()


@pytest.mark.parametrize(
    ("earlier", "call"),
    [("", "POST repos/acme/shop/issues/7/comments"), ("42", "PATCH repos/acme/shop/issues/comments/42")],
)
def test_one_comment_is_kept_up_to_date(tmp_path, earlier, call):
    executable(tmp_path / "bin" / "gh", f'case "$*" in *--paginate*) echo {earlier};; *) echo "$*";; esac')
    for folder in ("temp", "eksguard-reports"):
        (tmp_path / folder).mkdir()
    (tmp_path / "eksguard-reports" / "eksguard.md").write_text("`report` $HOME")
    environment = {"PATH": f"{tmp_path / 'bin'}:/usr/bin:/bin", "GITHUB_REPOSITORY": "acme/shop", "PULL_REQUEST": "7"}
    assert call in run_step("comment", tmp_path, environment).stdout
    assert (tmp_path / "temp" / "comment.md").read_text() == "<!-- eksguard dev -->\n`report` $HOME"
