"""`minnumf` and `maxnumf` of many numbers, which leave zeros and signalling NaNs open."""

from collections.abc import Sequence
from functools import partial, reduce

from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.floats.arithmetic import any_nan
from semantics.readings import Assumption
from semantics.terms import TRUE, Term, any_of, fp, ite
from semantics.values import Float, Mask

SIGNALLING_REDUCTION = Assumption(
    "reduction-signalling",
    "A minnumf or maxnumf reduction may go in any order, so with a signalling NaN among its "
    "elements it may give any of them.",
)
FEWEST_LEAVES = 8  # a solver can follow a smaller tree step by step


def with_either_zero(run: Run, extreme: Term, numbers: Sequence[Term]) -> Term:
    opposite = fp.negate(extreme)
    is_tie = fp.is_zero(extreme) & any_of(number.eq(opposite) for number in numbers)
    return ite(is_tie & run.either("zero of a tie", *numbers), opposite, extreme)


def survivor(run: Run, extreme: Term, elements: Sequence[Float], mask: Mask) -> Term:
    """In a reduction, a signalling NaN may swallow what meets it, and then lose to the next."""
    present = list(zip(mask, elements, strict=True))
    signals = any_of(guard & element.is_signalling for guard, element in present)
    numbers = [ite(guard, element.number, extreme.format.nan) for guard, element in present]
    run.assume(SIGNALLING_REDUCTION, signals)
    return ite(signals, run.pick("survivor", [extreme, *numbers]), extreme)


class _Trees(dict[tuple[bool, Term, Term], frozenset[Float]]):
    """By direction and by a result's number and pattern, the leaves that it was made from."""


def note_step(run: Run, result: Float, operands: Sequence[Float], *, largest: bool) -> None:
    """One op of what may be a tree that a reduction was lowered to."""
    is_wanted = run.layout.reduces_loosely and result.format.is_ieee
    if is_wanted and run.goal is Goal.PROOF and run.polarity is Polarity.OVER:
        trees = run.state(_Trees)
        parts = (trees.get((largest, x.number, x.pattern), {x}) for x in operands)
        trees[largest, result.number, result.pattern] = frozenset[Float]().union(*parts)


def as_reduction(run: Run, root: Float) -> Float:
    """For the root of a large tree, all that a reduction of its leaves may give.

    That includes whatever the tree may give, and is the same term as the source's reduction.
    """
    for largest in (False, True):
        leaves = run.state(_Trees).get((largest, root.number, root.pattern), frozenset())
        if len(leaves) < FEWEST_LEAVES:
            continue
        run.approximates("a tree of minnumf or maxnumf is taken for a reduction in any order")
        column = sorted(leaves, key=lambda leaf: (leaf.number.serial, leaf.pattern.serial))
        numbers = [leaf.number for leaf in column]
        best = reduce(partial(fp.extreme, largest=largest, number_wins=True), numbers)
        best = survivor(run, with_either_zero(run, best, numbers), column, (TRUE,) * len(column))
        with run.computing_on(column):
            return any_nan(run, root.format, best).poisoned(root.poison)
    return root
