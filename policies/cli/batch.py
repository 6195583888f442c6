"""Checks many files, spread over the cores, each in view of those that it needs."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..audit import Result, Subject, audit
from ..config import Catalog, Config
from ..inputs import InputError, parse_json, read_file, read_stream
from ..model import read_types
from ..report import Failure, with_diagram
from ..sources.estate import Links
from ..sources.gather import Sources
from ..sources.places import Places
from ..sources.shelf import Shelf
from ..sources.state import StackFile, read_stack
from .rules_file import own_rules, stock_policy_names

T = TypeVar("T")

STDIN = "-"
_FEWEST_BYTES_FOR_WORKERS = 3 << 20


@cache
def load_catalog(rules_file: str | None) -> Catalog:
    try:
        return Catalog(own_rules(rules_file))
    except ValueError as error:
        raise InputError(f"{rules_file}: it cannot be loaded: {error}") from None


@cache
def _load_config(data: bytes, rules_file: str | None) -> Config:
    document = parse_json(data) if data.strip() else {}
    return Config.from_document(load_catalog(rules_file), document, stock_policy_names(rules_file))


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
    def predicts_the_pack(self) -> bool:
        """Given the pack's configuration, a file sees only what the pack would see."""
        return bool(self.places.config_folders)

    @property
    def config(self) -> Config:
        return _load_config(self.config_data, self.rules_file)


class Source(NamedTuple):
    file: str
    data: bytes | None = None
    """Held only for what cannot be read twice, such as a pipe."""

    def load(self, job: Job) -> StackFile:
        data = read_file(Path(self.file)) if self.data is None else self.data
        return read_stack(data, self.file, None if job.rules_file else read_types())


class _Judge:
    """Judges one file after another. Each worker process has one, so that a shared network is parsed once there."""

    def __init__(self, job: Job, sources: Mapping[str, Source], links: Mapping[str, Links]) -> None:
        self._job, self._files = job, sources
        shelf = Shelf(links, lambda file: sources[file].load(job).resources)
        self._sources = Sources(lambda: job.places, shelf, joins_given=bool(links) and not job.predicts_the_pack)

    def survey(self, file: str) -> tuple[Links, Result | None] | Failure:
        """A file that names nothing outside itself is judged at once, since most such files need no other."""
        with _as_failure(file) as failure:
            stack = self._files[file].load(self._job)
            links = Links.of(stack.resources)
            is_listed = self._job.config.external.stacks_for(links.stack, "")
            return links, None if links.lacks or is_listed or stack.before else self._result(file, stack)
        return failure[0]

    def judge(self, file: str) -> Result | Failure:
        with _as_failure(file) as failure:
            return self._result(file, self._files[file].load(self._job))
        return failure[0]

    def _result(self, file: str, stack: StackFile) -> Result:
        job, old = self._job, stack.before
        if old is None and job.predicts_the_pack:
            # To the pack, an export is a preview that changes nothing.
            old = [it for it in stack.resources if it.exists or not it.type.startswith("aws:")]
        organization = os.environ.get("PULUMI_ORGANIZATION", "")
        subject = Subject(stack.resources, file, organization, lambda: old, is_preview=stack.before is not None)
        result = audit(subject, job.config, self._sources, with_diagram if job.draws else lambda model, it: it)
        return result._replace(file=file, not_applicable={})


@contextmanager
def _as_failure(file: str) -> Iterator[list[Failure]]:
    failure: list[Failure] = []
    try:
        yield failure
    except InputError as error:
        failure.append(Failure(file, str(error)))
    except MemoryError:
        failure.append(Failure(file, "it does not fit in memory"))


_workers_judge: list[_Judge] = []


def _start_worker(job: Job, sources: Mapping[str, Source], links: Mapping[str, Links]) -> None:
    _workers_judge[:] = [_Judge(job, sources, links)]


def _work(step: Callable[[_Judge, str], T], file: str) -> T:
    """A model is all cycles and is freed at once, so one collection at the end beats many on the way."""
    gc.disable()
    try:
        return step(_workers_judge[0], file)
    finally:
        gc.collect(0)
        gc.enable()


class Batch:
    def __init__(self, job: Job, files: Sequence[str]) -> None:
        self.job = job
        self.files = list({file if file == STDIN else os.path.realpath(file): file for file in files}.values())
        self._sources: dict[str, Source] = {}
        self._outcomes: dict[str, Result | Failure] = {}

    def run(self, progress: Callable[[int], None]) -> tuple[list[Result], list[Failure]]:
        self._open()
        links = self._survey() if len(self._sources) > 1 else {}
        estate = Shelf(links, lambda file: []).estate
        needed = {file: estate.needed_by(it) for file, it in links.items()}
        todo = [file for file in self._sources if file not in self._outcomes or needed.get(file)]
        for done in range(1, len(self.files) - len(todo) + 1):
            progress(done)
        for done, (file, outcome) in enumerate(self._each(_Judge.judge, todo, links), len(self.files) - len(todo) + 1):
            self._outcomes[file] = outcome
            progress(done)
        related = {file: set(others) for file, others in needed.items()}
        for file, others in needed.items():
            for other in others:
                related[other].add(file)
        results, failures = [], []
        for file in self.files:
            if isinstance(outcome := self._outcomes[file], Failure):
                failures.append(outcome)
            else:
                stacks = sorted({links[other].stack for other in related.get(file, ())})
                unseen = sorted({links[other].stack for other in needed.get(file, ())} - set(outcome.seen))
                results.append(outcome._replace(related=tuple(stacks), unseen=tuple(unseen)))
        return results, failures

    def _open(self) -> None:
        for file in self.files:
            try:
                if file == STDIN:
                    self._sources[file] = Source(file, read_stream(sys.stdin.buffer))
                else:
                    self._sources[file] = Source(file, None if os.path.isfile(file) else read_file(Path(file)))
            except InputError as error:
                self._outcomes[file] = Failure(file, str(error))

    def _survey(self) -> dict[str, Links]:
        links = {}
        for file, outcome in self._each(_Judge.survey, list(self._sources), {}):
            if isinstance(outcome, Failure):
                self._outcomes[file] = outcome
                continue
            links[file], result = outcome
            if result:
                self._outcomes[file] = result
        return links

    def _each(
        self, step: Callable[[_Judge, str], T], files: list[str], links: Mapping[str, Links]
    ) -> Iterator[tuple[str, T]]:
        """Runs a step on each file, over all the cores where there is enough to do."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        size = sum(os.path.getsize(file) for file in files if self._sources[file].data is None)
        work, state = partial(_work, step), (self.job, self._sources, links)
        if min(cores, len(files)) < 2 or size < _FEWEST_BYTES_FOR_WORKERS:
            _start_worker(*state)
            yield from zip(files, map(work, files), strict=True)
            return
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(min(cores, len(files)), initializer=_start_worker, initargs=state) as pool:
            yield from zip(files, pool.map(work, files), strict=True)
