"""Whether our semantics allows the result that an oracle gave."""

from enum import Enum
from itertools import product

from rewrites.mlir import bundled
from rewrites.text import whole_text
from semantics.execution.executor import execute
from semantics.execution.settings import Goal
from semantics.terms import all_of, constant, variable
from semantics.terms.traversal import Evaluator, substitute, variables
from semantics.values import scalars_of
from tests.pairs import execution_settings

POISON = "poison"  # in place of a row of results


class Finding(Enum):
    AGREES = "agrees"
    POISON = "poison"  # we allow anything
    UNDEFINED = "UB"
    DIFFERS = "differs"


def programs_of(cases):
    helpers = "".join(dict.fromkeys(case.helpers for case in cases))
    functions = "".join(case.function(f"case{n}") for n, case in enumerate(cases))
    module = bundled.read(whole_text(helpers + functions, "cases.mlir"))
    return [module.by_name[f"case{n}"][0].program for n in range(len(cases))]


class Allowed:
    """The program is run once, on variables, and its terms are evaluated for each input."""

    def __init__(self, program, *, is_relaxed=False):
        """Only as the source may an op with reassoc, arcp or afn stray from its exact value."""
        # With this goal a transcendental is within 1 ULP of MPFR's, and not uninterpreted.
        settings = execution_settings(summarises=False, goal=Goal.REFUTATION)
        execution = execute(program, program, settings)
        outcome = execution.source if is_relaxed else execution.target
        arguments = [s for (value,) in execution.arguments for s in scalars_of(value)]
        results = [s for (value,) in outcome.results for s in scalars_of(value)]
        seen = [variable(f"seen{n}", result.bits.width) for n, result in enumerate(results)]
        self._names = [variables(term)[0].payload for term in (*(a.bits for a in arguments), *seen)]
        self._choices = {
            c.variable: c for c in (*outcome.existential_choices, *outcome.universal_choices)
        }
        defined = {argument.poison: constant(0, argument.poison.sort) for argument in arguments}

        undefined = substitute(outcome.undefined | outcome.cut_off, defined)
        poison = substitute(all_of(r.poison for r in results) & ~outcome.stopped, defined)
        self._bits = [result.bits for result in results]
        self._matches = [
            substitute(~outcome.stopped & (result.poison | result.bits.eq(bits)), defined)
            for result, bits in zip(results, seen, strict=True)
        ]
        self._plainly_agrees = Evaluator(all_of([~poison, *self._matches]))
        self._is_undefined, self._is_poison = Evaluator(undefined), Evaluator(poison)
        self._searches, self._plain = {}, []

    def _model(self, row):
        return dict(zip(self._names, row, strict=False))

    def is_undefined(self, inputs):
        return self._is_undefined(self._model(inputs))

    def judge(self, inputs, results):
        if results is POISON:
            return Finding.AGREES if self._is_poison(self._model(inputs)) else Finding.DIFFERS
        model = self._model(inputs + results)
        if self._plainly_agrees(model):
            return Finding.AGREES
        if self._is_poison(model):
            return Finding.POISON
        is_allowed = all(self._can_be(n, bits, model) for n, bits in enumerate(results))
        return Finding.AGREES if is_allowed else Finding.DIFFERS

    def plain_results(self, inputs):
        self._plain = self._plain or [Evaluator(bits) for bits in self._bits]
        return tuple(evaluate(self._model(inputs)) for evaluate in self._plain)

    def _can_be(self, position, bits, model):
        """Whether some choices make one scalar of the result match."""
        if position not in self._searches:
            match = self._matches[position]
            choices = [self._choices[v] for v in variables(match) if v in self._choices]
            self._searches[position] = Evaluator(match), choices
        matches, choices = self._searches[position]
        names = [choice.variable.payload for choice in choices]
        width = self._bits[position].width
        return any(
            matches(model | dict(zip(names, values, strict=True)))
            for values in product(*(_candidates(choice, bits, width) for choice in choices))
        )


def _candidates(choice, bits, width):
    """Each of a few options; or, for a choice of any bits, those that were seen."""
    size = choice.variable.width
    if choice.options or size == 1:
        return range(len(choice.options) or 2)
    if choice.kind == "relaxed":  # an earlier step of a reduction may have to be inexact
        return bits, bits ^ 1
    return {bits >> low & ((1 << size) - 1) for low in range(0, width, size)}
