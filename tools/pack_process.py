"""Starts a pack as a process of its own, as the CLI does."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import grpc

from policies.testing.engine import Call

from .offline import offline_environment


@contextmanager
def started(
    pack: Path, python: str = sys.executable, variables: Mapping[str, str] | None = None
) -> Iterator[tuple[Call, int]]:
    """The pack as a process of its own, started as the CLI starts it, and its process id."""
    is_node = "nodejs" in (pack / "PulumiPolicy.yaml").read_text()
    runner = (
        ["node", "--no-warnings", "node_modules/@pulumi/pulumi/cmd/run-policy-pack"]
        if is_node
        else [python, "-u", "-m", "pulumi.policy"]
    )
    with (
        _silent_engine() as address,
        # Some of AWSGuard's policies call AWS, given credentials and a stack with certificates or IAM users.
        subprocess.Popen(
            [*runner, address, "."], cwd=pack, env=offline_environment() | dict(variables or {}), stdout=subprocess.PIPE
        ) as process,
    ):
        try:
            port = int(process.stdout.readline() if process.stdout else b"")
            with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.max_receive_message_length", -1)]) as channel:
                method: Any = cache(lambda name: channel.unary_unary(f"/pulumirpc.Analyzer/{name}"))
                yield lambda name, request: method(name)(request), process.pid
        finally:
            process.kill()


@contextmanager
def _silent_engine() -> Iterator[str]:
    server = grpc.server(ThreadPoolExecutor(1))
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    try:
        yield address
    finally:
        server.stop(0)
