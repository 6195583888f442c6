"""`any`, `or` and filters for questions that may raise `Undecided`, so that one unknown does not hide the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from .values import Doubt, Undecided

T = TypeVar("T")
U = TypeVar("U")


def or_else(question: Callable[[], T], fallback: U) -> T | U:
    """The answer, or `fallback` if the question is undecided."""
    try:
        return question()
    except Undecided:
        return fallback


def any_of(items: Iterable[T], test: Callable[[T], object]) -> bool:
    """True as soon as one item passes, even where others are undecided."""
    doubt = None
    for item in items:
        try:
            if test(item):
                return True
        except Undecided as undecided:
            doubt = doubt or undecided.doubt
    if doubt:
        raise Undecided(doubt)
    return False


def either(*questions: Callable[[], object]) -> bool:
    """True if any question is, even where others are undecided."""
    return any_of(questions, lambda question: question())


def known(items: Iterable[T], question: Callable[[T], U | None]) -> Iterator[tuple[T, U]]:
    """Each item with its answer, leaving out those whose answer is undecided or None."""
    for item in items:
        try:
            answer = question(item)
        except Undecided:
            continue
        if answer is not None:
            yield item, answer


def sift(items: Iterable[T], test: Callable[[T], U | None]) -> tuple[list[tuple[T, U]], Doubt | None]:
    """The items that pass, with their answers, and why the first undecided item was undecided."""
    found, doubt = [], None
    for item in items:
        try:
            if answer := test(item):
                found.append((item, answer))
        except Undecided as undecided:
            doubt = doubt or undecided.doubt
    return found, doubt


def passing(items: Iterable[T], test: Callable[[T], U | None]) -> dict[T, U]:
    """The items that pass, with their answers. Undecided only if none passes and some might."""
    found, doubt = sift(items, test)
    if doubt and not found:
        raise Undecided(doubt)
    return dict(found)
