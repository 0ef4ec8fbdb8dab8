"""Reductions. Each step is an elementwise op, with the reduction's flags."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, cast

from semantics.dialects.arith.extremes import survivor
from semantics.dialects.arith.values import select_scalar
from semantics.dialects.vector.grid import Grid, Index, indices, tabulate
from semantics.dialects.vector.region_mask import region_mask
from semantics.dialects.vector.signatures import axes_of, operand_axes, require_fit
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.floats.arithmetic import any_nan
from semantics.floats.fastmath import apply_flags
from semantics.floats.formats import FloatFormat
from semantics.ir.flags import case_of
from semantics.ir.types import element_of
from semantics.readings import Assumption
from semantics.terms import TRUE, Symbol, constant
from semantics.values import Float, Int, Scalar, Shaped, Value, where

IN_ORDER = Assumption(
    "element-order",
    "A float sum or product over a vector goes in element order, from the accumulator. A sum "
    "without one starts from either zero.",
)

MASKED_OFF = Assumption(
    "masked-off", "A masked-off element counts as the reduction's neutral one, even if poison."
)

Flags = frozenset[str]

_INTEGER_KINDS = {
    **{kind: f"arith.{kind}i" for kind in ("add", "mul", "and", "or", "xor")},
    **{kind: f"arith.{kind}" for kind in ("minsi", "minui", "maxsi", "maxui")},
}
_FLOAT_KINDS = {
    **{kind: f"arith.{kind}f" for kind in ("add", "mul")},
    **{
        kind: f"arith.{kind}"
        for kind in ("minnumf", "maxnumf", "minimumf", "maximumf", "minimumnumf", "maximumnumf")
    },
}
_SIGNALLING = {"arith.minnumf", "arith.maxnumf", "llvm.intr.minnum", "llvm.intr.maxnum"}


def combiner(run: Run, kind: str) -> str:
    """The op that a kind of reduction combines the result's elements with."""
    kinds = _FLOAT_KINDS if isinstance(run.element_type, FloatFormat) else _INTEGER_KINDS
    if kind not in kinds:
        raise Unsupported("attribute", f"kind {kind} of {run.op.name} on {run.element_type}")
    return kinds[kind]


def _zero(run: Run, format: FloatFormat) -> Float:
    if format.is_scale:
        raise Unsupported("type", f"{format}, which has no zero, in {run.op.name}")
    return Float.of(format, 0)


def neutral(run: Run, kind: str, fastmath: Flags = frozenset()) -> Scalar:
    """The element that leaves such a reduction unchanged, and that the flags do not poison."""
    format, width = run.element_type, run.result_width
    if not isinstance(format, FloatFormat):
        top = 1 << (width - 1)
        numbers = {"mul": 1, "and": -1, "minui": -1, "minsi": top - 1, "maxsi": top}
        return Int.of(numbers.get(kind, 0), width)
    if kind in ("add", "mul"):
        return _zero(run, format).negated() if kind == "add" else Float.of(format, 1)
    if not format.is_ieee:
        raise Unsupported("type", f"{format} in a masked {kind} reduction")
    if kind.endswith("numf") and "nnan" not in fastmath:
        return Float.from_bits(constant(format.nan, width), format)
    highest = format.largest if "ninf" in fastmath else format.infinity
    bound = Float.from_bits(constant(highest, width), format)
    return bound if kind.startswith("min") else bound.negated()


def combined(
    run: Run, op: str, elements: Sequence[Scalar], fastmath: Flags = frozenset()
) -> Scalar:
    """The elements, joined from left to right by the elementwise op of this name."""
    first = elements[0]
    if isinstance(first, Float) and len(elements) == 1:  # it is still arithmetic, with flags
        with run.computing_on(elements):
            alone: Scalar = apply_flags(
                run,
                lambda x: any_nan(run, x.format, x.number),
                elements,
                fastmath,
                Symbol("reduce"),
            )
        return alone.poisoned(first.poison)
    if op in (_FLOAT_KINDS["add"], _FLOAT_KINDS["mul"]) and len(elements) > 2:
        run.assume(IN_ORDER)
    apply = run.settings.registry.ops[op].apply
    flags = {"fastmath": fastmath} if isinstance(first, Float) else {}

    def step(a: Scalar, b: Scalar) -> Any:
        with run.computing_on((a, b)):
            return apply(run, a, b, **flags).poisoned(a.poison | b.poison)

    total = reduce(step, elements)
    if isinstance(total, Float) and op in _SIGNALLING and len(elements) > 2:
        floats = cast(Sequence[Float], elements)
        number = survivor(run, total.number, floats, (TRUE,) * len(floats))
        with run.computing_on(floats):
            return any_nan(run, total.format, number).poisoned(total.poison)
    return total


