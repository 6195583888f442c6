"""A command that cannot finish says why, and never exits with 1, which means that a finding blocks."""

import os
import signal
import subprocess
import sys

import pytest

from policies.testing import Shop
from tools.offline import ROOT

from .test_command import faulty

COMMANDS = [
    ("check", "shop.json"),
    ("rules",),
    ("explain", "node-egress"),
    ("init", "pack"),
    ("--version",),
    ("check", "--help"),
]
WITH_WORKERS = "from policies.cli import batch; batch._FEWEST_BYTES_FOR_WORKERS = 0"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full, rlimits and fork")
needs_two_cores = pytest.mark.skipif(sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="no workers")


@pytest.fixture
def start(tmp_path):
    (tmp_path / "shop.json").write_text(faulty().export())
    (tmp_path / "other.json").write_text(Shop("other").export())

    def start(*arguments, first="", **options):
        script = f"import resource, sys\n{first}\nfrom policies.cli import main\nmain(prog_name='eksguard')"
        return subprocess.Popen(
            [sys.executable, "-c", script, *arguments],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options,
        )

    return start


def ending(process):
    _, errors = process.communicate(timeout=120)
    return process.returncode, errors


def rule_that(folder, action):
    (folder / "own.py").write_text(
        "import os, signal, time\nfrom policies import Level, Rule\nfrom policies.model import Vpc\n"
        f"rule = Rule('own', Level.ADVISORY, 'Own.')\n@rule.check(Vpc)\ndef run(vpc):\n    {action}\n    return ()\n"
    )
    return "--rules", "own.py"


@needs_linux
@pytest.mark.parametrize("arguments", COMMANDS, ids=" ".join)
def test_a_full_disk(start, arguments):
    with open("/dev/full", "w") as full:
        code, errors = ending(start(*arguments, stdout=full))
    assert (code, errors.count("\n"), errors.endswith("No space left on device\n")) == (2, 1, True), errors


@needs_linux
@pytest.mark.parametrize("arguments", COMMANDS, ids=" ".join)
def test_a_pipe_that_nobody_reads(start, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    code, errors = ending(start(*arguments, stdout=writer))
    os.close(writer)
    assert (code, errors.count("\n"), errors.endswith("Broken pipe\n")) == (2, 1, True), errors


@needs_linux
@pytest.mark.parametrize(("stream", "file", "name"), [(0, "-", "input"), (1, "shop.json", "output")])
def test_a_closed_stream(start, stream, file, name):
    code, errors = ending(start("check", file, preexec_fn=lambda: os.close(stream)))
    assert (code, f"standard {name}" in errors, errors.endswith("is closed\n")) == (2, True, True), errors


@needs_linux
@pytest.mark.parametrize("arguments", [("check", "gone.json", "shop.json"), ("check", "--no-such-option")])
def test_errors_that_cannot_be_written_keep_the_exit_code(start, arguments):
    with open("/dev/full", "w") as full:
        process = start(*arguments, stderr=full)
        output, _ = process.communicate()
    assert (process.returncode, "node-egress" in output) == (2, "shop.json" in arguments)


@needs_linux
def test_init_leaves_nothing_half_written(start, tmp_path):
    limit = "sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))"
    code, errors = ending(start("init", "pack", first=limit))
    assert (code, errors) == (2, "eksguard: pack/eksguard: it cannot be written: File too large\n")
    assert not list((tmp_path / "pack").glob("*eksguard*"))


@needs_linux
@pytest.mark.parametrize("arguments", [("check", "shop.json"), ("rules",), ("explain", "own")], ids=" ".join)
def test_a_lack_of_memory(start, tmp_path, arguments):
    (tmp_path / "own.py").write_text("table = bytes(4 << 30)")
    limit = "resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))"
    code, errors = ending(start(*arguments, "--rules", "own.py", first=limit))
    assert (code, "memory" in errors.lower(), errors.count("\n")) == (2, True, 1), errors


@needs_two_cores
def test_a_worker_that_dies(start, tmp_path):
    rules = rule_that(tmp_path, "os.kill(os.getpid(), signal.SIGKILL)")
    code, errors = ending(start("check", "shop.json", "other.json", *rules, first=WITH_WORKERS))
    assert (code, "worker process" in errors, "Traceback" in errors) == (2, True, False), errors


@pytest.mark.parametrize(
    "first", [pytest.param("", marks=needs_linux), pytest.param(WITH_WORKERS, marks=needs_two_cores)]
)
def test_ctrl_c(start, tmp_path, first):
    rules = rule_that(tmp_path, "vpc.resource.stack_name == 'shop/dev' and (print(flush=True), time.sleep(100))")
    # A shell turns Ctrl-C off for a job in the background, which the tests may be.
    first += "\nimport signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = start("check", "other.json", "shop.json", *rules, first=first, start_new_session=True)
    process.stdout.readline()
    os.killpg(process.pid, signal.SIGINT)
    assert ending(process) == (130, "eksguard: interrupted\n")


def test_a_bug_is_named_without_its_text(start):
    first = "from policies.cli import batch; batch.Batch.run = lambda *_: int('MARKER')"
    code, errors = ending(start("check", "shop.json", first=first))
    assert (code, "failed with ValueError" in errors, "MARKER" in errors) == (2, True, False)


def test_pyyaml_without_libyaml(start, tmp_path):
    first = """
sys.modules["yaml._yaml"] = None
import yaml
from policies.graph.values import HIDDEN, MALFORMED
from policies.model.core.safe_yaml import load_all
assert not yaml.__with_libyaml__
assert load_all("a: [b, !Ref c]") == [{"a": ["b", HIDDEN]}]
assert load_all("[" * 100_000) == load_all("- " * 100_000) == load_all("&a [*a]") == [HIDDEN]
assert load_all("a: [") == [MALFORMED]
assert load_all("a:\\tb") == load_all("[a?b]") == [HIDDEN], "valid YAML that only libyaml reads"
"""
    assert ending(start("check", "other.json", "--format", "sarif", first=first)) == (0, "")
