"""Values of a pair's symbolic constants at which it is sound, and values at which it is not.

The labels only steer a search. They come from evaluation and short solver calls, and may be wrong.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

from proofs.kernel.answers import Deadline, Sat, Unsat
from proofs.kernel.obligation import Obligation
from proofs.kernel.refinement import Query, query_for
from proofs.repair.columns import Point, columns
from proofs.repair.points import points
from proofs.repair.trials import Trials
from proofs.repair.witnesses import Witness, witnesses
from proofs.search.guesses import guesses
from rewrites.claim import Pair
from rewrites.edits.preconditions import symbolic_constants
from rewrites.expressions.types import element_of, is_float, is_integer
from semantics.errors import NeedsEveryElement
from semantics.execution.names import Role
from semantics.floats.formats import FloatFormat
from semantics.terms import Model, Sort, Term, any_of
from semantics.terms.traversal import substitute
from semantics.values import scalars_of

MOST_SOUND = 250
BATCH = 300
CONFIRMATIONS = 20  # by the solver in a row, after which the witnesses are trusted
CONFIRMATION_SECONDS = 0.2


def gives_a_value(query: Query) -> Term:
    """When the source is free of UB, and does not merely return poison."""
    source = query.execution.source
    if source.events or not source.results:
        return query.is_defined
    return query.is_defined & any_of(~v.has_poison() for lanes in source.results for v in lanes)


class Examples:
    """A point at which the source never gives a value is neither sound nor unsound."""

    def __init__(self, pair: Pair, trials: Trials) -> None:
        self._trials = trials
        pair, self.settings = trials.runnable(pair)
        try:
            obligation = Obligation(query_for(pair, self.settings))
        except NeedsEveryElement:
            self.settings = replace(self.settings, summarises=False)
            obligation = Obligation(query_for(pair, self.settings))
        self.query = query = obligation.query
        self.arguments = pair.source.entry.body[0].arguments
        declared = symbolic_constants(pair.source.entry)
        self.constants = [each for each in declared if is_integer(each.type) or is_float(each.type)]
        values = (query.execution.arguments[self.arguments.index(c)][0] for c in self.constants)
        self.variables = [next(iter(scalars_of(value))).bits for value in values]
        free = query.execution.inputs.free_variables
        self._inputs = {term: each for term, each in free.items() if term not in self.variables}
        self.witnesses = witnesses(self._inputs, self.variables)
        tried = guesses(query, trials.effort().normalise) if obligation.live_choices else [{}]
        self.fails = obligation.formula(tried)
        self._gives_a_value = obligation.under(tried[0])(gives_a_value(query))
        self._at_witness: dict[tuple[Term, int], Term] = {}
        self.sound: list[Point] = []
        self.unsound: list[Point] = []

    @property
    def sorts(self) -> list[Sort]:
        elements = (element_of(constant.type) for constant in self.constants)
        return [
            element if isinstance(element, FloatFormat) else variable.width
            for element, variable in zip(elements, self.variables, strict=True)
        ]

    def sample(self, count: int, numbers: Sequence[int], deadline: Deadline) -> None:
        pending = points(self.sorts, count, numbers)
        for start in range(0, len(pending), BATCH):
            if start and (deadline.left <= 0 or len(self.sound) >= MOST_SOUND):
                break
            self.add(pending[start : start + BATCH])

    def add(self, new: Iterable[Point]) -> None:
        sound, unsound = self.labelled(new)
        self.sound += sound
        self.unsound += unsound

    def labelled(self, some: Iterable[Point]) -> tuple[list[Point], list[Point]]:
        """The sound points and the unsound, as far as the witnesses tell."""
        unsound, rest = self._split(self.fails, list(some))
        return self._split(self._gives_a_value, rest)[0], unsound

    def degenerate(self) -> list[Point]:
        """The sound points at which the source has a value only for inputs of 0, 1 and -1.

        Any target is likely to be right there, as it is for `x * c` with nuw and a huge `c`.
        """
        integers = [
            term
            for term, each in self._inputs.items()
            if each.role is Role.NUMBER and not each.format and term.width > 2
        ]
        is_ordinary = any_of((term + 1).ugt(2) for term in integers)
        typical, others = self._split(self._gives_a_value & is_ordinary, self.sound)
        return others if typical else []

    def confirm(self, deadline: Deadline) -> None:
        """Ask the solver about sound points, since it may find an input that no witness has."""
        in_a_row = 0
        for point in list(self.sound):
            if in_a_row == CONFIRMATIONS or deadline.left <= 0:
                break
            if point in self.sound:
                in_a_row = 0 if self.refutes(point) else in_a_row + 1

    def refutes(self, point: Point) -> bool | None:
        """The solver's word, if it is quick."""
        at_point = {v: v.like(bits) for v, bits in zip(self.variables, point, strict=True)}
        formula = substitute(self.fails, at_point)
        answer = self._trials.solve(formula, self.query, CONFIRMATION_SECONDS)
        if isinstance(answer, Sat):
            self.learn_from({**answer.model, **self._model_of(point)})
            return True
        return False if isinstance(answer, Unsat) else None

    def learn_from(self, counterexample: Model) -> None:
        """Its constants are unsound, and its other inputs are a new witness."""
        point = self.point_in(counterexample)
        self.witnesses.append(
            {term: term.like(counterexample.get(term.payload, 0)) for term in self._inputs}
        )
        refuted = {point, *self.refuted_by(self.witnesses[-1], self.sound)}
        self.sound = [each for each in self.sound if each not in refuted]
        self.unsound += sorted(refuted)

    def point_in(self, model: Model) -> Point:
        return tuple(model.get(variable.payload, 0) for variable in self.variables)

    def refuted_by(self, witness: Witness, some: Sequence[Point]) -> list[Point]:
        [answers] = columns([substitute(self.fails, witness)], self.variables, some)
        return list(compress(some, answers))

    def _model_of(self, point: Point) -> Model:
        return {v.payload: bits for v, bits in zip(self.variables, point, strict=True)}

    def _split(self, condition: Term, some: list[Point]) -> tuple[list[Point], list[Point]]:
        """The points at which some witness meets the condition, and the others."""
        rest = some
        for number, witness in enumerate(self.witnesses):
            if not rest:
                break
            if (condition, number) not in self._at_witness:
                self._at_witness[condition, number] = substitute(condition, witness)
            [answers] = columns([self._at_witness[condition, number]], self.variables, rest)
            rest = [point for point, answer in zip(rest, answers, strict=True) if not answer]
        others = set(rest)
        return [point for point in some if point not in others], rest
