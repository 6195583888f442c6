"""What a reference may mean, and the questions that can be asked of all its meanings at once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Generic, TypeVar

from .logic import sift
from .values import Doubt, Undecided
from .wording import listed

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
U = TypeVar("U")

_AMBIGUOUS = Doubt("the program gives conflicting values for one setting", "keep one of them")
_UNSET = Doubt("a required reference is not set", "set it")


class Match(Generic[T_co, U]):
    """The candidates that passed a test. It prints as their names."""

    __slots__ = ("answers", "certain", "complete", "items")

    def __init__(self, found: list[tuple[T_co, U]], *, certain: bool, complete: bool) -> None:
        self.items = [item for item, _ in found]
        self.answers = [answer for _, answer in found]
        self.certain = certain
        """At least one of them is really meant."""
        self.complete = complete
        """Nothing else can be meant."""

    def __str__(self) -> str:
        return listed(self.items)

    @property
    def uses(self) -> str:
        return f"{'uses' if self.certain else 'may use'} {self}"


class Candidates(Generic[T_co]):
    """`sure` are meant. So is at least one of `maybe`, unless the set is `optional` or `open`."""

    __slots__ = ("doubt", "maybe", "open", "optional", "sure", "unlikely")

    def __init__(
        self,
        sure: Iterable[T_co] = (),
        maybe: Iterable[T_co] = (),
        doubt: Doubt | None = None,
        *,
        open: bool = False,
        optional: bool = False,
    ) -> None:
        self.sure: tuple[T_co, ...] = tuple(dict.fromkeys(sure))
        self.maybe: tuple[T_co, ...] = ()
        if maybe:
            possible, members = dict.fromkeys(maybe), set(self.sure)
            self.maybe = tuple(item for item in possible if item not in members)
            optional = optional or len(self.maybe) < len(possible)
            if len(self.maybe) == 1 and not optional and not open:
                self.sure, self.maybe = self.sure + self.maybe, ()
        self.doubt = doubt
        """Why the set is not simply known. It stays when edges settle the question."""
        self.open = open
        """Something that is not listed may be meant."""
        self.optional = optional
        self.unlikely: Collection[object] = ()
        """Those of `maybe` that do not merit a warning."""

    @classmethod
    def unknown(cls, doubt: Doubt) -> Candidates[T_co]:
        return cls(doubt=doubt, open=True)

    def __iter__(self) -> Iterator[T_co]:
        """Everything that may be meant."""
        return iter(self.sure + self.maybe)

    def __bool__(self) -> bool:
        """Something may be meant."""
        return bool(self.sure or self.maybe or self.open)

    @property
    def is_exact(self) -> bool:
        return not self.maybe and not self.open

    def undecided(self) -> Undecided:
        return Undecided(self.doubt or (_AMBIGUOUS if self else _UNSET))

    def exactly(self) -> tuple[T_co, ...]:
        if not self.is_exact:
            raise self.undecided()
        return self.sure

    def at_most(self) -> tuple[T_co, ...]:
        """A superset of what is meant."""
        if self.open:
            raise self.undecided()
        return self.sure + self.maybe

    def one(self) -> T_co:
        if len(self.sure) != 1 or self.maybe or self.open:
            raise self.undecided()
        return self.sure[0]

    def one_or_none(self) -> T_co | None:
        return self.one() if self else None

    def agree(self, question: Callable[[T_co], U]) -> U:
        """The answer that every candidate gives."""
        answers = [question(item) for item in self.at_most()]
        if not answers or any(answer != answers[0] for answer in answers):
            raise self.undecided()
        return answers[0]

    def includes(self, item: object) -> bool:
        if item in self.sure:
            return True
        if self.open or item in self.maybe:
            raise self.undecided()
        return False

    def excludes(self, other: Candidates[object]) -> bool:
        """The two cannot mean the same thing. Undecided where they merely may."""
        mine, theirs = set[object](self.at_most()), set(other.at_most())
        if not mine or not theirs:
            raise Undecided(_UNSET)
        if mine.isdisjoint(theirs):
            return True
        if self.is_exact and other.is_exact:
            return False
        raise (other if self.is_exact else self).undecided()

    def where(self, test: Callable[[T_co], U | None]) -> Match[T_co, U] | None:
        """The candidates that pass. Where some are sure to be meant, only those."""
        sure, sure_doubt = sift(self.sure, test)
        maybe, maybe_doubt = sift(self.maybe, test) if self.maybe else ([], None)
        all_maybe = len(maybe) == len(self.maybe) and not self.open
        complete = all_maybe and len(sure) == len(self.sure)
        if maybe and all_maybe and not self.optional:
            return Match(sure + maybe, certain=True, complete=complete)
        if sure:
            return Match(sure, certain=True, complete=complete)
        if likely := [found for found in maybe if found[0] not in self.unlikely]:
            return Match(likely, certain=False, complete=complete)
        if doubt := sure_doubt or maybe_doubt:
            raise Undecided(doubt)
        if maybe or self.open:
            raise self.undecided()
        return None

    def certainly(self, test: Callable[[T_co], U | None]) -> Match[T_co, U] | None:
        """As `where`, but undecided unless a candidate that passes is really meant."""
        match = self.where(test)
        if match and not match.certain:
            raise self.undecided()
        return match

    def any(self, test: Callable[[T_co], object]) -> bool:
        return self.certainly(test) is not None

    def map(self, convert: Callable[[T_co], U]) -> Candidates[U]:
        maybe = [convert(item) for item in self.maybe]
        return Candidates(map(convert, self.sure), maybe, self.doubt, open=self.open, optional=self.optional)

    def then(self, follow: Callable[[T_co], Candidates[U]]) -> Candidates[U]:
        """What the candidates refer to in turn."""
        if len(self.sure) == 1 and self.is_exact:
            return follow(self.sure[0])
        possible = [follow(item) for item in self.maybe]
        rest = Candidates(
            maybe=[item for found in possible for item in found],
            doubt=self.doubt,
            open=self.open or any(found.open for found in possible),
            optional=self.optional or not all(found.sure or (found.maybe and not found.optional) for found in possible),
        )
        return Candidates.union([*map(follow, self.sure), rest])

    @staticmethod
    def union(sets: Iterable[Candidates[U]]) -> Candidates[U]:
        parts = [part for part in sets if part]
        if len(parts) == 1:
            return parts[0]
        return Candidates(
            [item for part in parts for item in part.sure],
            [item for part in parts for item in part.maybe],
            next((part.doubt for part in parts if part.doubt and not part.is_exact), None),
            open=any(part.open for part in parts),
            optional=all(part.optional for part in parts if part.maybe),
        )

    def doubting(self, doubt: Doubt) -> Candidates[T_co]:
        """The same set, which may have members that are not listed."""
        return Candidates(self.sure, self.maybe, doubt, open=True, optional=self.optional)

    def preferring(self, likely: Callable[[T_co], bool]) -> Candidates[T_co]:
        """The same set, in which only the `likely` candidates merit a warning, if there are any."""
        narrowed = self.map(lambda item: item)
        unlikely = {item for item in self.maybe if not likely(item)}
        if len(unlikely) < len(self.maybe):
            narrowed.unlikely = unlikely
        return narrowed
