"""Finding an input on which a change deep inside a large function shows.

The whole formula is too large for a solver. The counterexamples of the change alone say which
values it should be given, and batches of inputs are bred until they give it one of those.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, cycle, islice, product

import numpy as np

from proofs.kernel.answers import Deadline, Undecided
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query, query_for
from proofs.kernel.replay import Refutation, replay
from proofs.search.batch_sampling import Draw, batched_models
from proofs.search.effort import Effort
from rewrites.claim import Pair
from semantics.execution.names import FreeVariable, Role
from semantics.execution.settings import ExecutionSettings
from semantics.ir import Program
from semantics.terms import Model, Term
from semantics.terms.batches import BatchEvaluator, Column
from semantics.terms.traversal import Evaluator, Rewriter, subterms, variables
from semantics.values import scalars_of

STRATEGY = "a search aimed at the ops that differ"
MOST_REPLAYS = 4
MOST_CLIMBS = 64
MOST_WISHES = 6  # counterexamples of the change
ROWS, PARENTS = 2_048, 128
PATIENCE = 8  # generations without progress


@dataclass(frozen=True)
class Aim:
    change: Pair  # the ops that differ, as a pair of their own
    counterexample: Model  # of that pair
    prefix: Program  # the source up to the change; it returns the arguments of that pair


def refute_at(
    pair: Pair, aim: Aim | None, settings: ExecutionSettings, effort: Effort
) -> Refutation | None:
    query = query_for(pair, settings)
    failure, free, usual = _plain_failure(query)
    fails = BatchEvaluator(failure)
    sampled = islice(batched_models([failure], free, effort.deadline), 1)
    aimed = (
        {term.payload: int(column[row]) for term, column in columns.items()}
        for columns in (_aimed_batches(aim, free, settings, effort.deadline) if aim else ())
        for row in np.flatnonzero(fails(columns)[0])[:1]
    )
    for model in islice(chain(sampled, aimed), MOST_REPLAYS):
        with suppress(Undecided):
            if confirmed := replay(pair, settings, usual | model, effort.schedule):
                return Refutation(confirmed, STRATEGY)
    return None


def _plain_failure(query: Query) -> tuple[Term, dict[Term, FreeVariable], Model]:
    """The formula with no poison input, and the first option of each choice on both sides."""
    free = query.execution.inputs.free_variables
    usual = {
        term: term.like(int(variable.role is Role.ACTIVE))
        for term, variable in free.items()
        if variable.role in (Role.ACTIVE, Role.POISON, Role.CHOICE)
    }
    failure = Rewriter(usual)(Obligation(query).formula([{}]))
    rest = {term: variable for term, variable in free.items() if term not in usual}
    return failure, rest, {term.payload: value.payload for term, value in usual.items()}


def _wishes(aim: Aim, settings: ExecutionSettings, deadline: Deadline) -> list[tuple[Term, int]]:
    """Terms that the change takes in, each with a value that it has in some counterexample."""
    change = query_for(aim.change, settings)
    failure, free, _ = _plain_failure(change)
    models = [aim.counterexample, *batched_models([failure], free, deadline)]
    prefix = query_for(Pair(aim.prefix, aim.prefix), settings).execution.source
    pairs = zip(change.execution.arguments, prefix.results, strict=False)
    firsts = [(scalars_of(a[0])[0].bits, scalars_of(b[0])[0].bits) for a, b in pairs]
    used = set(variables(failure))
    wishes = dict.fromkeys(
        (computed, Evaluator(argument)(model))
        for model, (argument, computed) in product(models, firsts)
        if argument in used and argument.width <= 64
    )
    return list(wishes)[:MOST_WISHES]


def _aimed_batches(
    aim: Aim, free: Mapping[Term, FreeVariable], settings: ExecutionSettings, deadline: Deadline
) -> Iterator[dict[Term, Column]]:
    wishes = _wishes(aim, settings, deadline)
    terms = [term for term, _ in wishes]
    plain = Rewriter({v: v.like(0) for v in variables(*terms) if v not in free})
    draw, random = Draw(subterms(terms), free, ROWS), np.random.default_rng(0)
    for (term, wanted), low_first in islice(cycle(product(wishes, (True, False))), MOST_CLIMBS):
        if deadline.left <= 0 or not free:
            return
        yield _climb(BatchEvaluator(plain(term)), wanted, draw.fresh(), low_first, random, deadline)


def _climb(
    value: BatchEvaluator,
    wanted: int,
    columns: dict[Term, Column],
    low_first: bool,
    random: np.random.Generator,
    deadline: Deadline,
) -> dict[Term, Column]:
    """Inputs on which the value is as wanted, or comes close.

    The low bits of sums, products and xors depend only on the low bits of their operands, so they
    can be put right from the bottom up. Other values are approached by distance.
    """
    best, stalled = -np.inf, 0
    while stalled < PATIENCE and deadline.left > 0:
        bits, goal = value(columns)[0].astype(np.uint64), np.uint64(wanted)
        wrong = bits ^ goal
        right_bits = np.bitwise_count(~wrong & (wrong - 1))
        distance = np.maximum(bits, goal) - np.minimum(bits, goal)
        score = right_bits.astype(float) if low_first else -distance.astype(float)
        if np.count_nonzero(wrong == 0) >= PARENTS:
            break
        best, stalled = max(best, score.max()), 0 if score.max() > best else stalled + 1
        parents = random.choice(np.lexsort((random.random(ROWS), score))[-PARENTS:], ROWS)
        for term, column in columns.items():
            columns[term] = column[parents]
            if 1 < term.width <= 64:
                noise = random.integers(1 << term.width, size=ROWS, dtype=np.uint64)
                noise >>= random.integers(term.width, size=ROWS, dtype=np.uint64)
                if low_first:  # an even factor moves a bit up, so start a little lower
                    lowest = right_bits[parents] + 1 - random.geometric(0.3, ROWS)
                    noise = noise << lowest.clip(0).astype(np.uint64) & ((1 << term.width) - 1)
                noise[random.random(ROWS) < 0.5] = 0
                columns[term] ^= noise.astype(column.dtype)
    return columns
