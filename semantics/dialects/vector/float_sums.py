"""A sum of float products whose order, and whether its steps are fused, no spec gives."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import TypeAlias, cast

from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.floats.arithmetic import ROUNDING, any_nan
from semantics.floats.relaxing import deviation
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, any_of, fp, ite
from semantics.values import Float, Int, Scalar

Factors: TypeAlias = tuple[Int, Scalar, Scalar]  # a mask bit, and two numbers to multiply
_Terms: TypeAlias = Sequence[tuple[Term, Term, Term]]

ANY_ORDER = Assumption(
    "contraction-order",
    "A float vector.contract adds its products in any order, fused or not. One in the target is "
    "matched only by those in the source that have the same products in the same order.",
)

_FRACTION_BITS = 2


def sum_of_products(run: Run, start: Float, factors: Sequence[Factors]) -> Float:
    format = start.format
    if not format.is_ieee:
        raise Unsupported("type", f"{format} in {run.op.name}")
    run.assume(ROUNDING)
    run.assume(ANY_ORDER)
    run.approximates(f"the difference may come from the order in which {run.op.name} adds")
    terms = [(on.is_true, cast(Float, a).number, cast(Float, b).number) for on, a, b in factors]
    if run.goal is Goal.REFUTATION:
        number = fp.add(reduce(fp.add, _products(terms)), start.number)
        if run.polarity is Polarity.OVER:
            anything = fp.from_bits(run.choose("order", format.width), format)
            flips = run.either("rearranged zero", number) & fp.is_zero(number)
            exact = ite(flips, fp.negate(number), number)
            number = ite(_never_rounds(start.number, terms), exact, anything)
    elif run.polarity is Polarity.OVER:
        number = _in_any_order(start.number, terms, len(_unmasked(terms)))
    else:
        number = run.pick("order", _usual_orders(run, start.number, terms))
    poison = any_of(on.poison | (on.is_true & (a.poison | b.poison)) for on, a, b in factors)
    operands = (_quiet_unless(on, cast(Float, x)) for on, *pair in factors for x in pair)
    with run.computing_on([start, *operands]):
        return any_nan(run, format, number).poisoned(start.poison | poison)


def _quiet_unless(is_set: Int, x: Float) -> Float:
    """A NaN that is masked off cannot make the result signal."""
    return replace(x, pattern=ite(is_set.is_true, x.pattern, x.format.nan), is_raw=False)


def _in_order(start: Term, terms: _Terms, step: Callable[[Term, Term, Term], Term]) -> Term:
    for is_set, a, b in terms:
        start = ite(is_set, step(a, b, start), start)
    return start


def _unfused(a: Term, b: Term, total: Term) -> Term:
    return fp.add(total, fp.multiply(a, b))


def _unmasked(terms: _Terms) -> _Terms:
    return [term for term in terms if term[0] is not FALSE]


def _in_any_order(start: Term, terms: _Terms, length: int) -> Term:
    """What a chain of contractions gives, each of which takes `length` of the products.

    Each step is an uninterpreted function of its own. If they were all one, two short contractions
    would equal a long one, which has more orders.
    """
    format = start.format
    for position, (is_set, a, b) in enumerate(_unmasked(terms)):
        name = f"contraction {format}, step {position % length} of {length}"
        # The total is the middle argument, so that only the factors commute.
        deviates, bits = deviation(name, format.width, (a, start, b), commutes=True)
        start = ite(is_set, ite(deviates, fp.from_bits(bits, format), _unfused(a, b, start)), start)
    return start


def _products(terms: _Terms) -> list[Term]:
    """One that is masked off is -0, which changes no sum."""
    return [ite(on, fp.multiply(a, b), fp.negate(fp.number(a.format, 0))) for on, a, b in terms]


def _usual_orders(run: Run, start: Term, terms: _Terms) -> list[Term]:
    """Those of MLIR's lowerings, and those of the same contraction whole or in equal tiles."""
    products = _products(terms)
    total = reduce(fp.add, products)
    from_zero = reduce(fp.add, products, fp.number(start.format, 0))
    # As in `vector.reduction`. With no product the accumulator is kept, as it is in a target.
    has_products = any_of(is_set for is_set, _, _ in terms)
    reduced = ite(run.either("start", total) & has_products, from_zero, total)
    count = len(_unmasked(terms))
    return [
        fp.add(reduced, start),
        *(_in_order(start, terms, step) for step in (fp.fma, _unfused)),
        *(_in_any_order(start, terms, n) for n in range(1, count + 1) if count % n == 0),
    ]


def _never_rounds(start: Term, terms: _Terms) -> Term:
    """Whether all numbers are so round and small that every order gives the exact sum."""
    format = start.format

    def is_round(number: Term, bits: int) -> Term:
        return fp.is_integer(fp.multiply(number, fp.number(format, 1, bits)))

    sizes = [(is_set, fp.absolute(a), fp.absolute(b)) for is_set, a, b in terms]
    largest = _in_order(fp.absolute(start), sizes, _unfused)
    return all_of(
        [
            is_round(start, 2 * _FRACTION_BITS),
            *(~is_set | is_round(x, _FRACTION_BITS) for is_set, *pair in terms for x in pair),
            fp.less(largest, fp.number(format, 1, format.precision - 2 * _FRACTION_BITS)),
        ]
    )
