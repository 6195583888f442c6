"""Finds rules from the text of an error, by the `Errors:` section of their documentation."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise

from ..rules import Rule

_WORD = re.compile(r"[A-Za-z0-9]+")
_VARIABLE = re.compile(r"<[^<>]*>|\{[^{}]*\}|\b[a-z]+-[0-9a-f]{2,}\b|\b\d[\d./:]*")
"""What differs from one user's error to the next: placeholders, ids, addresses and numbers."""
_CODE = re.compile(r"\b[A-Z][a-z0-9]+\.?[A-Z][A-Za-z0-9.]*[a-z]\b")
"""Such as `NodeCreationFailure` and `InvalidSubnet.Range`."""
_ENOUGH = 0.6
"""The share of a documented error that a pasted one must have."""


def rules_for_error(text: str, rules: Iterable[Rule]) -> dict[Rule, str]:
    """The rules that fit best, each with its documented error.

    `text` may be part of an error, or a whole line with the user's own ids in it. A match of the wording is preferred
    to one of the error code alone, which many errors share, unless a rule lists just that code.
    """
    errors = [(rule, error) for rule in rules for error in rule.documentation.errors]
    words = _words(text)
    if not words:
        return {}
    pairs, codes = set(pairwise(words)), set(_CODE.findall(text))
    containing = {rule: error for rule, error in reversed(errors) if _contains(_words(error), words)}
    worded = {rule: error for rule, error in reversed(errors) if error in codes or _share(error, pairs) >= _ENOUGH}
    coded = {rule: error for rule, error in reversed(errors) if codes.intersection(_CODE.findall(error))}
    return dict(sorted((containing or worded or coded).items(), key=lambda match: match[0].name))


def _words(text: str) -> list[str]:
    return _WORD.findall(_VARIABLE.sub(" ", text).lower())


def _contains(whole: list[str], part: list[str]) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def _share(error: str, pairs: set[tuple[str, str]]) -> float:
    """How much of the error's wording, apart from its code, is among these pairs of neighbouring words."""
    own = set(pairwise(_words(_CODE.sub(" ", error))))
    return len(own & pairs) / len(own) if own else 0
