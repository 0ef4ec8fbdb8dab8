"""What one function may give, found by evaluating its terms and without a solver."""

from itertools import product

import pytest

from semantics.errors import Unsupported
from semantics.execution.executor import execute
from semantics.terms import all_of
from semantics.terms.traversal import Evaluator
from semantics.values import Int
from tests.pairs import execution_settings
from tests.semantics.execution import running
from tests.semantics.tables import POISON, UB, text_of

DEFINED = "{llvm.noundef}"
_TRIED = 4  # values of each choice


def ran(signature, body, *, preamble="", in_target=False, other=None, **settings):
    """The execution of a pair whose other side, unless it is given, does nothing."""
    if other is None:
        other = f"%r = ub.poison : {signature.rpartition('-> ')[2]}" if "->" in signature else ""
    sides = (other, body) if in_target else (body, other)
    programs = running.sides_of(preamble + text_of(signature, *sides))
    return execute(*programs, execution_settings(**{"summarises": False} | settings))


def outcome_of(signature, body, **settings):
    execution = ran(signature, body, **settings)
    return execution.target if settings.get("in_target") else execution.source


def _as_bits(execution, model):
    widths = {term.payload: term.width or 1 for term in execution.inputs.free_variables}
    return {name: value % 2 ** widths[name] for name, value in dict(model).items()}


def possible(signature, body, model=(), **settings):
    """The set of UB, POISON, signed integers and patterns of floats that the choices lead to."""
    execution = ran(signature, body, **settings)
    outcome = execution.target if settings.get("in_target") else execution.source
    ((value,),), model = outcome.results, _as_bits(execution, model)
    evaluator = Evaluator(outcome.undefined, value.poison, value.bits)
    choices = [c.variable for c in (*outcome.universal_choices, *outcome.existential_choices)]
    choices = [choice for choice in choices if choice in evaluator.terms]
    sign, found = isinstance(value, Int) and value.width > 1 and 1 << (value.width - 1), set()
    for picked in product(*(range(min(2**choice.width, _TRIED)) for choice in choices)):
        chosen = {choice.payload: n for choice, n in zip(choices, picked, strict=True)}
        is_undefined, is_poison, bits = evaluator.of_roots(model | chosen)
        found.add(UB if is_undefined else POISON if is_poison else (bits ^ sign) - sign)
    return found


def is_admitted(signature, body, model, **settings):
    """Whether a proof covers these inputs, or takes it for granted that they cannot occur."""
    execution = ran(signature, body, **settings)
    return bool(Evaluator(all_of(execution.inputs.axioms))(_as_bits(execution, model)))


def assumed(signature, body, **settings):
    return running.assumed(ran(signature, body, **settings))


def gives(signature, rows, **settings):
    """A test of named rows of a body, a result or a set of them, and perhaps a model."""

    @pytest.mark.parametrize("name", rows)
    def test(name):
        body, expected, *model = rows[name]
        expected = expected if isinstance(expected, set) else {expected}
        assert possible(signature, body, *model, **settings) == expected

    return test


def refuses(signature, rows, **settings):
    """A test of named rows of a body and the cause for which it is unsupported."""

    @pytest.mark.parametrize("name", rows)
    def test(name):
        body, cause = rows[name]
        with pytest.raises(Unsupported, match=cause):
            ran(signature, body, **settings)

    return test
