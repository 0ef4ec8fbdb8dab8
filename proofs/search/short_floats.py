"""Counterexamples on which few steps round, so that fast-math excuses no difference."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from random import Random

from proofs.kernel.answers import Undecided
from proofs.kernel.obligation import Obligation
from proofs.kernel.replay import Refutation, replay
from proofs.search.effort import Effort
from proofs.search.guesses import guesses
from rewrites.claim import Pair
from semantics.execution.names import FreeVariable, Role
from semantics.floats.formats import FloatFormat
from semantics.floats.relaxing import RELAXED
from semantics.terms import Model, Term
from semantics.terms.traversal import Evaluator

MAX_SAMPLES, MAX_STEPS, MAX_REPLAYS = 600, 150_000, 40
_OTHER_ROLES = {Role.ACTIVE: 1, Role.SIZE: 2, Role.NUMBER: 1}


def refute_on_short_floats(pair: Pair, obligation: Obligation, effort: Effort) -> Refutation | None:
    execution = obligation.query.execution
    if RELAXED not in execution.inputs.readings.assumptions:
        return None
    seems_to_fail = Evaluator(obligation.formula(guesses(obligation.query, effort.normalise)[:1]))
    count = min(MAX_SAMPLES, MAX_STEPS // len(seems_to_fail.terms))
    models = islice(_models(execution.inputs.free_variables), count)
    solver = effort.schedule.within(effort.deadline.left / 10)
    with suppress(Undecided):
        for model in islice(filter(seems_to_fail, models), MAX_REPLAYS):
            solver.deadline.check()
            if confirmed := replay(pair, execution.settings, model, solver):
                return Refutation(confirmed, "sampling")
    return None


def _models(free_variables: Mapping[Term, FreeVariable]) -> Iterator[Model]:
    random = Random(0)
    while True:
        with_zeros = random.random() < 0.3
        yield {
            term.payload: _drawn(random, free.format, with_zeros=with_zeros)
            if free.format
            else _OTHER_ROLES.get(free.role, 0)
            for term, free in free_variables.items()
        }


def _drawn(random: Random, format: FloatFormat, *, with_zeros: bool) -> int:
    """Zeros show a wrong sign. A few long numbers show how an op without flags rounds."""
    short = [format.encode(odd, power) for odd in (1, 3) for power in (0, -1)]
    long = [format.encode_ratio(1, 3), format.encode(1) + 1, format.encode(1, -format.precision)]
    sizes = [0, 0, format.encode(1)] if with_zeros else [*short, *short, *long]
    return random.choice(sizes) | random.choice((0, format.sign_mask))
