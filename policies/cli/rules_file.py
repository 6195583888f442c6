"""The file that `--rules` names."""

from __future__ import annotations

import traceback
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..inputs import InputError
from ..rules import Rule
from ..rules.loading import load_rules

if TYPE_CHECKING:
    from ..rules.loading import OwnPolicy


def own_rules(file: str | None) -> list[Rule]:
    return [policy for policy in _load(file) if isinstance(policy, Rule)]


def stock_policy_names(file: str | None) -> list[str]:
    """The file's `pulumi_policy` policies. Only a pack runs those."""
    return [policy.name for policy in _load(file) if not isinstance(policy, Rule)]


@cache
def _load(file: str | None) -> list[OwnPolicy]:
    try:
        return load_rules(file) if file else []
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{file}: it cannot be loaded: {_describe(error, Path(file or '').absolute())}") from None


def _describe(error: BaseException, path: Path) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    if isinstance(error, OSError) and not lines:
        return f"{error.strerror}"
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")
