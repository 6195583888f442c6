"""Just enough of the shell's grammar to find a command, its arguments, and heredocs."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

# Left for `re` to compile on first use: most previews need none of them.
_HEREDOC = r"""(?<!<)<<-?[ \t]*(["'\\]?)([\w.-]{1,200})"""
_SUBSTITUTION = r"\$\([^()]{0,2000}\)|`[^`]{0,2000}`"
_OPENS = r"(?:^|[;&|]|\bthen|\belse|\bdo)[ \t]{0,80}(?:if|case)\s|\(\)\s{0,80}\{|^function\s"
_CLOSES = r"(?:^|;)[ \t]{0,80}(?:fi\b|esac\b|\})"
_ASSIGNMENT = r"(?m)(?:^|[\s;&|(])([A-Za-z_]\w{0,200})\+?=|\b(?:for|read(?: -\w+)?) ([A-Za-z_]\w*)"
_EXPANSION = r"(?s)\\.|\$\{?([A-Za-z_]\w*)"
_OPTION_WITH_PATH = r"(?s)-\w+|\w+=.*"
_LAUNCHERS = frozenset(
    {"sudo", "exec", "env", "time", "nohup", "command", "source", ".", "bash", "sh", "then", "else", "do", "!", "{"}
)
_SEPARATORS = frozenset({";", "&", "&&", "||", "|", "|&", "(", ")", ";;"})
_MOST_LINES = 20
_MOST_CALLS = 20
_LONGEST_COMMAND = 20_000


class Heredoc(NamedTuple):
    """`cat >file <<END`, with the lines up to `END`. The shell expands `$NAME` in them unless `END` is quoted."""

    command: str
    body: str
    is_quoted: bool
    line: int
    """How many of the script's own lines come before it."""


class Call(NamedTuple):
    """One place where a script runs a program."""

    arguments: list[str]
    is_guarded: bool
    """It runs only on a condition, or the script handles its failure."""


def variables_set(text: str) -> set[str]:
    return {assigned or read for assigned, read in re.findall(_ASSIGNMENT, text)}


def variables_expanded(text: str) -> set[str]:
    """As an unquoted heredoc reads it: quotes mean nothing, and only a backslash protects a `$`."""
    return {name for name in re.findall(_EXPANSION, text) if name}


def without_comments(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not line.lstrip().startswith("#"))


class Script:
    """A shell script, split into its command lines and its heredocs."""

    def __init__(self, text: str) -> None:
        self.lines: list[str] = []
        """Without comments and heredoc bodies, and with continued lines joined."""
        self.heredocs: list[Heredoc] = []
        source = text.split("\n")
        positions = defaultdict(list)
        for number, line in enumerate(source):
            positions[line.strip()].append(number)
        number, pieces = 0, list[str]()
        while number < len(source):
            line, number = source[number].strip(), number + 1
            if line.startswith("#") and not pieces:
                continue
            pieces.append(line.removesuffix("\\"))
            if line.endswith("\\") and number < len(source):
                continue
            line, pieces = " ".join(pieces), []
            if "<<" in line and (start := re.search(_HEREDOC, line)):
                ends = positions.get(start[2], [])
                if (later := bisect_right(ends, number - 1)) < len(ends):
                    self.heredocs.append(
                        Heredoc(line, "\n".join(source[number : ends[later]]), bool(start[1]), len(self.lines))
                    )
                    number = ends[later] + 1
            self.lines.append(line)

    def calls(self, program: str) -> Iterator[Call]:
        """Where the program is run, as opposed to edited or mentioned."""
        depth = tried = 0
        for number, line in enumerate(self.lines):
            depth += len(re.findall(_OPENS, line))
            if program in line and (tried := tried + 1) <= _MOST_CALLS:
                yield from _calls_in(_words(self.lines[number : number + _MOST_LINES]), program, depth > 0)
            depth = max(0, depth - len(re.findall(_CLOSES, line)))


def _words(lines: list[str]) -> list[str]:
    """The words of the first line, and of those that an open quote carries it into."""
    import shlex

    for count in range(1, len(lines) + 1):
        text = " ".join(lines[:count])
        if len(text) > _LONGEST_COMMAND:
            break
        for _ in range(3):
            text = re.sub(_SUBSTITUTION, "$_", text)
        lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        try:
            return list(lexer)
        except ValueError:
            continue
    return []


def _calls_in(words: list[str], program: str, is_nested: bool) -> Iterator[Call]:
    command: list[str] = []
    before = ""
    for word in [*words, ";"]:
        if word not in _SEPARATORS:
            if command or not (word.rpartition("/")[2] in _LAUNCHERS or re.fullmatch(_OPTION_WITH_PATH, word)):
                command.append(word)
            continue
        if command and command[0].endswith(program):
            redirection = next(
                (n for n, item in enumerate(command) if item[:1] in ("<", ">") or item.startswith("&>")), None
            )
            arguments = command[1:redirection]
            if redirection and arguments and arguments[-1] in ("1", "2"):
                arguments.pop()
            yield Call(arguments, is_nested or before in ("&&", "||") or word == "||")
        command, before = [], word
