"""`--repair` and `--generalize`: searches that start once every verdict is in, and change none."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TypeAlias

from proofs.pool.executor import Pool
from proofs.pool.worker import Limits
from proofs.repair.advice import Generalization, Lead, Repair
from proofs.result import Result
from proofs.run.options import Options
from proofs.settings import Settings
from rewrites.claim import Claim

Advice: TypeAlias = Repair | Lead | Generalization
AdviceSearch: TypeAlias = Callable[[], Iterator[Advice]]

REPAIR_TIMEOUTS = 2  # the search for one result's repairs may take this many times --timeout
GRACE_SECONDS = 5
MOST_REPAIRS = 5


def adviser_pool(options: Options) -> Pool:
    seconds = REPAIR_TIMEOUTS * options.timeout + GRACE_SECONDS
    return Pool(options.workers, Limits(seconds, max(options.memory, Options.memory)))


def begin(
    claim: Claim, result: Result, settings: Settings, options: Options
) -> tuple[Result, AdviceSearch | None]:
    """The result as it stands should the search find nothing, and that search."""
    text = claim.statement or result.standalone
    if claim.symbols:
        general = Generalization(text, claim.symbols, result.verdict, is_the_result=True)
        result = replace(result, generalization=general)
    if result.refuted and (options.repair or claim.symbols):
        if result.instances and not claim.statement:
            result = with_note(result, f"repairs were sought only at {result.label}")
        verdicts = {instance.label: instance.verdict for instance in result.instances}
        seconds = REPAIR_TIMEOUTS * options.timeout
        search = partial(_in_worker, "repairs", text, verdicts, settings, seconds)
        return replace(result, repairs=()), search
    if result.proved and options.generalize and not claim.symbols:
        return result, partial(_in_worker, "generalizations", text, settings, options.timeout)
    return result, None


def _in_worker(task: str, *arguments: object) -> Iterator[Advice]:
    """The main process loads neither MLIR nor a solver."""
    yield from getattr(import_module("proofs.repair.tasks"), task)(*arguments)


def with_advice(result: Result, advice: Advice) -> Result:
    if isinstance(advice, Generalization):
        return replace(result, generalization=advice)
    if isinstance(advice, Lead):
        return with_note(result, f"a possible repair, not proved in time: {advice.text}")
    ranked = sorted((*(result.repairs or ()), advice), key=_rank)
    return replace(result, repairs=tuple(ranked[:MOST_REPAIRS]))


def _rank(repair: Repair) -> tuple[bool, bool]:
    """The weakest first, then preconditions. Among equals, the order in which they were found."""
    return not repair.weakest, not repair.cpp


def with_note(result: Result, note: str) -> Result:
    return replace(result, notes=(*result.notes, note))
