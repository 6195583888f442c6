"""Writes docs/preview.svg, the README's picture, from what the real CLI prints when the pack blocks an example.

The list of resources and Pulumi's notice about the stand-in AWS provider are left out, and long lines are broken at
spaces. The text and its colours are Pulumi's.
"""

from __future__ import annotations

import html
import re
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from .offline import CLI, ROOT, Pulumi

_PICTURE = ROOT / "docs" / "preview.svg"
_EXAMPLE = "nodes-never-join"
_COMMAND = ("preview", "--policy-pack", "../eksguard")
_COLUMNS, _CHARACTER_WIDTH, _LINE_HEIGHT, _MARGIN = 104, 8.4, 20, 20
_PLAIN, _FAINT = "#e6edf3", "#8b949e"
_PALETTE = (_FAINT, "#ff7b72", "#3fb950", "#e3b341", "#79c0ff", "#d2a8ff", "#56d4dd", _PLAIN)
_ESCAPE = re.compile(r"\x1b\[([\d;]*)m")

Line = list[tuple[str, str]]
"""Each character with its colour."""


def _preview() -> str:
    with tempfile.TemporaryDirectory() as folder:
        pulumi = Pulumi(Path(folder))
        project = pulumi.example(_EXAMPLE)
        (project.parent / "eksguard").symlink_to(ROOT)
        pulumi.must(project, "config", "set", "fixed", "false")
        command = [str(CLI), *_COMMAND, "--non-interactive", "--color=always"]
        done = subprocess.run(command, cwd=project, env=pulumi.environment, capture_output=True, text=True, check=False)
    if "mandatory" not in done.stdout:
        raise SystemExit(f"The example was not blocked:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def _coloured_lines(output: str) -> Iterator[Line]:
    colour = _PLAIN
    for text in output.rstrip().splitlines():
        line: Line = []
        for number, part in enumerate(_ESCAPE.split(text)):
            if number % 2 == 0:
                line += ((character, colour) for character in part)
            elif chosen := re.fullmatch(r"38;5;(\d+)|[39](\d)", part):
                colour = _PALETTE[int(chosen[1] or chosen[2]) % len(_PALETTE)]
            elif part in ("", "0"):
                colour = _PLAIN
        yield line


def _text(line: Line) -> str:
    return "".join(character for character, _ in line)


def _wrapped(line: Line) -> Iterator[Line]:
    indent = line[: len(line) - len(_text(line).lstrip())]
    while len(line) > _COLUMNS and (space := _text(line).rfind(" ", len(indent) + 1, _COLUMNS + 1)) > 0:
        yield line[:space]
        line = indent + line[space + 1 :]
    yield line


def _svg(lines: list[Line]) -> str:
    width, height = round(_COLUMNS * _CHARACTER_WIDTH) + 2 * _MARGIN, len(lines) * _LINE_HEIGHT + 2 * _MARGIN
    rows = []
    for number, line in enumerate(lines):
        runs = groupby(line, lambda cell: cell[1])
        spans = "".join(f'<tspan fill="{colour}">{html.escape(_text(list(run)))}</tspan>' for colour, run in runs)
        rows.append(
            f'<text x="{_MARGIN}" y="{_MARGIN + 15 + number * _LINE_HEIGHT}" xml:space="preserve">{spans}</text>'
        )
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"',
            '     font-family="Menlo, Consolas, \'DejaVu Sans Mono\', monospace" font-size="13.9">',
            "<title>pulumi preview, stopped by eksguard</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="#0d1117"/>',
            *rows,
            "</svg>\n",
        ]
    )


def main() -> None:
    output = [line for line in _coloured_lines(_preview()) if "pulumi-resource-aws" not in _text(line)]
    start = next(number for number, line in enumerate(output) if _text(line).startswith("Policies:"))
    typed = [(character, _PLAIN) for character in f"$ pulumi {' '.join(_COMMAND)}"]
    lines = [typed, output[0], [("…", _FAINT)], *output[start:]]
    _PICTURE.write_text(_svg([row for line in lines for row in _wrapped(line)]), encoding="utf-8")


if __name__ == "__main__":
    main()
