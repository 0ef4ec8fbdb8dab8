"""One pair to a Decision: gives the kernel a solver and a search, and words its judgement."""

from dataclasses import replace
from functools import partial

from proofs.decision import Cause, Decision
from proofs.kernel.answers import Deadline
from proofs.kernel.verdict import Judgement, judge, subgroup_sizes_of
from proofs.largest_error import LargestError
from proofs.search.effort import Effort
from proofs.search.explain import explain
from proofs.search.sampling import Sampling
from proofs.search.searcher import Searcher
from proofs.search.small_changes import judge_small_change
from proofs.search.switches import notes_on_switches
from proofs.settings import Settings
from proofs.solvers.smt import SmtSolvers
from proofs.strategies.schedule import Schedule
from rewrites.claim import Pair, Verdict
from rewrites.definitions.binding import bind
from rewrites.definitions.meanings import registry_of
from semantics.errors import Unsupported
from semantics.execution.registry import Registry, builtin_registry
from semantics.execution.settings import ExecutionSettings
from semantics.terms.term import forget_terms

# A worker loads the dialects as it starts. On a pair's clock, a busy machine would time that pair
# out, and then the first pair of the next worker, and so on.
builtin_registry()
forget_terms()  # or those made on import would steer the search for the first pair alone


def decide(pair: Pair, settings: Settings, registry: Registry | None = None) -> Decision:
    try:
        bound = bind(pair, settings.definitions)
        decision = _decide(bound.pair, settings, registry or bound.registry)
        return replace(decision, assumptions=(*bound.assumptions, *decision.assumptions))
    except Unsupported as error:
        reason = f"{error} is not supported"
        return Decision(
            Verdict.UNSUPPORTED, reason, unsupported=error.name, location=error.location
        )
    except MemoryError:
        return Decision(Verdict.UNKNOWN, "out of memory", Cause.MEMORY)
    except RecursionError:
        return Decision(Verdict.UNKNOWN, "regions or calls nest too deeply", Cause.MEMORY)
    finally:
        forget_terms()


def execution_settings_for(
    settings: Settings, registry: Registry | None = None
) -> ExecutionSettings:
    registry = registry or registry_of(settings.definitions)
    return ExecutionSettings(
        registry, settings.switches, unroll=settings.unroll, tolerance=settings.tolerance
    )


def effort_for(settings: Settings) -> Effort:
    """The strategies and solvers, with the clock started."""
    deadline = Deadline.after(settings.timeout)
    return Effort(Schedule(SmtSolvers(settings), deadline, partial(Sampling, {})))


def _judged(
    pair: Pair, settings: Settings, execution: ExecutionSettings, effort: Effort
) -> tuple[Judgement, LargestError | None]:
    judged_with = partial(judge, pair, execution, settings.subgroup_sizes, effort.schedule)
    if settings.tolerance is None:
        sizes = settings.subgroup_sizes
        quick = judge_small_change(pair, execution, sizes, effort) if settings.strategies else None
        return quick or judged_with(Searcher(pair, effort)), None
    from proofs.search.tolerating import ToleranceSearcher  # NumPy is slow to load

    search = ToleranceSearcher(pair, effort, settings.tolerance, settings.threads)
    return search.concluded(judged_with(search))


def _decide(pair: Pair, settings: Settings, registry: Registry | None) -> Decision:
    execution, effort = execution_settings_for(settings, registry), effort_for(settings)
    judged, largest_error = _judged(pair, settings, execution, effort)
    sizes = subgroup_sizes_of(pair, execution, settings.subgroup_sizes)

    counterexample, notes = None, []
    if found := judged.replay:
        counterexample = explain(pair, found, effort.normalise)
        if found.rests_on_choices:
            notes.append("no choice open to the source matches; one is shown")
        if vscale := found.query.execution.settings.vscale:
            notes.append(f"vscale is {vscale}")
        notes += notes_on_switches(pair, found, sizes, effort)
    if sizes and settings.size_origin:
        notes.append(f"the subgroup size, {sizes[0]}, follows from {settings.size_origin}")
    usual_reasons = {
        None: "",
        Cause.TIMEOUT: f"no answer within {settings.timeout:g} s",
        Cause.MEMORY: "out of memory",
    }
    return Decision(
        judged.verdict,
        judged.reason or usual_reasons.get(judged.cause, "a counterexample did not replay"),
        judged.cause,
        counterexample=counterexample,
        assumptions=judged.assumptions,
        notes=tuple(notes),
        strategy=judged.strategy,
        largest_error=largest_error,
        subgroup_sizes=sizes,
    )
