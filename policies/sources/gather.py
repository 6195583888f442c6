"""Collects what surrounds a stack: the stacks that it refers to or lists, export files, and look-ups in AWS."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import NamedTuple

from ..config import External
from ..graph import Resource
from ..inputs import InputError
from ..model import Stack
from .estate import Links
from .exports import ExportFiles, LiveStacks, Outcome
from .observed import declared_reservations
from .places import Places
from .references import project_and_stack, recorded_names, wanted_stacks
from .shelf import Shelf

_LONGEST_WAIT_FOR_REFERENCE = 15.0
"""Nobody asked for these exports, so a slow backend must not hold a preview up for long."""


class Problem(NamedTuple):
    """A source that was configured and cannot be used."""

    cause: str
    fix: str
    blocks: bool = True


class Request(NamedTuple):
    """The stack whose surroundings are wanted."""

    resources: list[Resource]
    organization: str
    state: Callable[[], list[Resource]]
    """Its resources as they are deployed, as far as they can be read."""
    wants_dependents: bool

    @property
    def stack(self) -> str:
        return self.resources[0].stack_name


class Surroundings:
    def __init__(self, own: str) -> None:
        self._own = own
        self.stacks: dict[str, list[Resource]] = {}
        """By `project/stack`."""
        self.listed: dict[str, None] = {}
        """Those that the configuration names. A change must not break them."""
        self.observed: list[Resource] = []
        self.problems: list[Problem] = []
        self.unread_references: dict[str, InputError] = {}

    @property
    def resources(self) -> list[Resource]:
        return [*(resource for stack in self.stacks.values() for resource in stack), *self.observed]

    def holds(self, stack: str) -> bool:
        return stack == self._own or stack in self.stacks

    def add(self, resources: list[Resource], *, is_listed: bool) -> bool:
        """False if the stack was in view already. The stack being checked wins over an export of itself."""
        name = resources[0].stack_name if resources else self._own
        if name == self._own:
            return False
        if is_listed:
            self.listed[name] = None
        is_new = name not in self.stacks
        self.stacks.setdefault(name, resources)
        return is_new


class Sources:
    """One of these serves a whole preview, update or command, and reads each source once."""

    def __init__(self, locate: Callable[[], Places], given: Shelf | None = None, *, joins_given: bool = False) -> None:
        """`locate` is called only if a source needs it.

        `given` holds the files on the command line, each of which stands in for an export of its stack. With
        `joins_given`, a stack also sees those that it shares ids with, whether or not the pack would read them.
        """
        self._locate, self._given, self._joins_given = cache(locate), given, joins_given
        self._files = cache(lambda *names: ExportFiles(names, self._locate()))
        self._looked_up: dict[frozenset[object], tuple[list[Resource], list[str]]] = {}

    @cached_property
    def _live(self) -> LiveStacks:
        return LiveStacks(self._locate)

    def prefetch(self, state: list[Resource], organization: str, external: External) -> None:
        """Starts the exports that a stack in this state is likely to need, while its program still runs."""
        if not state:
            return
        stack = state[0].stack_name
        self._start(external.stacks_for(stack, organization), stack, external.timeout)
        if external.follow_references:
            self._start(wanted_stacks(state, lambda: state), stack, _reference_timeout(external))

    def around(self, request: Request, external: External) -> Surroundings:
        found = Surroundings(request.stack)
        found.problems += (Problem(it, "correct the setting") for it in external.problems)
        listed = external.stacks_for(request.stack, request.organization)
        self._start(listed, request.stack, external.timeout)
        # `pulumi policy analyze` names no organization. Its file may be of another backend, so nothing is followed.
        follows = external.follow_references and bool(request.organization or self._given)
        if follows:
            self._follow(wanted_stacks(request.resources, request.state), request.stack, found, external)
        self._add_listed(listed, request, found)
        for name in list(found.listed) if follows else ():
            self._follow(wanted_stacks(found.stacks[name], lambda: found.stacks[name]), name, found, external)  # noqa: B023
        if self._given and self._joins_given:
            self._add_related(self._given, request, found)
        if external.exports:
            files = self._files(*external.exports)
            self._add_related(files.shelf, request, found, files.shelf.unlinked)
            fix = "write it with `pulumi stack export --file`"
            found.problems += (
                Problem(f"{label} is configured, but {it}.", fix) for label, it in files.failures.items()
            )
        found.observed += declared_reservations(external.reservations)
        if external.aws_lookup:
            self._look_up(request, found, external.timeout)
        return found

    def _given_file(self, name: str, referrer: str) -> str | None:
        return self._given.label_of(project_and_stack(name, referrer)) if self._given else None

    def _start(self, names: Iterable[str], referrer: str, timeout: float) -> None:
        for name in names:
            if project_and_stack(name, referrer) != referrer and not self._given_file(name, referrer):
                self._live.start(name, timeout)

    def _result(self, name: str, referrer: str) -> Outcome:
        if project_and_stack(name, referrer) == referrer:
            return []
        if self._given and (label := self._given_file(name, referrer)):
            return self._given.load(label)
        return self._live.result(name)

    def _add_listed(self, listed: dict[str, bool], request: Request, found: Surroundings) -> None:
        for name, is_per_environment in listed.items():
            outcome = self._result(name, request.stack)
            if not isinstance(outcome, InputError):
                found.add(outcome, is_listed=True)
            elif is_per_environment and ("no stack named" in str(outcome) or "not found" in str(outcome)):
                # The first stack of a new environment is deployed before the others exist.
                fix = "create it, or list the stacks of this environment by name"
                found.problems.append(Problem(f"Stack {name} is listed for this one, and does not exist.", fix, False))
            else:
                fix = "check its name, and your pulumi login"
                found.problems.append(Problem(f"Stack {name} is configured, but {outcome}.", fix))

    def _follow(self, wanted: dict[str, set[str]], referrer: str, found: Surroundings, external: External) -> None:
        """Adds these stacks, and those that they refer to in turn. Each round of exports runs side by side."""
        todo = [(name, referrer, keys) for name, keys in wanted.items()]
        while todo := [it for it in todo if not found.holds(project_and_stack(it[0], it[1]))]:
            for name, referrer, _ in todo:
                self._start([name], referrer, _reference_timeout(external))
            current, todo = todo, []
            for name, referrer, keys in current:
                outcome = self._result(name, referrer)
                if isinstance(outcome, InputError):
                    found.unread_references[name] = outcome
                elif found.add(outcome, is_listed=False):
                    stack = outcome[0].stack_name
                    todo += ((_beside(it, name), stack, ids) for it, ids in _onward(outcome, keys).items())

    def _add_related(self, shelf: Shelf, request: Request, found: Surroundings, also: Iterable[str] = ()) -> None:
        links = Links.of(request.resources)
        labels = [*shelf.estate.needed_by(links), *also]
        if request.wants_dependents:
            labels += shelf.estate.relying_on(Links.of(request.state()))
        for label in labels:
            found.add(shelf.load(label), is_listed=True)

    def _look_up(self, request: Request, found: Surroundings, timeout: float) -> None:
        from .aws import look_up  # boto3 is slow to import

        model = Stack([*request.resources, *found.resources], request.resources[0].origin)
        # An update asks again before each node group, mostly for the same ids.
        wanted = frozenset((request.stack, it.kind, it.key) for it in model.missing())
        if wanted not in self._looked_up:
            self._looked_up = {wanted: look_up(model, timeout, self._locate)}
        seen, failures = self._looked_up[wanted]
        found.observed += seen
        fix = "check the provider's credentials and permissions"
        found.problems += (Problem(f"awsLookup is on, but {failure}.", fix) for failure in failures)


def _reference_timeout(external: External) -> float:
    return min(external.timeout, _LONGEST_WAIT_FOR_REFERENCE)


def _onward(resources: list[Resource], keys: set[str]) -> dict[str, set[str]]:
    """The stacks that a followed one needs in turn. If it only passes the ids on, any reference may hold them."""
    if not (names := recorded_names(resources)):
        return {}
    wanted = wanted_stacks(resources, lambda: resources)
    return dict.fromkeys(names.values(), keys) | wanted if keys.isdisjoint(Links.of(resources).has) else wanted


def _beside(name: str, referrer: str) -> str:
    """A short name in another project's stack means a stack of that project, which the CLI would not assume here."""
    parts, theirs = name.split("/"), referrer.split("/")
    if len(parts) > 2 or len(theirs) < 3:
        return name
    return "/".join([parts[0] if len(parts) == 2 else theirs[0], theirs[1], parts[-1]])