def _unmasked(run: Run, value: Value, kind: Flags, fastmath: Flags) -> Grid:
    """The elements to reduce, with the neutral one for each that is masked off."""
    source = Grid.of(run, 0, value)
    if (mask := region_mask(run)) is None:
        return source
    run.assume(MASKED_OFF)
    padding = neutral(run, case_of(kind), fastmath)
    pairs = zip(mask, source.elements, strict=True)
    return Grid(source.shape, [select_scalar(run, is_set, x, padding) for is_set, x in pairs])


@per_lane("vector.reduction")
def reduction(
    run: Run, value: Value, *accumulator: Scalar, kind: Flags, fastmath: Flags = frozenset()
) -> Scalar:
    elements = [*accumulator, *_unmasked(run, value, kind, fastmath).elements]
    op = combiner(run, case_of(kind))
    total = combined(run, op, elements, fastmath)
    if accumulator or "add" not in kind or not isinstance(total, Float):
        return total
    if "nsz" in fastmath:  # it already gives either zero
        return total
    # MLIR's folds start from the first element, and its lowering from +0, which turns -0 into +0.
    run.assume(IN_ORDER)
    from_zero = combined(run, op, [_zero(run, total.format), *elements], fastmath)
    chosen: Scalar = where(run.either("start", total.number), from_zero, total)
    return chosen


@per_lane("vector.multi_reduction")
def multi_reduction(
    run: Run,
    value: Value,
    accumulator: Value,
    *,
    kind: Flags,
    reduction_dims: Index,
    fastmath: Flags = frozenset(),
) -> Value:
    require_fit(run, set(reduction_dims) <= set(range(len(operand_axes(run, 0)))))
    source, start = _unmasked(run, value, kind, fastmath), Grid.of(run, 1, accumulator)
    groups = {index: [start[index]] for index in indices(start.shape)}
    for index in indices(source.shape):
        kept = tuple(at for axis, at in enumerate(index) if axis not in reduction_dims)
        groups[kept].append(source[index])
    op = combiner(run, case_of(kind))
    return tabulate(run, lambda index: combined(run, op, groups[index], fastmath))


@per_lane("vector.scan")
def scan(
    run: Run, value: Value, initial: Value, *, kind: Flags, reduction_dim: int, inclusive: bool
) -> tuple[Value, Value]:
    """Only an exclusive scan starts from the initial value. The second result is its last row."""
    others = [each for at, each in enumerate(operand_axes(run, 0)) if at != reduction_dim]
    row = run.op.operands[1].type
    require_fit(run, (axes_of(run, row), element_of(row)) == (others, run.element_type))
    source, start, axis = Grid.of(run, 0, value), Grid.of(run, 1, initial), reduction_dim
    op, totals = combiner(run, case_of(kind)), dict[Index, Scalar]()
    if op in (_FLOAT_KINDS["add"], _FLOAT_KINDS["mul"]):
        run.assume(IN_ORDER)
    for index in indices(source.shape):
        head, at, tail = index[:axis], index[axis], index[axis + 1 :]
        before = (*head, at - 1, *tail)
        if at == 0:
            totals[index] = source[index] if inclusive else start[head + tail]
        else:
            totals[index] = combined(
                run, op, [totals[before], source[index if inclusive else before]]
            )
    last = (total for index, total in totals.items() if index[axis] == source.shape[axis] - 1)
    return Shaped(tuple(totals.values())), Shaped(tuple(last))
