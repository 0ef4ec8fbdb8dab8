"""Running a pair without deciding it, to look at what each side does."""

from semantics.execution.executor import execute
from semantics.execution.run import Run
from semantics.terms import TRUE
from semantics.terms.traversal import Evaluator
from tests.pairs import execution_settings, inputs_of, read_claim
from tests.semantics.tables import text_of


def sides_of(text):
    (pair,) = read_claim(text).pairs
    return pair.source, pair.target


def program_of(signature, body):
    return sides_of(text_of(signature, body, body))[0]


def ran(signature, source, target=None, *, model=None, **settings):
    """Without a target, the source runs on both sides."""
    sides = sides_of(text_of(signature, source, target or source))
    return execute(*sides, execution_settings(**settings), model)


def run_at_an_op(*, is_source=True, model=None, **settings):
    """One side, about to run an op that gives an `i8`."""
    program = program_of("(%a: i8) -> i8", "addi %a, %a")
    run = Run(inputs_of(model, **settings), program, (TRUE,), is_source=is_source)
    run.move_to(next(program.ops()), (TRUE,))
    return run


def value_of(term, model=None):
    """What the model leaves out is zero."""
    return Evaluator(term)(model or {})


def result_of(outcome):
    """The first result, in the first lane."""
    return outcome.results[0][0]


def assumed(execution):
    return {assumption.name for assumption in execution.inputs.readings.assumptions}
