"""The ops that compute indices."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate

from semantics.dialects.affine.exact import (
    DIVISORS,
    Exact,
    as_divisor,
    as_index,
    evaluate,
    greatest,
    indices,
    least,
)
from semantics.dialects.scf.parallel import DYNAMIC
from semantics.execution.registry import elementwise, per_lane
from semantics.execution.run import Run
from semantics.ir.affine import AffineMap
from semantics.terms import any_of
from semantics.values import Int


@per_lane("affine.apply")
def apply(run: Run, *operands: Int, map: AffineMap) -> Int:
    return indices(run, map, operands)[0]


@per_lane("affine.min")
def minimum(run: Run, *operands: Int, map: AffineMap) -> Int:
    return least(run, evaluate(run, map, operands))


@per_lane("affine.max")
def maximum(run: Run, *operands: Int, map: AffineMap) -> Int:
    return greatest(run, evaluate(run, map, operands))


def _basis(static: Sequence[int], dynamic: Sequence[Int], width: int) -> list[Exact]:
    pending = iter(dynamic)
    return [Exact.of(next(pending)) if n == DYNAMIC else Exact.number(n, width) for n in static]


def _trailing_products(basis: Sequence[Exact]) -> list[Exact]:
    """Each element times all those after it."""
    return list(accumulate(reversed(basis), Exact.__mul__))[::-1]


@elementwise("affine.delinearize_index")
def delinearize(
    run: Run, linear: Int, *dynamic: Int, static_basis: tuple[int, ...] = ()
) -> tuple[Int, ...]:
    basis = [as_divisor(run, size) for size in _basis(static_basis, dynamic, linear.width)]
    strides = [as_divisor(run, stride) for stride in _trailing_products(basis)]
    whole = Exact.of(linear)
    if strides:  # a bad basis spoils every result
        whole = replace(whole.poisoned(strides[0].poison), overflowed=strides[0].overflowed)
    if len(basis) == len(run.op.results):
        run.assume(DIVISORS)
        whole = whole.poisoned(linear.is_negative | ~whole.is_less(strides.pop(0)))
    rests = [whole, *(whole.mod(stride) for stride in strides)]
    results = [*map(Exact.floordiv, rests, strides), rests[-1]]
    return tuple(as_index(run, result) for result in results)


@elementwise("affine.linearize_index")
def linearize(
    run: Run,
    *operands: Int,
    operand_segment_sizes: tuple[int, ...],
    static_basis: tuple[int, ...] = (),
    disjoint: bool = False,
) -> Int:
    count = operand_segment_sizes[0]
    parts = [Exact.of(operand) for operand in operands[:count]]
    basis = _basis(static_basis, operands[count:], operands[0].width)
    strides = _trailing_products(basis[len(basis) - (count - 1) :])
    total = reduce(Exact.__add__, [*map(Exact.__mul__, parts, strides), parts[-1]])
    if disjoint:
        run.assume(DIVISORS)
        too_large = (~a.is_less(b) for a, b in zip(parts[::-1], basis[::-1], strict=False))
        negative = (value.bits.slt(0) for value in (*parts[1:], *basis))
        total = total.poisoned(any_of([*too_large, *negative]))
    return as_index(run, total)
