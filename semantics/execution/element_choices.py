"""The choices of an op that runs at every index of a tensor. Each is a function of the index.

In the target that is an uninterpreted function, which a counterexample picks. The source must pick
one function before the two sides are compared at a free index, but a proof guesses its choices
afterwards. That is sound only if each compared element has a choice to itself. Otherwise the source
makes the same choice everywhere, which the kernel then keeps from depending on the index.
"""

from dataclasses import dataclass, field, replace
from itertools import count

from semantics.errors import Unsupported
from semantics.execution.inputs import Inputs
from semantics.execution.outcome import Choice, Outcome
from semantics.execution.tensors import Tensors
from semantics.terms import Symbol, Term, all_of, always_zero, call, ite, variable
from semantics.terms.traversal import variables
from semantics.values import EVERY
from semantics.values.tensor import SIZE_BITS, Point


@dataclass
class _Function:
    """One choice, at all indices."""

    choice: Choice
    is_universal: bool
    rank: int
    at_fixed: dict[Point, Term] = field(default_factory=dict)  # indices with no free coordinate
    first_free: Point | None = None
    elsewhere: int = 0  # the position, among the universal choices, of that for all other indices


class ElementChoices:
    def __init__(self) -> None:
        self._numbers = count()
        self._symbolic: set[Term] = set()
        self._functions: dict[Symbol, _Function] = {}

    def new_index(self, rank: int) -> Point:
        names = (f"coordinate{next(self._numbers)}" for _ in range(rank))
        index = tuple(variable(name, SIZE_BITS, is_input=False) for name in names)
        self._symbolic.update(index)
        return index

    def deferred(self, choice: Choice, index: Point, *, is_universal: bool) -> Term:
        """Stands for the choice until a real index takes the place of the symbolic one."""
        if choice.witnesses:
            raise Unsupported("op", f"with a choice of {choice.kind} in each element of a tensor")
        symbol = Symbol(f"deferred {choice.name}")
        self._functions[symbol] = _Function(choice, is_universal, len(index))
        return call(symbol, choice.variable.width, *index, *choice.subject)

    def resolved(self, term: Term, inputs: Inputs, outcome: Outcome) -> Term:
        """The choice that a call stands for, if it is a deferred one at a real index."""
        function = self._functions.get(term.payload)
        if function is None:
            return term
        index, subject = term.args[: function.rank], term.args[function.rank :]
        read = set(variables(*index))
        if read & self._symbolic:
            return term
        witnesses = Tensors.of(inputs).witnesses
        free = read & witnesses.keys()
        choice = replace(function.choice, subject=subject)
        choice = replace(choice, options=subject if choice.options else ())
        if function.is_universal and inputs.settings.cuts:
            # One trip of a loop stands for all, and they may read the same element.
            return term.like(choice.hint)
        if function.is_universal:
            is_own = bool(free) and _determines(index, free, witnesses[next(iter(free))])
            # An offset that the source chooses for each element can lead two of them to one index.
            is_own &= all(part.reads_input for part in read)
            return _universal(function, choice, index, outcome, is_free=bool(free), is_own=is_own)
        chosen = inputs.apply(Symbol(str(choice.name), always_zero), term.width, *index)
        name = replace(choice.name, element=EVERY if free else None)
        outcome.existential_choices.append(replace(choice, variable=chosen, name=name))
        return chosen


def _universal(
    function: _Function,
    choice: Choice,
    index: Point,
    outcome: Outcome,
    *,
    is_free: bool,
    is_own: bool,
) -> Term:
    """A variable for each fixed index, and one for everywhere else."""
    choices, earlier = outcome.universal_choices, dict(function.at_fixed)
    if index in earlier:
        return earlier[index]
    if function.first_free is None:
        name = replace(choice.name, element=EVERY if is_own and not earlier else None)
        chosen = variable(f"{name} {len(earlier)}", choice.variable.width, is_input=False)
        if is_free:
            function.first_free, function.elsewhere = index, len(choices)
        choices.append(replace(choice, variable=chosen, name=name))
    else:
        shared = choices[function.elsewhere]
        chosen = shared.variable
        if index != function.first_free:
            choices[function.elsewhere] = replace(shared, name=replace(shared.name, element=None))
    for other, value in earlier.items():
        chosen = ite(all_of(map(Term.eq, index, other)), value, chosen)
    if function.first_free is None:
        function.at_fixed[index] = chosen
    return chosen


def _determines(index: Point, free: set[Term], witness: Point) -> bool:
    """Whether the index differs for every two values of the witness: each coordinate is shifted."""

    def shifted(at: Term) -> Term:
        while at.op in ("bvadd", "bvsub"):
            moving = [part for part in at.args if not free.isdisjoint(variables(part))]
            if len(moving) != 1:
                break
            (at,) = moving
        return at

    return free == set(witness) and free <= set(map(shifted, index))
