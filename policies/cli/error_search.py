"""Finds rules from the text of an error, by the `Errors:` section of their documentation."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from ..rules import Level, Rule

_WORD = re.compile(r"[A-Za-z0-9]+")
_VARIABLE = re.compile(r"<[^<>]*>|\{[^{}]*\}|\b[a-z]+-[0-9a-f]{2,}\b|\b\d[\d./:]*")
"""What differs from one user's error to the next: placeholders, ids, addresses and numbers."""
_CODE = re.compile(r"\b[A-Z][a-z0-9]+\.?[A-Z][A-Za-z0-9.]*[a-z]\b")
"""Such as `NodeCreationFailure` and `InvalidSubnet.Range`."""
_ENOUGH = 0.6
"""The share of a documented error that a pasted one must have."""


def rules_for_error(text: str, rules: Iterable[Rule]) -> dict[Rule, str]:
    """The rules that fit best, the mandatory ones first, each with its documented error.

    `text` may be part of an error, or a whole line with the user's own ids in it. A match of the wording is preferred
    to one of the error code alone, which many errors share, unless a rule lists just that code.
    """
    errors = [(rule, error) for rule in rules for error in rule.documentation.errors]
    words = _words(text)
    if not words:
        return {}
    pairs, codes = set(pairwise(words)), set(_CODE.findall(text))
    wordings = {error: _wording(error) for _, error in errors}
    most = max((len(wording & pairs) for wording in wordings.values()), default=0)

    def has_the_wording(error: str) -> bool:
        """All of it, or most of it if no other error has more in common with the text."""
        found, whole = len(wordings[error] & pairs), len(wordings[error])
        return found == whole or (found == most and found >= _ENOUGH * whole) if whole else error in codes

    tests: list[Callable[[str], object]] = [
        lambda error: _contains(_words(error), words),
        has_the_wording,
        lambda error: codes.intersection(_CODE.findall(error)),
    ]
    matches = ({rule: error for rule, error in reversed(errors) if test(error)} for test in tests)
    best = next(filter(None, matches), {})
    return dict(sorted(best.items(), key=lambda match: (match[0].level is not Level.MANDATORY, match[0].name)))


def _words(text: str) -> list[str]:
    return _WORD.findall(_VARIABLE.sub(" ", text).lower())


def _contains(whole: list[str], part: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def _wording(error: str) -> set[tuple[str, str]]:
    """Its pairs of neighbouring words, apart from its code."""
    return set(pairwise(_words(_CODE.sub(" ", error))))
