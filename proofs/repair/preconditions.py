"""Learning a precondition on the symbolic constants from examples, as Alive-Infer does."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

from proofs.kernel.answers import Deadline, Sat
from proofs.repair.columns import Point, columns, terms_of
from proofs.repair.examples import Examples
from proofs.repair.formulas import Formula
from proofs.repair.learning import Learner, set_of
from proofs.repair.predicates import predicates_on
from proofs.repair.trials import Trials
from proofs.repair.weakest import Strength, strength
from rewrites.claim import Pair
from rewrites.expressions.types import is_integer, width_of
from semantics.ir import Dense
from semantics.terms import FALSE, Term, all_of, any_of

POINTS = 1_500
MOST_ROUNDS = 16
MOST_WIDENINGS = 6
MOST_NUMBERS = 6
GLANCE_SECONDS = 0.3
WORTH_NAMING = 0.1  # the share of the sound points that a second precondition must add


@dataclass(frozen=True)
class Precondition:
    """A guess that no quick look has refuted. Its strength holds if it is sound at all."""

    formula: Formula
    strength: Strength = Strength.UNKNOWN


def preconditions(
    pair: Pair, trials: Trials, deadline: Deadline, required: Point | None = None
) -> list[Precondition]:
    """The simplest, then the weakest if that is another. Each admits the required point."""
    examples, numbers = Examples(pair, trials), _numbers_in(pair)
    if not examples.constants:
        return []
    examples.sample(POINTS, numbers, deadline.within(deadline.left / 4))
    examples.confirm(deadline.within(deadline.left / 6))
    if required:
        examples.sound.append(required)
    return _Inference(examples, numbers, trials, deadline, required).run()


def strength_at(pair: Pair, formula: Formula, trials: Trials, deadline: Deadline) -> Strength:
    """Of a precondition that was learned on another instance of the family."""
    examples = Examples(pair, trials)
    examples.sample(POINTS // 10, _numbers_in(pair), deadline)
    [bit] = terms_of([formula.expression], examples.arguments, examples.settings)
    found = strength(bit.eq(1), examples, trials, deadline)
    return found if isinstance(found, Strength) else Strength.UNKNOWN


class _Inference:
    def __init__(
        self,
        examples: Examples,
        numbers: Sequence[int],
        trials: Trials,
        deadline: Deadline,
        required: Point | None,
    ) -> None:
        self._examples, self._trials, self._deadline = examples, trials, deadline
        self._required = required
        others = [each for each in examples.arguments if each not in examples.constants]
        self._predicates = predicates_on(examples.constants, others, numbers)
        expressions = [predicate.expression for predicate in self._predicates]
        self._bits = terms_of(expressions, examples.arguments, examples.settings)
        self._terms: dict[object, Term] = {}
        for predicate, bit in zip(self._predicates, self._bits, strict=True):
            self._terms[predicate.expression] = bit.eq(1)
            self._terms[predicate.negated().expression] = bit.eq(0)
        self._positions: dict[Point, int] = {}
        self._accepted = [0] * len(self._predicates)

    def run(self) -> list[Precondition]:
        simplest = self._simple()
        if simplest and self._deadline.left <= 0:
            return [Precondition(simplest)]
        weakest = self._weakest()
        if weakest and len(weakest.formula.predicates) == 1:
            return [weakest]
        simplest = simplest or self._simple()  # there may be sound points by now
        found = [simplest, *self._alternative_to(simplest)] if simplest else []
        if not weakest:
            return [Precondition(formula) for formula in found]
        size = len(weakest.formula.predicates)
        return [*(Precondition(each) for each in found if len(each.predicates) < size), weakest]

    def _simple(self, ignored: Sequence[Point] = ()) -> Formula | None:
        required = [self._required] if self._required else []
        spare = [*ignored, *self._examples.degenerate()]
        return self._unrefuted(lambda learn: learn.simple(self._set(required), self._set(spare)))

    def _alternative_to(self, first: Formula) -> list[Formula]:
        """The points that one conjunction leaves out may be those that the author had in mind."""
        admitted, least = self._admitted_by(first), WORTH_NAMING * len(self._examples.sound)
        if self._required or len(self._examples.sound) - len(admitted) < least:
            return []
        other = self._simple(ignored=admitted)
        return [other] if other and len({*self._admitted_by(other)} - {*admitted}) >= least else []

    def _admitted_by(self, formula: Formula) -> list[Point]:
        sound = self._examples.sound
        [holds] = columns([self._term_of(formula)], self._examples.variables, sound)
        return list(compress(sound, holds))

    def _weakest(self) -> Precondition | None:
        """Widen the formula by each sound point that the solver finds outside it."""
        best = None
        for _ in range(MOST_WIDENINGS):
            formula = self._unrefuted(Learner.exact)
            if not formula and self._examples.sound:
                break
            holds = self._term_of(formula) if formula else FALSE
            deadline = self._deadline.within(self._deadline.left / 3)
            found = strength(holds, self._examples, self._trials, deadline)
            if isinstance(found, Strength):
                return Precondition(formula, found) if formula else None
            if formula and not best:
                best = Precondition(formula)
            self._examples.sound.append(found)
            if self._deadline.left <= 0:
                break
        return best

    def _unrefuted(self, learn: Callable[[Learner], Formula | None]) -> Formula | None:
        examples = self._examples
        for _ in range(MOST_ROUNDS):
            if not examples.sound or not (formula := learn(self._learner())):
                break
            failure = self._term_of(formula) & examples.fails
            answer = self._trials.solve(failure, examples.query, GLANCE_SECONDS)
            if not isinstance(answer, Sat):
                return formula
            examples.learn_from(answer.model)
            if self._deadline.left <= 0:
                break
        return None

    def _learner(self) -> Learner:
        examples = self._examples
        known = dict.fromkeys((*examples.sound, *examples.unsound))
        if new := [point for point in known if point not in self._positions]:
            shift = len(self._positions)
            self._positions |= {point: shift + number for number, point in enumerate(new)}
            answers = columns(self._bits, examples.variables, new)
            self._accepted = [
                old | set_of(column) << shift
                for old, column in zip(self._accepted, answers, strict=True)
            ]
        unsound = self._set(examples.unsound)
        sound = self._set(examples.sound) & ~unsound
        return Learner(self._predicates, self._accepted, sound, unsound)

    def _set(self, some: Sequence[Point]) -> int:
        return sum({1 << self._positions[point] for point in some})

    def _term_of(self, formula: Formula) -> Term:
        outer, inner = (any_of, all_of) if formula.outer == "or" else (all_of, any_of)
        return outer(inner(self._terms[p.expression] for p in group) for group in formula.groups)


def _numbers_in(pair: Pair) -> list[int]:
    """Its integer literals and widths, with which a precondition may compare a constant."""
    found = [number for number in dict.fromkeys(_integers_in(pair)) if number not in (-1, 0, 1)]
    return found[:MOST_NUMBERS]


def _integers_in(pair: Pair) -> Iterator[int]:
    widths: dict[int, None] = {}
    for op in (*pair.source.ops(), *pair.target.ops()):
        for result in (each for each in op.results if is_integer(each.type)):
            widths[width_of(result.type)] = None
            match op.attributes.get("value"):
                case int(number) | Dense(bits=(number,)):
                    yield int(number)
    yield from widths if len(widths.keys() - {1}) > 1 else ()
