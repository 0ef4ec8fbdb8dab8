"""The run's side of `--explore`: the functions to explore, and what their workers have found."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial

from proofs.explore.messages import Finding, Message, Progress, Stopped
from proofs.pool.worker import WorkerLost
from proofs.result import Crash, Exploration, Report, Result
from proofs.run import tasks
from proofs.run.options import Options
from rewrites.claim import Explorable, Unchecked

_MOST_NAMED = 5


@dataclass
class Subject:
    """One function under one run of passes."""

    explorable: Explorable
    variants: int = 0
    rewritten: int = 0
    skipped: int = 0
    findings: list[Finding] = field(default_factory=list)
    crashes: list[Crash] = field(default_factory=list)
    stopped: str = ""
    is_done: bool = False

    def task(self, options: Options) -> Callable[[], Iterator[Message]]:
        return partial(tasks.explore, self.explorable.pickled, options)

    def receive(self, message: Message) -> None:
        match message:
            case Progress(variants, rewritten, skipped):
                self.variants += variants
                self.rewritten += rewritten
                self.skipped += skipped
            case Finding():
                self.findings.append(message)
            case Crash():
                self.crashes.append(message)
            case Stopped(reason):
                self.stopped = reason

    def end(self, task: Future[None]) -> None:
        self.is_done = True
        try:
            task.result()
        except WorkerLost as lost:
            self.stopped = str(lost)


def with_exploration(report: Report, subjects: list[Subject]) -> Report:
    """The findings come after the results of the tests themselves."""
    crashes: dict[Hashable, Crash] = {}
    for crash in (crash for subject in subjects for crash in subject.crashes):
        crashes.setdefault((crash.location.file, crash.pass_flags, crash.reason), crash)
    # One that was cut short is more of a surprise than one that never began, so it comes first.
    by_progress = sorted(subjects, key=lambda subject: not subject.variants)
    stopped = [(each.explorable.claim, each.stopped) for each in by_progress if each.stopped]
    exploration = Exploration(
        functions=sum(subject.variants > 0 for subject in subjects),
        variants=sum(subject.variants for subject in subjects),
        rewritten=sum(subject.rewritten for subject in subjects),
        skipped=sum(subject.skipped for subject in subjects),
        crashes=tuple(crashes.values()),
        stopped=tuple(Unchecked(claim.location, f"@{claim.name}: {why}") for claim, why in stopped),
    )
    results = (*report.results, *_one_for_each_cause(subjects))
    return replace(report, results=results, exploration=exploration)


def _one_for_each_cause(subjects: list[Subject]) -> Iterator[Result]:
    """In each file, the finding with the fewest edits, unless a test is refuted for that cause.

    A waived finding does not stand in for one that has no waiver.
    """
    by_cause: dict[Hashable, list[Result | None]] = {}
    for subject in subjects:
        claim = subject.explorable.claim
        for finding in subject.findings:
            key = (claim.location.file, claim.pass_flags, finding.cause)
            by_cause.setdefault(key, []).append(finding.result)
    for alike in by_cause.values():
        results = [result for result in alike if result is not None]
        if len(results) == len(alike):
            best = min(results, key=lambda result: (bool(result.waiver), len(result.edits)))
            yield _with_note_on(best, [result for result in results if result is not best])


def _with_note_on(shown: Result, others: list[Result]) -> Result:
    if not others:
        return shown
    names = ", ".join(f"@{other.name}" for other in others[:_MOST_NAMED])
    more = f" and {len(others) - _MOST_NAMED} more" * (len(others) > _MOST_NAMED)
    return replace(shown, notes=(*shown.notes, f"the same ops fail in variants of {names}{more}"))
