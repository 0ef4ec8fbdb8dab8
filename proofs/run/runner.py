"""The run itself: readers feed provers, and the results are put back in input order."""

import math
import pickle
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TypeVar

import proofs
from proofs.decision import Decision
from proofs.pool.executor import Pool
from proofs.pool.worker import Limits, WorkerLost
from proofs.result import Report, Result
from proofs.run import advising, tasks
from proofs.run.combine import Decided, combine
from proofs.run.exploring import Subject, with_exploration
from proofs.run.gate import Gate
from proofs.run.inputs import Loader, PackedClaim, PackedPair
from proofs.run.notices import with_notice
from proofs.run.options import Options
from proofs.run.saving import file_stem, make_folder
from proofs.run.shards import explores, in_shard
from proofs.settings import Settings
from rewrites.claim import BadInput, Claim, Explorable, Unchecked, Verdict
from semantics.ir import Location

T = TypeVar("T")

_GRACE_SECONDS = 0.5  # for a prover that has run out of time to say so itself
_FILES_PER_READER = 200  # parsing this many costs about what starting another reader does
_TICK_SECONDS = 0.1
_TIMEOUTS_PER_STEP = 12  # of exploring, which may isolate a hang or confirm a finding

_installed_versions: dict[str, str] = {}  # of the solvers and MLIR, once a prover has told them


@dataclass
class _Work:
    """A claim whose pairs are with the provers. A large family's pairs arrive in parts."""

    claim: Claim
    settings: Settings
    pairs: list[PackedPair] = field(default_factory=list)
    decided: dict[int, Decided] = field(default_factory=dict)
    first_refuted: float = math.inf
    result: Result | None = None

    def take_advice(self, advice: advising.Advice) -> None:
        assert self.result is not None
        self.result = advising.with_advice(self.result, advice)

    def end_advice(self, done: Future[None]) -> None:
        assert self.result is not None
        if isinstance(lost := done.exception(), WorkerLost):
            self.result = advising.with_note(self.result, f"the search for advice stopped: {lost}")


@dataclass
class _Input:
    loader: Loader
    found: list[_Work | BadInput] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    is_empty: bool = True

    def work_continued_by(self, claim: Claim) -> _Work | None:
        match self.found[-1:]:
            case [_Work(claim=last) as work] if last.continues:
                return work if (last.location, last.name) == (claim.location, claim.name) else None
        return None


def _note_versions(versions: dict[str, str], done: Future[dict[str, str]]) -> None:
    with suppress(WorkerLost):
        versions.update(done.result())


def _reader_pool(loaders: Sequence[Loader], options: Options, warm: bool) -> Pool:
    if any(loader.runs_passes for loader in loaders):
        # Finding the chunks on which a pass hangs takes many launches, each with its own timeout.
        size, timeouts = len(loaders), 60
    else:
        size, timeouts = len(loaders) // _FILES_PER_READER + 1, 6
    # --timeout and --memory are about proofs: lowering them must not make files unreadable.
    seconds = timeouts * max(options.timeout, Options.timeout)
    limits = Limits(seconds, max(options.memory, Options.memory))
    # A reader remembers what an mlir-opt can do, and that may be rebuilt before the next run.
    warm = warm and not (options.against or any(loader.mlir_opt for loader in loaders))
    return Pool(min(size, options.workers), limits, warm=warm)


