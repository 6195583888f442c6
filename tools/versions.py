"""Runs the pack's tests against the oldest and the newest libraries that requirements.txt allows."""

from __future__ import annotations

import re
import subprocess
import sys

from .offline import ROOT

_PINNED = ("pulumi", "pulumi-policy", "grpcio")
_TESTS = [f"tests/test_{name}.py" for name in ("sdk", "analyzer", "stock_policies", "config", "rules")]


def main() -> None:
    lower_bounds = re.findall(r"^([\w-]+)>=([\d.]+)", (ROOT / "requirements.txt").read_text(), re.M)
    oldest = [f"{name}=={version}" for name, version in lower_bounds if name in _PINNED]
    for name, pins in (("oldest", oldest), ("newest", [])):
        python = ROOT / ".tools" / name / "bin" / "python"
        subprocess.run([sys.executable, "-m", "venv", "--clear", python.parent.parent], check=True)
        install = ["install", "--quiet", "-r", "requirements.txt", "pytest", "hypothesis", "syrupy", *pins]
        subprocess.run([python, "-m", "pip", *install], cwd=ROOT, check=True)
        installed = subprocess.check_output([python, "-m", "pip", "freeze"], text=True).split()
        print(f"{name}:", *(it for it in installed if it.partition("==")[0].replace("_", "-") in _PINNED), flush=True)
        subprocess.run([python, "-m", "pytest", "-q", *_TESTS], cwd=ROOT, check=True)


if __name__ == "__main__":
    main()
