"""Statements about every position of a shape, without quantifiers or a bound on the rank.

"The condition holds somewhere" becomes "it holds at a witness", a free position of its own. Axioms
then say that if it holds at any other position in play, it holds at the witness too. Every real run
has such witnesses, so a proof covers every rank. A replay needs none: its ranks are known.
"""

from functools import reduce
from operator import mul

from semantics.errors import Unsupported
from semantics.execution.inputs import Inputs
from semantics.execution.names import Name, Role
from semantics.terms import FALSE, Symbol, Term, always_zero, any_of, call, constant, variable
from semantics.terms.traversal import substitute, variables

POSITION_BITS = 64
# Counts from the right, as broadcasting does. A term that reads it is a function of the position.
POSITION = variable("position", POSITION_BITS, is_input=False)
# These positions are always looked at, so that sampling finds short counterexamples unaided.
NEAR = 3


def position(number: int) -> Term:
    return constant(number, POSITION_BITS)


def at(function: Term, place: Term) -> Term:
    return substitute(function, {POSITION: place})


class Positions:
    """The positions and conditions of one pair, with each condition stated at each position."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._answers: dict[Term, Term] = {}  # by condition: whether it holds somewhere
        self._products: dict[Term, int] = {}
        self._wishes: list[Term] = []
        self._noted: dict[Term, None] = {}
        self._shifts: dict[Term, None] = {}
        self._places: dict[Term, None] = {}  # the noted positions, and their shifts either way

    @staticmethod
    def of(inputs: Inputs) -> "Positions":
        return inputs.description(Positions)

    def note(self, *places: Term) -> None:
        """An extent is read at these positions."""
        self._noted |= dict.fromkeys(places)
        self._spread()

    def note_shift(self, shift: Term) -> None:
        """An op moves extents by this many positions."""
        self._shifts[shift] = None
        self._spread()

    def prefer(self, condition: Term) -> None:
        """A counterexample reads better if the condition holds at every position."""
        self._wishes.append(condition)
        self.inputs.preferences += [at(condition, place) for place in self._places]

    def somewhere(self, condition: Term, longest: int | None) -> Term:
        """Whether a condition holds at any position. It must be false from `longest` on."""
        if condition is FALSE:
            return FALSE
        if condition in self._answers:
            return self._answers[condition]
        places = [position(number) for number in range(NEAR if longest is None else longest)]
        if longest is None:
            places.append(self._unknown(f"witness{len(self._answers)}", POSITION_BITS, condition))
        self.note(*places)
        answer = any_of(at(condition, place) for place in places)
        if longest is None:
            self._answers[condition] = answer
            self.inputs.axioms += [~at(condition, place) | answer for place in self._places]
        return answer

    def product(self, extent: Term, longest: int | None) -> Term:
        """Without a bound on the rank it is some unknown number, which only a replay computes."""
        if longest is not None:
            self.note(*(places := [position(number) for number in range(longest)]))
            return reduce(mul, (at(extent, place) for place in places), extent.like(1))
        name = f"product{self._products.setdefault(extent, len(self._products))}"
        return self._unknown(name, extent.width, extent)

    def _unknown(self, name: str, width: int, subject: Term) -> Term:
        inputs = self.inputs
        if inputs.are_concrete:
            raise Unsupported("shape", "whose rank depends on a choice")
        # The source's choices are made after the inputs, and each may need another value.
        choices = [
            v for v in variables(subject) if v is not POSITION and v not in inputs.free_variables
        ]
        if choices:
            return call(Symbol(name, always_zero), width, *choices)
        return inputs.free(Name(name), width, Role.SIZE)

    def _spread(self) -> None:
        for noted in self._noted:
            moved = [place for by in self._shifts for place in (noted + by, noted - by)]
            for place in (noted, *moved):
                if place not in self._places:
                    self._add(place)

    def _add(self, place: Term) -> None:
        self._places[place] = None
        answers = self._answers.items()
        self.inputs.axioms += [~at(condition, place) | answer for condition, answer in answers]
        self.inputs.preferences += [at(condition, place) for condition in self._wishes]
