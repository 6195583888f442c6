"""The resources that a reference may point at, and the questions that can be asked of them all at once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Generic, TypeVar

from .logic import sift
from .values import Doubt, Undecided
from .wording import listed

T_co = TypeVar("T_co", covariant=True)
U = TypeVar("U")

_AMBIGUOUS = Doubt("the program gives conflicting values for one setting", "keep one of them")
_UNSET = Doubt("a required reference is not set", "set it")


class Match(Generic[T_co, U]):
    """The candidates that passed a test, in `items`, and what the test returned for each, in `answers`.

    It prints as their names: `subnets "a" and "b"`.
    """

    __slots__ = ("_share", "answers", "certain", "complete", "items")

    def __init__(self, found: list[tuple[T_co, U]], *, certain: bool, complete: bool, share: str = "") -> None:
        self._share = share if len(found) > 1 else ""
        self.items = [item for item, _ in found]
        self.answers = [answer for _, answer in found]
        self.certain = certain
        """The reference points at one of these at least, whatever its value turns out to be."""
        self.complete = complete
        """Every candidate passed."""

    def __str__(self) -> str:
        return f"{self._share} of {listed(self.items)}" if self._share else listed(self.items)

    @property
    def uses(self) -> str:
        """`uses subnet "a"`, or `may use subnet "a"` where that is not certain."""
        return f"{'uses' if self.certain else 'may use'} {self}"


class Candidates(Generic[T_co]):
    """What a reference points at, as far as that is known.

    A deployed `subnetIds` names its subnets exactly. At a first preview the ids are unknown, and Pulumi says only
    which resources the value was computed from, so the subnets are some of those.

    | Built with | The reference points at |
    |---|---|
    | `Candidates([a, b])` | both `a` and `b` |
    | `Candidates.one_of([a, b], doubt)` | `a`, or `b`, or both |
    | `Candidates.perhaps([a, b], doubt)` | any of them, or neither |
    | `Candidates.unknown(doubt)` | anything |

    A question whose answer depends on which it is raises `Undecided`.
    """

    __slots__ = ("_has_listed_one", "_is_complete", "_may_be_none", "_share", "_unlikely", "_unsure", "doubt", "sure")

    def __init__(self, items: Iterable[T_co] = ()) -> None:
        self.sure: tuple[T_co, ...] = tuple(dict.fromkeys(items))
        """Those that the reference is known to point at."""
        self.doubt: Doubt | None = None
        """Why the value itself is not known. It stays set where the edges leave only one candidate."""
        self._unsure: tuple[T_co, ...] = ()
        self._is_complete, self._may_be_none = True, False
        self._unlikely: Collection[object] = ()
        self._share = ""
        self._has_listed_one = False
        """It points at one of `_unsure` at least, although it may also point at what is not listed."""

    @staticmethod
    def _of(
        sure: Iterable[U], options: Iterable[U], doubt: Doubt | None, complete: bool, may_be_none: bool
    ) -> Candidates[U]:
        found = Candidates(sure)
        found.doubt, found._is_complete, found._may_be_none = doubt, complete, may_be_none
        if options:
            possible, members = dict.fromkeys(options), set(found.sure)
            unsure = tuple(item for item in possible if item not in members)
            # An option that is also sure satisfies "one of these" by itself.
            found._may_be_none = may_be_none or len(unsure) < len(possible)
            if len(unsure) == 1 and complete and not found._may_be_none:
                found.sure += unsure
            else:
                found._unsure = unsure
        return found

    @staticmethod
    def one_of(
        options: Iterable[U], doubt: Doubt | None, *, sure: Iterable[U] = (), complete: bool = True
    ) -> Candidates[U]:
        """At least one of the options. With `complete` false, it may be something that is not listed instead."""
        return Candidates._of(sure, options, doubt, complete, False)

    @staticmethod
    def perhaps(
        options: Iterable[U], doubt: Doubt | None, *, sure: Iterable[U] = (), complete: bool = True
    ) -> Candidates[U]:
        """Any number of the options, even none."""
        return Candidates._of(sure, options, doubt, complete, True)

    @classmethod
    def unknown(cls, doubt: Doubt) -> Candidates[T_co]:
        return Candidates._of((), (), doubt, False, False)

    # What a rule asks.

    def __iter__(self) -> Iterator[T_co]:
        """Every listed candidate, the sure ones first."""
        return iter(self.sure + self._unsure)

    def __bool__(self) -> bool:
        """False only where the reference is known to be unset."""
        return bool(self.sure or self._unsure or not self._is_complete)

    @property
    def is_exact(self) -> bool:
        """`sure` is the whole answer."""
        return self._is_complete and not self._unsure

    def one(self) -> T_co:
        """The one thing that it points at."""
        if len(self.sure) != 1 or self._unsure or not self._is_complete:
            raise self.undecided()
        return self.sure[0]

    def one_or_none(self) -> T_co | None:
        return self.one() if self else None

    def exactly(self) -> tuple[T_co, ...]:
        """Everything that it points at."""
        if not self.is_exact:
            raise self.undecided()
        return self.sure

    def at_most(self) -> tuple[T_co, ...]:
        """Everything that it can point at. Undecided if that could be something out of view."""
        if not self._is_complete:
            raise self.undecided()
        return self.sure + self._unsure

    def where(self, test: Callable[[T_co], U | None]) -> Match[T_co, U] | None:
        """The candidates that pass, or None if none can. Where sure ones pass, mere possibilities are left out."""
        sure, sure_doubt = sift(self.sure, test)
        unsure, unsure_doubt = sift(self._unsure, test) if self._unsure else ([], None)
        all_options_pass = len(unsure) == len(self._unsure) and self._is_complete
        complete = all_options_pass and len(sure) == len(self.sure)
        is_unavoidable = all_options_pass and not self._may_be_none
        if unsure and (is_unavoidable or (self._has_listed_one and len(unsure) == len(self._unsure))):
            return Match(sure + unsure, certain=True, complete=complete, share="" if sure else self._share)
        if sure:
            return Match(sure, certain=True, complete=complete)
        if likely := [found for found in unsure if found[0] not in self._unlikely]:
            return Match(likely, certain=False, complete=complete)
        if doubt := sure_doubt or unsure_doubt:
            raise Undecided(doubt)
        if unsure or not self._is_complete:
            raise self.undecided()
        return None

    def certainly(self, test: Callable[[T_co], U | None]) -> Match[T_co, U] | None:
        """As `where`, but undecided unless the match is certain."""
        match = self.where(test)
        if match and not match.certain:
            raise self.undecided()
        return match

    def any(self, test: Callable[[T_co], object]) -> bool:
        """It points at something that passes."""
        return self.certainly(test) is not None

    def agree(self, question: Callable[[T_co], U]) -> U:
        """The answer that every candidate gives."""
        answers = [question(item) for item in self.at_most()]
        if not answers or any(answer != answers[0] for answer in answers):
            raise self.undecided()
        return answers[0]

    def includes(self, item: object) -> bool:
        if item in self.sure:
            return True
        if not self._is_complete or item in self._unsure:
            raise self.undecided()
        return False

    def excludes(self, other: Candidates[object]) -> bool:
        """The two have nothing in common. Undecided where that depends on an unknown value."""
        mine, theirs = set[object](self.at_most()), set(other.at_most())
        if not mine or not theirs:
            raise Undecided(_UNSET)
        if mine.isdisjoint(theirs):
            return True
        if self.is_exact and other.is_exact:
            return False
        raise (other if self.is_exact else self).undecided()

    def map(self, convert: Callable[[T_co], U]) -> Candidates[U]:
        unsure = {item: convert(item) for item in self._unsure}
        mapped = Candidates._of(
            map(convert, self.sure), unsure.values(), self.doubt, self._is_complete, self._may_be_none
        )
        mapped._share = self._share
        mapped._has_listed_one = self._has_listed_one and set(unsure.values()) == set(mapped._unsure)
        if self._unlikely:
            likely = {converted for item, converted in unsure.items() if item not in self._unlikely}
            mapped._unlikely = set(unsure.values()) - likely
        return mapped

    def then(self, follow: Callable[[T_co], Candidates[U]]) -> Candidates[U]:
        """What the candidates point at in turn: `pool.subnets.then(lambda subnet: subnet.vpc)`."""
        if len(self.sure) == 1 and self.is_exact:
            return follow(self.sure[0])
        options = [follow(item) for item in self._unsure]
        rest = Candidates._of(
            (),
            [item for found in options for item in found],
            self.doubt,
            self._is_complete and all(found._is_complete for found in options),
            self._may_be_none or not all(found.sure or (found._unsure and not found._may_be_none) for found in options),
        )
        return Candidates.union([*map(follow, self.sure), rest])

    def undecided(self) -> Undecided:
        return Undecided(self.doubt or (_AMBIGUOUS if self else _UNSET))

    # What the model builds references with. A rule has no use for these.

    @property
    def unsure(self) -> tuple[T_co, ...]:
        """The listed candidates that are not in `sure`."""
        return self._unsure

    @property
    def is_complete(self) -> bool:
        """It cannot point at anything that is not listed."""
        return self._is_complete

    @staticmethod
    def union(sets: Iterable[Candidates[U]]) -> Candidates[U]:
        parts = [part for part in sets if part]
        if len(parts) == 1:
            return parts[0]
        return Candidates._of(
            [item for part in parts for item in part.sure],
            [item for part in parts for item in part._unsure],
            next((part.doubt for part in parts if part.doubt and not part.is_exact), None),
            all(part._is_complete for part in parts),
            all(part._may_be_none for part in parts if part._unsure),
        )

    def with_sure(self: Candidates[U], items: Iterable[U]) -> Candidates[U]:
        """The same possibilities, beside other sure members."""
        return self._as_likely(Candidates._of(items, self._unsure, self.doubt, self._is_complete, self._may_be_none))

    def _as_likely(self, other: Candidates[U]) -> Candidates[U]:
        """`other`, in which what is unlikely here is unlikely too, as long as it has a likely possibility."""
        other._share = self._share
        if self._unlikely and not all(item in self._unlikely for item in other._unsure):
            other._unlikely = self._unlikely
        return other

    def doubting(self, doubt: Doubt) -> Candidates[T_co]:
        """The same set, which may also have members that are out of view."""
        return self._as_likely(Candidates._of(self.sure, self._unsure, doubt, False, self._may_be_none))

    def and_perhaps_more(self, doubt: Doubt) -> Candidates[T_co]:
        """As `doubting`, but what is out of view comes beside the listed members, and never in their place."""
        wider = self.doubting(doubt)
        wider._has_listed_one = self._is_complete and not self._may_be_none
        return wider

    def worded_as(self, share: str) -> Candidates[T_co]:
        """The same set, whose matches print as `one of subnets "a" and "b"`, for a `share` of `one`."""
        same = self.with_sure(self.sure)
        same._share = share
        return same

    def narrowed(self, fits: Callable[[T_co], bool]) -> Candidates[T_co]:
        """Without the possibilities that do not fit, unless that would leave none."""
        options = [item for item in self._unsure if fits(item)] or self._unsure
        return self._as_likely(Candidates._of(self.sure, options, self.doubt, self._is_complete, self._may_be_none))

    def preferring(self, is_likely: Callable[[T_co], bool]) -> Candidates[T_co]:
        """The same set, in which an unlikely possibility merits no warning, as long as there is a likely one."""
        same = self.with_sure(self.sure)
        unlikely = {item for item in self._unsure if item in self._unlikely or not is_likely(item)}
        if len(unlikely) < len(self._unsure):
            same._unlikely = unlikely
        return same
