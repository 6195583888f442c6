"""Checks many files: each on its own core, and those that name each other's resources together."""

from __future__ import annotations

import gc
import os
import runpy
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from ..audit import Result, Subject, audit
from ..config import Catalog, Config, External
from ..graph import Kind, Resource, reveal
from ..inputs import InputError, parse_json, read_file, read_stream
from ..model import Stack, read_types
from ..model.core import kinds
from ..report import Failure, with_diagram
from ..rules import Rule
from ..sources.gather import Problem, Sources
from ..sources.places import Places
from ..sources.state import read_state

STDIN = "-"
_FEWEST_BYTES_FOR_WORKERS = 3 << 20
_KINDS = [kind for kind in vars(kinds).values() if isinstance(kind, Kind)]


@cache
def load_catalog(rules_file: str | None) -> Catalog:
    try:
        defined = runpy.run_path(rules_file).values() if rules_file else ()
        return Catalog(dict.fromkeys(value for value in defined if isinstance(value, Rule)))
    except Exception as error:
        raise InputError(f"{rules_file}: it cannot be loaded: {type(error).__name__}: {error}") from None


@cache
def _load_config(data: bytes, rules_file: str | None) -> Config:
    return Config.from_document(load_catalog(rules_file), parse_json(data) if data.strip() else {})


class _WithFiles(Sources):
    def __init__(self, locate: Callable[[], Places], others: list[Resource]) -> None:
        super().__init__(locate)
        self._others = others

    def around(self, own: list[Resource], external: External) -> tuple[list[Resource], list[Problem]]:
        resources, problems = super().around([*own, *self._others], external)
        return [*self._others, *resources], problems


class Job(NamedTuple):
    """What a worker process needs, in a form that can be sent to it."""

    config_data: bytes
    rules_file: str | None
    places: Places
    draws: bool

    @classmethod
    def prepare(cls, config_file: str | None, rules_file: str | None, *, draws: bool) -> Job:
        load_catalog(rules_file)
        try:
            data = read_file(Path(config_file)) if config_file else b""
            _load_config(data, rules_file)
        except InputError as error:
            raise InputError(f"{config_file}: {error}") from None
        return cls(
            data, rules_file, Places(Path.cwd(), (Path(config_file).absolute().parent,) if config_file else ()), draws
        )

    @property
    def config(self) -> Config:
        return _load_config(self.config_data, self.rules_file)

    def judge(self, stacks: dict[str, list[Resource]], only: Sequence[str]) -> dict[str, Result]:
        def finish(model: Stack, result: Result) -> Result:
            return with_diagram(model, result) if self.draws else result

        results = {}
        for file in only:
            sources = _WithFiles(lambda: self.places, [it for other in stacks if other != file for it in stacks[other]])
            results[file] = audit(Subject(stacks[file], file), self.config, sources, finish)
        return {file: result._replace(file=file) for file, result in results.items()}


class Source(NamedTuple):
    file: str
    data: bytes | None = None
    """Held only for what cannot be read twice, such as a pipe."""

    def load(self, job: Job) -> list[Resource]:
        data = read_file(Path(self.file)) if self.data is None else self.data
        return read_state(data, self.file, None if job.rules_file else read_types())


class Survey(NamedTuple):
    stack: str
    has: frozenset[str]
    lacks: frozenset[str]
    alone: Result | None


def _survey(job: Job, is_only_file: bool, source: Source) -> Survey | Failure:
    try:
        resources = source.load(job)
    except InputError as error:
        return Failure(source.file, str(error))
    except MemoryError:
        return Failure(source.file, "it does not fit in memory")
    has = lacks = frozenset[str]()
    if not is_only_file:
        model = Stack(resources, source.file)
        has = frozenset(reveal(key) for kind in _KINDS for key in model.graph.index(kind))
        lacks = frozenset(reveal(missing.key) for missing in model.missing())
    # AWS is asked only for what no file supplies, and that is not known yet.
    must_wait = bool(lacks) and job.config.external.aws_lookup
    alone = None if must_wait else job.judge({source.file: resources}, [source.file])[source.file]
    return Survey(resources[0].stack_name if resources else "", has, lacks, alone)