class Runner:
    """Pool threads only post events. All state belongs to the thread that calls `finish`."""

    def __init__(self, loaders: Sequence[Loader], options: Options, *, warm: bool = False) -> None:
        """With `warm`, the readers and provers are kept for later runs of this process."""
        self._warm = warm and not options.define  # a plugin can be edited, but not unloaded
        self._inputs = [_Input(replace(each, definitions=options.definitions)) for each in loaders]
        self._options = options
        self._gate = Gate(options)
        if options.dump_smt:
            make_folder(Path(options.dump_smt))
        self._events: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._versions = {"mlir-refine": proofs.__version__}
        self._proofs: dict[bytes, Future[tuple[Decision, float]]] = {}
        self._awaited = 0
        self._left_to_other_shards = 0
        self._interrupted = False
        self.pairs_found = 0
        self.pairs_decided = 0
        self.inputs_left = len(loaders)
        self.exploring: list[Subject] = []

        self._programs = {loader.mlir_opt for loader in loaders if loader.mlir_opt}
        self._readers = _reader_pool(loaders, options, self._warm)
        limits = Limits(options.timeout + _GRACE_SECONDS, options.memory)
        preload = (*tasks.PRELOAD, *(tasks.FOR_DEFINITIONS if options.define else ()))
        self._provers = Pool(options.workers, limits, preload, warm=self._warm)
        seconds = _TIMEOUTS_PER_STEP * max(options.timeout, Options.timeout)
        limits = Limits(seconds, max(options.memory, Options.memory))
        self._explorers = Pool(options.workers, limits, tasks.PRELOAD)
        self._advisers = advising.adviser_pool(options)

    def finish(self, tick: Callable[[], None] = lambda: None) -> Report:
        """Check everything, calling `tick` often. Only warm workers outlive the call."""
        started = time.monotonic()
        try:
            self._start()
            self._wait(tick)
            if not self._interrupted:
                self._start_advising()
                self._wait(tick)
            if self._options.explore and not self._interrupted:
                self._provers.shutdown()
                self._start_exploring()
                self._wait(tick)
            for _ in range(self._events.qsize()):  # what was finished when the interrupt came
                self._events.get()()
        finally:
            self._readers.shutdown(cancel_futures=True)
            self._provers.shutdown(cancel_futures=True)
            self._explorers.shutdown(cancel_futures=True)
            self._advisers.shutdown(cancel_futures=True)
        return self._report(time.monotonic() - started)

    def interrupt(self) -> None:
        """Make `finish` return what it has. Safe in a signal handler."""
        self._interrupted = True

    @property
    def claims(self) -> list[tuple[PackedClaim, Settings]]:
        return [
            (PackedClaim(work.claim, tuple(work.pairs)), work.settings) for work in self._all_work()
        ]

    def _start(self) -> None:
        for one in self._inputs:
            loading = self._readers.stream(one.loader, partial(self._post, self._on_read, one))
            self._when_done(loading, partial(self._on_read_out, one))
        if not (self._warm and _installed_versions):
            # This also has a prover load its solvers while the first reader loads MLIR.
            asking = self._provers.submit(tasks.installed_versions)
            self._when_done(asking, partial(_note_versions, _installed_versions))
        for program in self._programs:
            self._when_done(
                self._provers.submit(tasks.mlir_opt_version, program),
                partial(_note_versions, self._versions),
            )

    def _wait(self, tick: Callable[[], None]) -> None:
        while self._awaited and not self._interrupted:
            with suppress(Empty):
                self._events.get(timeout=_TICK_SECONDS)()
            if not self.inputs_left:
                self._readers.shutdown()
            tick()

    def _start_advising(self) -> None:
        for work in self._all_work():
            if work.result is not None and not work.claim.is_old:
                work.result, search = advising.begin(
                    work.claim, work.result, work.settings, self._options
                )
                if search:
                    searching = self._advisers.stream(search, partial(self._post, work.take_advice))
                    self._when_done(searching, work.end_advice)

    def _start_exploring(self) -> None:
        self.exploring = [subject for one in self._inputs for subject in one.subjects]
        for subject in self.exploring:
            receive = partial(self._post, subject.receive)
            self._when_done(
                self._explorers.stream(subject.task(self._options), receive), subject.end
            )

    def _post(self, handler: Callable[..., None], *arguments: object) -> None:
        self._events.put(partial(handler, *arguments))

    def _when_done(self, future: Future[T], handler: Callable[[Future[T]], None]) -> None:
        def handle(done: Future[T]) -> None:
            self._awaited -= 1
            handler(done)

        self._awaited += 1
        future.add_done_callback(partial(self._post, handle))

    def _on_read(self, one: _Input, item: PackedClaim | BadInput | Unchecked | Explorable) -> None:
        if isinstance(item, Explorable):
            one.subjects += [Subject(item)] * explores(item.claim, self._options.shard)
            return
        if isinstance(item, Unchecked):
            one.unchecked.append(item)
            return
        one.is_empty = False
        if isinstance(item, BadInput):
            one.found.append(item)
        elif not in_shard(item.claim, self._options.shard):
            self._left_to_other_shards += not (item.claim.continues or item.claim.is_old)
        else:
            if not (work := one.work_continued_by(item.claim)):
                one.found.append(work := _Work(item.claim, self._options.settings_for(item.claim)))
            work.claim = item.claim
            for pair in item.pairs:
                self._submit(work, pair)
            self._conclude_if_decided(work)

    def _on_read_out(self, one: _Input, done: Future[None]) -> None:
        self.inputs_left -= 1
        try:
            done.result()
        except WorkerLost as lost:
            hint = "; MLIR's parser does that on very deep nesting" * ("Segmentation" in str(lost))
            message = f"cannot read all of it: {lost}{hint}"
            self._on_read(one, BadInput(Location(one.loader.file, 1), message))

    def _submit(self, work: _Work, pair: PackedPair) -> None:
        self.pairs_found += 1
        settings = work.settings
        if self._options.dump_smt:
            stem = file_stem(work.claim, pair.label)
            settings = replace(settings, dump_smt=Path(self._options.dump_smt, stem))
        # Several RUN lines often make the same of one function.
        key = sha256(pickle.dumps((pair.pickled, settings))).digest()
        proving = self._proofs.get(key) or self._provers.submit(tasks.prove, pair.pickled, settings)
        if work.claim.pass_flags and not pair.label:
            self._proofs[key] = proving
        self._when_done(proving, partial(self._on_decided, work, len(work.pairs)))
        work.pairs.append(replace(pair, pickled=b""))

    def _on_decided(self, work: _Work, position: int, done: Future[tuple[Decision, float]]) -> None:
        try:
            decision, seconds = done.result()
        except WorkerLost as lost:
            decision, seconds = Decision(Verdict.UNKNOWN, str(lost), lost.cause), lost.seconds
        self.pairs_decided += 1
        if decision.counterexample and position > work.first_refuted:
            decision = replace(decision, counterexample=None)  # only the first is shown
        elif decision.counterexample:
            work.first_refuted = position
        work.decided[position] = Decided(work.pairs[position], decision, seconds)
        self._conclude_if_decided(work)

    def _conclude_if_decided(self, work: _Work) -> None:
        if work.claim.continues or len(work.decided) < len(work.pairs):
            return
        decided = [work.decided.pop(position) for position in sorted(work.decided)]
        work.result = combine(work.claim, decided, work.settings)

    def _all_work(self) -> list[_Work]:
        return [item for one in self._inputs for item in one.found if isinstance(item, _Work)]

    def _report(self, seconds: float) -> Report:
        found = (item for one in self._inputs for item in one.found)
        done = [(w.result, w.claim.is_old) for w in self._all_work() if w.result is not None]
        report = Report(
            results=tuple(result for result, is_old in done if not is_old),
            bad_inputs=tuple(item for item in found if isinstance(item, BadInput)),
            unchecked=tuple(item for one in self._inputs for item in one.unchecked),
            versions=dict(sorted((self._versions | _installed_versions).items())),
            seconds=seconds,
            interrupted=self._interrupted,
            left_to_other_shards=self._left_to_other_shards,
            shard=self._options.shard,
        )
        if self._options.explore:
            report = with_exploration(report, self.exploring)
        old = [result for result, is_old in done if is_old]
        empty = [one.loader for one in self._inputs if one.is_empty]
        return with_notice(self._gate.judge(report, old), empty)
