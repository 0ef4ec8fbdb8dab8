"""Evaluating terms on many models at once, with NumPy. It agrees with `meaning.py` on every op.

A column holds one term's value in each model: Booleans, unsigned integers (Python's own past 64
bits), or NumPy's floats for f16, f32 and f64. A float in any other format is held as its bits.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from semantics.floats.formats import BF16, F16, F32, F64, FloatFormat, Rounding
from semantics.terms.batch_rounding import bf16_from_f32, f32_from_bf16, fma, sum_rounded_up
from semantics.terms.meaning import meaning_of
from semantics.terms.symbols import always_zero
from semantics.terms.term import BOOL, Sort, Term
from semantics.terms.traversal import subterms

Column: TypeAlias = NDArray[Any]
Operation: TypeAlias = Callable[..., Column]

BATCH_BITS = 16  # columns of this many rows stay in the processor's cache
SLOW_STEP = 500  # what an op costs for each row if NumPy cannot do it, in NumPy's steps
_FLOATS: dict[Sort, type[np.floating[Any]]] = {F16: np.float16, F32: np.float32, F64: np.float64}
_THROUGH_F32 = {
    *("fp.add", "fp.mul", "fp.div", "fp.sqrt", "convert", "fp.neg", "fp.abs", "fp.lt", "fp.eq"),
    *("fp.isNaN", "fp.isInfinite", "fp.isZero", "fp.isNegative"),
}


def bits_type(sort: Sort) -> np.dtype[Any]:
    """The type of a column of bit patterns."""
    width = sort if isinstance(sort, int) else sort.width
    return np.dtype(bool) if sort == BOOL else np.min_scalar_type((1 << width) - 1)


def from_bits(bits: Column, sort: Sort) -> Column:
    bits = bits.astype(bits_type(sort), copy=False)
    return bits.view(_FLOATS[sort]) if sort in _FLOATS else bits


def to_bits(column: Column, sort: Sort) -> Column:
    """Any NaN gives the default one."""
    if sort not in _FLOATS:
        return column
    assert isinstance(sort, FloatFormat)
    return _select(
        np.isnan(column), np.full(1, sort.nan, bits_type(sort)), column.view(bits_type(sort))
    )


def every_assignment(variables: Sequence[Term]) -> Iterator[dict[Term, Column]]:
    """Batches that between them give the variables, of 64 bits in all, every value."""
    total = sum(variable.width or 1 for variable in variables)
    rows = np.arange(1 << min(total, BATCH_BITS), dtype=bits_type(max(total, 1)))
    for first in range(0, 1 << total, len(rows)):
        numbers, columns = rows + rows.dtype.type(first), {}
        for variable in variables:
            width = variable.width or 1
            columns[variable] = (numbers & ((1 << width) - 1)).astype(bits_type(variable.sort))
            numbers = numbers >> width
        yield columns


class BatchEvaluator:
    """An uninterpreted function takes the value that an empty model gives it."""

    def __init__(self, *roots: Term) -> None:
        self._roots = roots
        self._terms = subterms(roots)
        self._operations = {term: _operation(term) for term in self._terms if term.args}
        self._constants = {
            term: from_bits(np.array([term.payload], bits_type(term.sort)), term.sort)
            for term in self._terms
            if term.is_constant
        }
        self._uses = dict(Counter([*roots, *(arg for term in self._terms for arg in term.args)]))
        slow = sum(map(_is_slow, self._operations, self._operations.values()))
        self.steps_per_row = len(self._terms) + SLOW_STEP * slow

    def __call__(self, variables: Mapping[Term, Column]) -> list[Column]:
        """A column for each root, from a column of bits for each variable."""
        columns, uses, pending = {**self._constants, **variables}, self._uses.copy(), [*self._roots]
        with np.errstate(all="ignore"):
            while pending:
                if (term := pending.pop()) in columns:
                    continue
                needed = _needed(term, columns)
                if missing := [arg for arg in needed if arg not in columns]:
                    pending += [term, *missing]
                    continue
                operands = [columns[arg] for arg in needed]
                is_one_arm = len(needed) < len(term.args)
                columns[term] = operands[0] if is_one_arm else self._operations[term](*operands)
                for arg in term.args:
                    uses[arg] -= 1
                    if not uses[arg]:
                        columns.pop(arg, None)
        rows = max(map(len, variables.values()), default=1)
        return [_widened(columns[root], rows) for root in self._roots]


def _needed(term: Term, columns: Mapping[Term, Column]) -> Sequence[Term]:
    """Neighbouring inputs mostly take one arm of a select, and then the other is not computed."""
    if term.op != "ite":
        return term.args
    condition, then, otherwise = term.args
    if condition not in columns:
        return [condition]
    taken = np.count_nonzero(columns[condition])
    return [otherwise] if not taken else [then] if taken == len(columns[condition]) else term.args


def _widened(column: Column, rows: int) -> Column:
    return column if len(column) == rows else np.full(rows, column[0], column.dtype)


def _is_slow(term: Term, operation: Operation) -> bool:
    is_row_by_row = isinstance(operation, partial) and operation.func is _row_by_row
    return is_row_by_row or any(bits_type(part.sort).hasobject for part in (term, *term.args))


def _operation(term: Term) -> Operation:
    sorts = [term.sort, *(arg.sort for arg in term.args)]
    match term.op:
        case "not":
            return np.logical_not
        case "and" | "or":
            return lambda *columns: reduce(partial(_connect, term.op == "or"), columns)
        case "ite":
            return np.where
        case "=" if sorts[1] in _FLOATS:
            return partial(_are_same_floats, bits_type(sorts[1]))
        case "=":
            return np.equal
        case "call" if term.payload.typical is always_zero:
            return lambda *_: np.zeros(1, bits_type(term.sort))
        case "call" if term.payload.in_batches:
            return cast(Operation, term.payload.in_batches)
        case "call":
            return partial(_row_by_row, term)
    if all(isinstance(sort, int) for sort in sorts):
        return _bit_vector_operation(term)
    if BF16 in sorts and (through_f32 := _bf16_operation(term)):
        return through_f32
    is_native = all(isinstance(sort, int) or sort in _FLOATS for sort in sorts)
    return (is_native and _float_operation(term)) or partial(_row_by_row, term)


def _connect(is_or: bool, a: Column, b: Column) -> Column:
    """NumPy is ten times slower on a column of Booleans with a constant than with another."""
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if len(short) == 1:
        return short if short[0] == is_or else long
    return np.logical_or(a, b) if is_or else np.logical_and(a, b)


def _are_same_floats(bits: np.dtype[Any], a: Column, b: Column) -> Column:
    both_nan = _connect(False, np.isnan(a), np.isnan(b))
    return _connect(True, a.view(bits) == b.view(bits), both_nan)


def _select(condition: Column, then: Column, otherwise: Column) -> Column:
    """Counting is far quicker than selecting."""
    taken = np.count_nonzero(condition)
    if 0 < taken < len(condition):
        return np.where(condition, then, otherwise)
    return then if taken else otherwise


def _row_by_row(term: Term, *columns: Column) -> Column:
    def meaning(*values: int) -> int:
        if term.op == "call":
            return int(term.payload.value({}, values, term.width))
        first, last = term.args[0].sort, term.args[-1].sort
        return meaning_of(term.op, term.sort, first, last, term.payload)(*values)

    pairs = zip(columns, term.args, strict=True)
    arguments = [to_bits(column, arg.sort).astype(object) for column, arg in pairs]
    return from_bits(np.frompyfunc(meaning, len(arguments), 1)(*arguments), term.sort)


def _bit_vector_operation(term: Term) -> Operation:
    width, low, result = term.args[0].width, term.payload, bits_type(term.sort)
    mask, top, result_mask = (1 << width) - 1, 1 << (width - 1), (1 << term.width) - 1

    def sign_fill(a: Column) -> Column:
        return -(a >> (width - 1)) & mask

    def negated_if(fill: Column, a: Column) -> Column:
        return np.asarray(np.subtract(a ^ fill, fill) & mask)

    def quotient(a: Column, b: Column) -> Column:
        return np.where(b == 0, np.full(1, mask, result), a // np.maximum(b, 1))

    def signed_quotient(a: Column, b: Column) -> Column:
        x, y = sign_fill(a), sign_fill(b)
        return negated_if(x ^ y, quotient(negated_if(x, a), negated_if(y, b)))

    def shifted(shift: Operation, a: Column, by: Column) -> Column:
        return np.where(by < width, shift(a, np.minimum(by, width)) & mask, np.zeros(1, result))

    operations: dict[str, Operation] = {
        "bvadd": lambda a, b: (a + b) & mask,
        "bvsub": lambda a, b: (a - b) & mask,
        "bvmul": lambda a, b: (a * b) & mask,
        "bvand": np.bitwise_and,
        "bvor": np.bitwise_or,
        "bvxor": np.bitwise_xor,
        "bvudiv": quotient,
        "bvurem": lambda a, b: (a - quotient(a, b) * b) & mask,
        "bvsdiv": signed_quotient,
        "bvsrem": lambda a, b: (a - signed_quotient(a, b) * b) & mask,
        "bvshl": partial(shifted, np.left_shift),
        "bvlshr": partial(shifted, np.right_shift),
        "bvashr": lambda a, b: shifted(np.right_shift, a ^ sign_fill(a), b) ^ sign_fill(a),
        "bvult": np.less,
        "bvslt": lambda a, b: (a ^ top) < (b ^ top),
        "extract": lambda a: ((a >> low) & result_mask).astype(result),
        "zero_extend": lambda a: a.astype(result),
        "sign_extend": lambda a: ((a ^ top).astype(result) - top) & result_mask,
        "concat": lambda a, b: a.astype(result) << (term.width - width) | b.astype(result),
    }
    return operations[term.op]


def _float_operation(term: Term) -> Operation | None:
    """None where NumPy would not round as asked."""
    first, to = term.args[0].sort, _FLOATS.get(term.sort)
    exact: dict[str, Operation] = {
        "from_bits": lambda a: from_bits(a, term.sort),
        "to_bits": lambda a: to_bits(a, first),
        "fp.neg": np.negative,
        "fp.abs": np.abs,
        "fp.lt": np.less,
        "fp.eq": np.equal,
        "fp.isNaN": np.isnan,
        "fp.isInfinite": np.isinf,
        "fp.isZero": lambda a: a == 0,
        "fp.isNegative": lambda a: np.signbit(a) & ~np.isnan(a),
        "extreme": lambda a, b: _extreme(a, b, *term.payload),
    }
    to_nearest: dict[str, Operation] = {
        "fp.add": np.add,
        "fp.mul": np.multiply,
        "fp.div": np.divide,
        "fp.sqrt": np.sqrt,
        "convert": lambda a: a.astype(to),
    }
    if first in (F16, F32):
        to_nearest["fp.fma"] = fma
    if isinstance(first, int) and first <= 53:  # a double holds it, so only one step rounds
        top = 1 << (first - 1)
        to_nearest["from_unsigned"] = lambda a: a.astype(np.float64).astype(to)
        to_nearest["from_signed"] = lambda a: ((a ^ top).astype(np.float64) - top).astype(to)
    if term.op == "fp.add" and term.payload is Rounding.UPWARD:
        return sum_rounded_up
    if term.op == "fp.roundToIntegral":
        return _TO_INTEGRAL[term.payload]
    if term.op in ("fp.to_sbv", "fp.to_ubv") and term.width <= 62:
        return partial(_to_integer, term)
    return (
        exact.get(term.op)
        or (term.payload is Rounding.NEAREST_EVEN and to_nearest.get(term.op))
        or None
    )


def _bf16_operation(term: Term) -> Operation | None:
    """Through f32, which has the same range and so many more bits that rounding twice is safe."""
    if term.op in ("from_bits", "to_bits"):
        return lambda a: bf16_from_f32(f32_from_bf16(a))  # for the one NaN
    is_safe = term.op in _THROUGH_F32 and term.payload in (None, Rounding.NEAREST_EVEN)
    sorts = [term.sort, *(arg.sort for arg in term.args)]
    if not is_safe or any(sort not in (BF16, F32, BOOL) for sort in sorts):
        return None
    wide, *operands = (F32 if sort == BF16 else sort for sort in sorts)
    arguments = tuple(Term("variable", sort, (), "") for sort in operands)
    in_f32 = _operation(Term(term.op, wide, arguments, term.payload))

    def operation(*columns: Column) -> Column:
        pairs = zip(columns, sorts[1:], strict=True)
        result = in_f32(*(f32_from_bf16(x) if sort == BF16 else x for x, sort in pairs))
        return bf16_from_f32(result) if term.sort == BF16 else result

    return operation


def _extreme(a: Column, b: Column, largest: bool, number_wins: bool) -> Column:
    is_below = (a < b) | (np.signbit(a) & ~np.signbit(b))
    ordered = np.where(is_below != largest, a, b)
    if_a, if_b = (b, a) if number_wins else (a, b)
    return np.where(np.isnan(a), if_a, np.where(np.isnan(b), if_b, ordered))


def _to_integer(term: Term, a: Column) -> Column:
    """Out of range it wraps, and an infinity or NaN gives 0."""
    wrapped = _select(np.isfinite(a), a, np.zeros(1, a.dtype)).astype(np.float64)
    if np.abs(wrapped).max() >= 2.0**63:
        wrapped = np.fmod(wrapped, 2.0**term.width)
    return (wrapped.astype(np.int64) & ((1 << term.width) - 1)).astype(bits_type(term.sort))


def _round_half_away(a: Column) -> Column:
    whole = np.trunc(a)
    return np.where(np.abs(a - whole) >= 0.5, whole + np.sign(a), whole)


_TO_INTEGRAL: dict[Rounding, Operation] = {
    Rounding.NEAREST_EVEN: np.rint,
    Rounding.NEAREST_AWAY: _round_half_away,
    Rounding.UPWARD: np.ceil,
    Rounding.DOWNWARD: np.floor,
    Rounding.TOWARD_ZERO: np.trunc,
}
