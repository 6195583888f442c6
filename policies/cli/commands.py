"""The subcommands: their arguments, their output and their exit codes."""

from __future__ import annotations

import os
import shlex
import shutil
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from .. import about
from ..audit import printable
from ..inputs import InputError
from ..report import FORMATS, Report, as_text
from ..report.sarif import as_sarif
from ..report.text import wrapped
from . import manual, scaffold
from .batch import Batch, Job, load_catalog
from .failures import BLOCKED, FAILED, Commands, complain, show, tell
from .rules_file import stock_policy_names

_FEWEST_FOR_PROGRESS = 10
_WIDEST_PROSE = 100

_rules_option = click.option(
    "--rules", "rules_file", metavar="FILE.py", help="Also load the rules that this Python file defines."
)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(about.version(), prog_name="eksguard")
def main() -> None:
    """Finds broken AWS networks and EKS clusters in Pulumi stacks."""


@main.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--config", "config_file", metavar="FILE", help="The pack's configuration, as for --policy-pack-config.")
@click.option("--format", "format_name", type=click.Choice(list(FORMATS)), default="text", show_default=True)
@click.option(
    "--project-dir",
    metavar="DIR",
    default=".",
    help="For SARIF: the Pulumi project's folder, from the root of the repository.",
)
@_rules_option
def check(
    files: tuple[str, ...], config_file: str | None, format_name: str, project_dir: str, rules_file: str | None
) -> None:
    """Check stack exports or previews.

    Each FILE is the output of `pulumi stack export` or of `pulumi preview --json --show-sames`, or - for standard
    input.

    Without --config, files see each other's resources wherever one has an id that another names. With --config, each
    file sees just what the pack would: the stacks that it refers to and those listed for it, from among the files.

    The exit code is 0 if nothing blocks, 1 if something blocks, and 2 if the check could not be made in full.
    """
    if "-" in files and sys.stdin is None:
        raise InputError("standard input: it is closed")
    if names := stock_policy_names(rules_file):
        complain(f"{rules_file}: only a pack runs stock Pulumi policies, so these are not checked: {', '.join(names)}")
    if hasattr(os, "register_at_fork"):  # on Ctrl-C, worker processes end without a traceback each
        os.register_at_fork(after_in_child=partial(signal.signal, signal.SIGINT, signal.SIG_DFL))
    batch = Batch(Job.prepare(config_file, rules_file, draws=format_name == "markdown"), files)
    results, failures = batch.run(_progress(len(batch.files)))
    report = Report(results, failures, batch.job.config.catalog)
    for file, cause in failures:
        complain(f"{'standard input' if file == '-' else file}: {cause}")
    for result in results if config_file else ():
        if result.unseen:
            complain(
                f"{result.file}: under this configuration the pack does not see {', '.join(result.unseen)}, which "
                "this stack needs. --format external-resources writes the entries"
            )
    formats = FORMATS | {
        "text": partial(as_text, style=click.style, width=_terminal_width()),
        "sarif": partial(as_sarif, project_dir=project_dir),
    }
    if results or format_name in ("json", "sarif", "markdown"):
        show(formats[format_name](report))
    sys.exit(FAILED if failures else BLOCKED if report.counts["blocking"] else 0)


def _terminal_width() -> int | None:
    """None for a file or a pipe, where whole lines are easier to search, unless `COLUMNS` is set."""
    return shutil.get_terminal_size((0, 0)).columns or None


def _prose_width() -> int:
    return min(_terminal_width() or _WIDEST_PROSE, _WIDEST_PROSE)


def _progress(total: int) -> Callable[[int], None]:
    def report(done: int) -> None:
        if total > 1 and sys.stderr and sys.stderr.isatty():
            tell(f"\rChecked {done} of {total} files", nl=done == total)
        elif total >= _FEWEST_FOR_PROGRESS and done * 10 // total > (done - 1) * 10 // total:
            tell(f"Checked {done} of {total} files")

    return report


@main.command()
@_rules_option
def rules(rules_file: str | None) -> None:
    """List the rules, with their default levels."""
    show(manual.listing(load_catalog(rules_file), _terminal_width()))


@main.command()
@click.argument("words", metavar="RULE|ERROR", nargs=-1, required=True)
@_rules_option
def explain(words: tuple[str, ...], rules_file: str | None) -> None:
    """Explain a rule, or find the rules for an error from AWS.

    \b
    eksguard explain node-egress
    eksguard explain NodeCreationFailure
    eksguard explain "route table rtb-0a1 and subnet subnet-0b2 belong to different networks"
    """
    show(manual.explanation(load_catalog(rules_file), " ".join(words).strip(), _prose_width()))


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--upgrade", is_flag=True, help="Replace the copy of eksguard in DIR with this release, and nothing else."
)
def init(folder: Path, upgrade: bool) -> None:
    """Write a policy pack that is ready to publish. Files that exist are kept."""
    if upgrade:
        _upgrade(folder)
        return
    written = dict(scaffold.write_pack(folder))
    for name, is_new in written.items():
        path = printable(str(folder / name))
        show(f"wrote {path}\n" if is_new else f"kept  {path} (it exists already)\n")
    if not scaffold.is_current(folder):
        show("\n" + wrapped(printable(_what_differs(folder)), _terminal_width()) + "\n")
        return
    _show_changes_needed(folder, is_upgraded=written[scaffold.COPY] and not written["PulumiPolicy.yaml"])
    show("\nIn that folder, run:\n  python3 -m venv venv\n  venv/bin/pip install -r requirements.txt\n")
    show("  pulumi policy publish\n")


def _what_differs(folder: Path) -> str:
    copy, version = folder / scaffold.COPY, scaffold.version_of_copy(folder)
    if version is None:
        return f"{copy} is not a copy that `eksguard init` wrote. Move it away, and run `eksguard init` again."
    if scaffold.is_newer_than_this(version):
        return f"{copy} is release {version}, which is newer than this command's {about.version()}. Install that one."
    return (
        f"{copy} is out of date: it is from release {version}, and differs from this command's {about.version()}. "
        f"To replace it and keep your own files, run: eksguard init --upgrade {shlex.quote(str(folder))}"
    )


def _upgrade(folder: Path) -> None:
    copy, version = folder / scaffold.COPY, scaffold.version_of_copy(folder)
    if not os.path.lexists(copy):
        raise InputError(f"{folder} has no copy of eksguard to upgrade. Run `eksguard init` without --upgrade")
    if version is None or scaffold.is_newer_than_this(version):
        raise InputError(_what_differs(folder))
    if is_upgraded := not scaffold.is_current(folder):
        kept = scaffold.upgrade_copy(folder)
        show(printable(f"Upgraded {copy} from {version} to {about.version()}. The old copy is in {kept}") + "\n")
    else:
        show(printable(f"{copy} is up to date.") + "\n")
    _show_changes_needed(folder, is_upgraded=is_upgraded)


def _show_changes_needed(folder: Path, *, is_upgraded: bool) -> None:
    if changes := list(scaffold.changes_needed(folder, is_upgraded=is_upgraded)):
        lines = ("  - " + wrapped(printable(change), _terminal_width(), "    ").lstrip() + "\n" for change in changes)
        show("\nYour own files were left as they are. They need:\n" + "".join(lines))
