"""Exports a stack through the user's own `pulumi` CLI and login."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile

from ..inputs import InputError, read_stream
from .places import Places

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@|\?\S+|pul-\w+")


def export_stack(name: str, places: Places, timeout: float) -> bytes:
    """The output of `pulumi stack export`, in which secrets stay encrypted."""
    command = [places.pulumi, "stack", "export", "--non-interactive", "--stack", name]
    # Files, unlike pipes, cannot be held open past the time limit by the CLI's own children.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        try:
            status = subprocess.run(
                command,
                cwd=places.working,  # a project can name its backend in Pulumi.yaml
                env=os.environ | {"PULUMI_SKIP_UPDATE_CHECK": "true"},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                timeout=timeout,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            raise InputError(f"`pulumi stack export` took more than {timeout:g} seconds") from None
        except (OSError, ValueError) as error:
            raise InputError(f"the pulumi CLI cannot be run: {getattr(error, 'strerror', None) or error}") from None
        output.seek(0)
        errors.seek(0)
        if status:
            lines = errors.read(10_000).decode(errors="replace").splitlines()
            reason = next((line for line in lines if line.startswith("error:")), f"exit status {status}")
            raise InputError(f"`pulumi stack export` failed with {_CREDENTIALS.sub('…', reason)[:300]}")
        return read_stream(output)