def _judge_together(job: Job, group: tuple[list[Source], list[str]]) -> dict[str, Result] | Failure:
    sources, only = group
    stacks = {}
    for source in sources:
        try:
            stacks[source.file] = source.load(job)
        except InputError as error:  # it changed since it was surveyed
            return Failure(source.file, str(error))
    return job.judge(stacks, only)


def _collecting(work: Callable[[Any], Any], item: Any) -> Any:
    """A model is all cycles and is freed at once, so one collection at the end beats many on the way."""
    gc.disable()
    try:
        return work(item)
    finally:
        gc.enable()


class Batch:
    def __init__(self, job: Job, files: Sequence[str]) -> None:
        self.job = job
        self.files = list({file if file == STDIN else os.path.realpath(file): file for file in files}.values())

    def run(self, progress: Callable[[int], None]) -> tuple[list[Result], list[Failure]]:
        failures: list[Failure] = []
        sources = {source.file: source for source in self._sources(failures)}
        surveys: dict[str, Survey] = {}
        with ExitStack() as cleanup:
            each = self._mapper(list(sources.values()), cleanup)
            outcomes = each(partial(_collecting, partial(_survey, self.job, len(sources) == 1)), sources.values())
            for file, outcome in zip(sources, outcomes, strict=True):
                if isinstance(outcome, Failure):
                    failures.append(outcome)
                else:
                    surveys[file] = outcome
                progress(len(surveys) + len(failures))
            results = {file: survey.alone for file, survey in surveys.items() if survey.alone}
            groups = [([sources[file] for file in seen], only) for seen, only in _groups(surveys)]
            for judged in each(partial(_collecting, partial(_judge_together, self.job)), groups):
                if isinstance(judged, Failure):
                    failures.append(judged)
                else:
                    results |= judged
        return [results[file] for file in self.files if file in results], failures

    def _sources(self, failures: list[Failure]) -> Iterator[Source]:
        for file in self.files:
            try:
                if file == STDIN:
                    yield Source(file, read_stream(sys.stdin.buffer))
                else:
                    yield Source(file, None if os.path.isfile(file) else read_file(Path(file)))
            except InputError as error:
                failures.append(Failure(file, str(error)))

    @staticmethod
    def _mapper(sources: list[Source], cleanup: ExitStack) -> Callable[..., Iterator[Any]]:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        size = sum(os.path.getsize(source.file) for source in sources if source.data is None)
        if min(cores, len(sources)) < 2 or size < _FEWEST_BYTES_FOR_WORKERS:
            return map
        from concurrent.futures import ProcessPoolExecutor

        return cleanup.enter_context(ProcessPoolExecutor(min(cores, len(sources)))).map


def _groups(surveys: dict[str, Survey]) -> Iterator[tuple[list[str], list[str]]]:
    """Files to load together, and those of them to judge."""
    for linked in _linked(surveys):
        if len(linked) == 1 and surveys[linked[0]].alone:
            continue
        # Two files of one stack must not see each other. The later stands for the stack to the rest.
        latest = {surveys[file].stack: file for file in linked}
        yield list(latest.values()), list(latest.values())
        for file in linked:
            if latest[surveys[file].stack] != file:
                yield list((latest | {surveys[file].stack: file}).values()), [file]


def _linked(surveys: dict[str, Survey]) -> Iterator[list[str]]:
    """The sets of files that are joined, in either direction, by an id that one lacks and another has."""
    wanted = {key for survey in surveys.values() for key in survey.lacks}
    supplied = {key for survey in surveys.values() for key in survey.has if key in wanted}
    keys_of = {file: (survey.has | survey.lacks) & supplied for file, survey in surveys.items()}
    files_of = defaultdict(list)
    for file, keys in keys_of.items():
        for key in keys:
            files_of[key].append(file)
    order = {file: number for number, file in enumerate(surveys)}
    left = dict.fromkeys(surveys)
    while left:
        linked = [left.popitem()[0]]
        for file in linked:
            for other in (other for key in keys_of[file] for other in files_of.pop(key, ())):
                if other in left:
                    del left[other]
                    linked.append(other)
        yield sorted(linked, key=order.__getitem__)
