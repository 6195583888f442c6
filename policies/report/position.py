"""Where in the user's own code a resource is declared."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

from ..audit import Site

_POSITION = re.compile(r"project:///(.+)#(\d{1,9})(?:,(\d{1,9}))?")
_INSTALLED = re.compile(
    r"(^|/)(node_modules|site-packages|dist-packages|\.pulumi|\.nuget|\.m2|pkg/mod|plugins/(resource|language)-[^/]+)/"
)
"""The folders of package managers and of Pulumi's plug-ins."""


class Position(NamedTuple):
    path: str
    line: int
    column: int
    """0 where it is not known."""


def position_of(site: Site, project_dir: str = ".") -> Position | None:
    """The path starts at the root of the repository, in which the Pulumi project is at `project_dir`.

    None for code in a library or a plug-in, or anywhere else outside the repository.
    """
    match = _POSITION.fullmatch(site.position)
    if not match:
        return None
    in_project = unquote(match[1]).replace("\\", "/")
    path = in_repository(in_project, project_dir)
    if _INSTALLED.search(in_project) or re.match(r"/|\w:", in_project) or path.startswith("../"):
        return None
    return Position(path, max(1, int(match[2])), int(match[3] or 0))


def in_repository(path: str, project_dir: str) -> str:
    return posixpath.normpath(posixpath.join(project_dir.replace("\\", "/"), path))
