"""The loop over the variants of one function."""

import pickle
from collections.abc import Iterator
from functools import partial

from proofs.explore.causes import Core, core_of, unexplained, with_fewest_edits
from proofs.explore.confirming import confirmed, crash_of
from proofs.explore.messages import Finding, Message, Progress, Stopped
from proofs.explore.screening import Screen
from proofs.result import Result
from proofs.run.options import DEFAULT_VARIANTS, Options
from rewrites.claim import Pair
from rewrites.definitions.binding import bind
from rewrites.definitions.library import BadDefinition
from rewrites.definitions.meanings import registry_of
from rewrites.explore.batches import enum_cases, unknown_ops
from rewrites.explore.edits import Vocabulary
from rewrites.explore.original import Original
from rewrites.explore.schedule import Schedule, Variant
from rewrites.explore.trials import Trial, Trials
from rewrites.text import InputError
from semantics.errors import Unsupported
from semantics.execution.support import check_support

_BATCH = 500
_MOST_ATTEMPTS = 4  # for each variant asked for; the rest are invalid or repeats
_MOST_UNCONFIRMED = 4
_PROGRESS_STEP = 25


def explore(pickled_original: bytes, options: Options) -> Iterator[Message]:
    try:
        yield from _Search(pickle.loads(pickled_original), options).run()
    except (InputError, BadDefinition) as error:
        yield Stopped(error.message)


def _batch_size(missing: int, valid: int, attempts: int) -> int:
    """A launch costs as much as a hundred variants, so it is better to try a few too many."""
    attempts_per_variant = attempts / valid if valid else 1.5
    return min(round(1.25 * attempts_per_variant * missing) + 10, _BATCH)


class _Search:
    def __init__(self, original: Original, options: Options) -> None:
        self._original = original
        self._options = options
        self._trials = Trials(original, options.against)
        self._screen = Screen(self._trials, options)
        self._definitions = options.settings_for(original.claim).definitions
        ops = registry_of(self._definitions).ops
        tool = original.tool
        vocabulary = Vocabulary(ops, partial(enum_cases, tool), partial(unknown_ops, tool))
        seed = f"{options.seed or 0} {original.claim.source_hash}"
        self._schedule = Schedule(original.draft, vocabulary, seed)
        self._seen: set[int] = set()  # what mlir-opt read, which two edits may have in common
        self._cores: list[Core] = []
        self._crashes: set[str] = set()
        self._unconfirmed = 0
        self._may_fail_itself = False  # the test was too hard for a quick look

    def run(self) -> Iterator[Message]:
        yield from self._check_original()
        wanted, valid, attempts = self._options.variants or DEFAULT_VARIANTS, 0, 0
        while valid < wanted and attempts < _MOST_ATTEMPTS * wanted:
            if not (taken := self._schedule.take(_batch_size(wanted - valid, valid, attempts))):
                break
            batch = self._valid(taken, wanted - valid)
            valid, attempts = valid + len(batch), attempts + len(taken)
            yield from self._examine(batch)
            if self._cores and self._options.variants is None:
                break  # by default, time is better spent on the functions that still look right
        if not valid:
            yield Stopped("mlir-opt accepts none of its variants")
        elif self._unconfirmed == _MOST_UNCONFIRMED:
            yield Stopped("some variants look wrong, but a full check did not refute the first few")
        elif self._screen.error:
            yield Stopped(self._screen.error)

    def _check_original(self) -> Iterator[Message]:
        """A variant that fails for the same cause as the test itself is no news."""
        trial = self._trials.of_original()
        program = self._trials.function_in(trial.source).program
        try:
            bound = bind(Pair(program, program), self._definitions)
            check_support(bound.pair.source, bound.registry)
        except Unsupported as error:
            raise InputError(f"{error} is not supported") from error
        if self._screen.fails(trial):
            yield self._blame_original()
        else:
            self._may_fail_itself = self._screen.timeouts > 0

    def _blame_original(self) -> Finding:
        self._cores.append(core := core_of(self._original.draft, self._screen))
        return Finding(core.cause, None)

    def _valid(self, variants: list[Variant], most: int) -> list[tuple[Variant, Trial]]:
        """The first so many that are valid and new, each after the passes."""
        fresh: dict[str, Variant] = {}
        texts = self._trials.verified([variant.draft for variant in variants])
        for variant, text in zip(variants, texts, strict=True):
            if isinstance(text, InputError):
                self._schedule.avoid(variant)
            elif text and hash(text) not in self._seen and len(fresh) < most:
                self._seen.add(hash(text))
                fresh[text] = variant
        trials = zip(fresh.values(), self._trials.run(list(fresh)), strict=True)
        return [(variant, trial) for variant, trial in trials if trial]

    def _examine(self, batch: list[tuple[Variant, Trial]]) -> Iterator[Message]:
        suspects = []
        for start in range(0, len(batch), _PROGRESS_STEP):
            part, self._screen.skipped = batch[start : start + _PROGRESS_STEP], 0
            for variant, trial in part:
                if isinstance(trial.output, InputError):
                    yield from self._crashed(variant, trial.output, trial)
                    continue
                self._schedule.record(variant, trial.effect)
                is_known = any(core.is_most_of(variant.draft) for core in self._cores)
                if not is_known and self._screen.fails(trial, may_skip=True):
                    suspects.append(variant)
            rewritten = sum(not trial.is_idle for _, trial in part)
            yield Progress(len(part), rewritten, self._screen.skipped)
        yield from self._findings(suspects)

    def _crashed(self, variant: Variant, error: InputError, trial: Trial) -> Iterator[Message]:
        self._schedule.avoid(variant)
        if error.message not in self._crashes and not isinstance(trial.old_output, InputError):
            self._crashes.add(error.message)
            yield crash_of(self._original, variant, error)

    def _confirmed(self, variant: Variant) -> Result | None:
        return confirmed(self._original, variant, self._trials, self._options)

    def _findings(self, suspects: list[Variant]) -> Iterator[Message]:
        if suspects and self._may_fail_itself:
            self._may_fail_itself = False
            if self._confirmed(Variant(self._original.draft)) is not None:
                yield self._blame_original()
        for core in self._cores:
            suspects = unexplained(suspects, core, self._screen)
        while suspects and self._unconfirmed < _MOST_UNCONFIRMED:
            suspect = with_fewest_edits(suspects.pop(0), self._original.draft, self._screen)
            core = core_of(suspect.draft, self._screen)
            yield Progress()
            if not any(map(core.is_like, self._cores)):
                result = self._confirmed(suspect)
                if result is None:
                    self._unconfirmed += 1
                    continue
                yield Finding(core.cause, result)
            self._cores.append(core)
            suspects = unexplained(suspects, core, self._screen)
