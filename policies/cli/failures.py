"""How the command ends when it cannot finish. Exit code 1 means that a finding blocks, so no failure may give it."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TextIO

import click

from ..audit import printable
from ..inputs import InputError

BLOCKED, FAILED, INTERRUPTED = 1, 2, 130


def tell(text: str, *, nl: bool = True) -> None:
    """Writes to standard error. If that is closed or full, the report and the exit code still count."""
    try:
        click.echo(text, nl=nl, err=True)
    except OSError:
        _discard(sys.stderr)


def complain(message: str) -> None:
    tell(f"eksguard: {printable(message)}")


def show(text: str) -> None:
    """Writes to standard output. A console with a narrow encoding gets escapes for what it lacks."""
    if sys.stdout is None:
        _stop("the output cannot be written: standard output is closed")
    encoding = sys.stdout.encoding or "utf-8"
    try:
        click.echo(
            text.encode(encoding, "backslashreplace").decode(encoding),
            nl=False,
            color=False if os.environ.get("NO_COLOR") else None,
        )
    except OSError as error:
        _stop(f"the output cannot be written: {error.strerror}")


class Commands(click.Group):
    """Catches failures before click does, which exits with 1 on Ctrl-C and on a closed pipe."""

    def main(self, *args: Any, **kwargs: Any) -> Any:
        with _reported():
            return super().main(*args, **kwargs)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _reported():  # --help and --version print here
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with _reported():
            return super().invoke(ctx)


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (click.UsageError, click.exceptions.Exit):
        raise
    except KeyboardInterrupt:
        _stop("interrupted", INTERRUPTED)
    except InputError as error:
        _stop(str(error))
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # frees what filled the memory
        _stop("there is not enough memory to finish")
    except BrokenExecutor:
        _stop("a worker process was killed, most likely for lack of memory. Check fewer files at once")
    except OSError as error:
        _stop(f"{error.filename}: {error.strerror}" if error.filename else f"it cannot finish: {error.strerror}")
    except Exception as error:
        # The text of an error could quote a secret.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
        _stop(f"it failed with {type(error).__name__} at {place}. That is a bug: please report it")


def _stop(message: str, code: int = FAILED) -> NoReturn:
    complain(message)
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        _discard(sys.stdout)
    sys.exit(code)


def _discard(stream: TextIO) -> None:
    """Python flushes the stream again as it exits, and would print a second error and change the exit code."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
