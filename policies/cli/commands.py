"""Arguments in, output and exit codes out."""

from __future__ import annotations

import os
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import click

from .. import about
from ..audit import printable
from ..config import Catalog
from ..inputs import InputError
from ..report import FORMATS, Report, as_text
from .batch import Batch, Job, load_catalog
from .scaffold import write_pack

BLOCKED, BAD_INPUT = 1, 2
_FEWEST_FOR_PROGRESS = 10

_rules_option = click.option(
    "--rules", "rules_file", metavar="FILE.py", help="Also load the rules that this Python file defines."
)


def _refuse(message: str) -> NoReturn:
    _complain(message)
    sys.exit(BAD_INPUT)


def _complain(message: str) -> None:
    click.echo(f"eksguard: {printable(message)}", err=True)


def _catalog(rules_file: str | None) -> Catalog:
    try:
        return load_catalog(rules_file)
    except InputError as error:
        _refuse(str(error))


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(about.version(), prog_name="eksguard")
def main() -> None:
    """Finds broken AWS networks and EKS clusters in Pulumi stacks."""


@main.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--config", "config_file", metavar="FILE", help="The pack's configuration, as for --policy-pack-config.")
@click.option("--format", "format_name", type=click.Choice(list(FORMATS)), default="text", show_default=True)
@_rules_option
def check(files: tuple[str, ...], config_file: str | None, format_name: str, rules_file: str | None) -> None:
    """Check stack exports or previews.

    Each FILE is the output of `pulumi stack export` or of `pulumi preview --json --show-sames`, or - for standard
    input. Several files see each other's resources.

    The exit code is 0 if nothing blocks, 1 if something blocks, and 2 for bad input.
    """
    try:
        batch = Batch(Job.prepare(config_file, rules_file, draws=format_name == "markdown"), files)
    except InputError as error:
        _refuse(str(error))
    results, failures = batch.run(_progress(len(batch.files)))
    report = Report(results, failures, batch.job.config.catalog)
    for file, cause in failures:
        _complain(f"{'standard input' if file == '-' else file}: {cause}")
    if results or format_name in ("json", "sarif", "markdown"):
        output = as_text(report, click.style) if format_name == "text" else FORMATS[format_name](report)
        click.echo(_encodable(output), nl=False, color=False if os.environ.get("NO_COLOR") else None)
    sys.exit(BAD_INPUT if failures else BLOCKED if report.counts["blocking"] else 0)


def _encodable(text: str) -> str:
    """A console with a narrow encoding shows escapes in place of failing."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _progress(total: int) -> Callable[[int], None]:
    def show(done: int) -> None:
        if sys.stderr.isatty() and total > 1:
            click.echo(f"\rChecked {done} of {total} files" + ("\n" if done == total else ""), nl=False, err=True)
        elif total >= _FEWEST_FOR_PROGRESS and done * 10 // total > (done - 1) * 10 // total:
            click.echo(f"Checked {done} of {total} files", err=True)

    return show


@main.command()
@_rules_option
def rules(rules_file: str | None) -> None:
    """List the rules, with their default levels."""
    catalog, area = _catalog(rules_file), None
    width = max(len(rule.name) for rule in catalog)
    for rule in catalog:
        if rule.area != area:
            click.secho(("\n" if area else "") + rule.area, bold=True)
            area = rule.area
        click.echo(f"  {rule.name:{width}}  {rule.level.value:9}  {rule.documentation.summary}")


@main.command()
@click.argument("name", metavar="RULE")
@_rules_option
def explain(name: str, rules_file: str | None) -> None:
    """Say why a rule exists, with an example and the fix."""
    catalog = _catalog(rules_file)
    if name not in catalog:
        _refuse(catalog.unknown(name))
    rule = catalog[name]
    summary, why, example, _, fix, *_ = rule.documentation
    click.echo(
        f"{click.style(rule.name, bold=True)} ({rule.area}, {rule.level.value} by "
        f"default)\n\n{textwrap.fill(summary, 100)}"
    )
    for title, body in (("Why", textwrap.fill(why, 98)), ("Example", example), ("Fix", textwrap.fill(fix, 98))):
        if body:
            click.echo(f"\n{click.style(title, bold=True)}\n{textwrap.indent(body, '  ')}")


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Write a policy pack that is ready to publish. Files that exist are kept."""
    try:
        for name, is_new in write_pack(folder):
            click.echo(
                f"{'wrote' if is_new else 'kept '} {printable(str(folder / name))}"
                + ("" if is_new else " (it exists already)")
            )
    except OSError as error:
        _refuse(f"{error.filename or folder}: {error.strerror}")
    click.echo(
        "\nIn that folder, run:\n  python3 -m venv venv\n  venv/bin/pip install -r requirements.txt\n  "
        "pulumi policy publish"
    )
