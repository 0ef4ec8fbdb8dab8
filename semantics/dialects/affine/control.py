"""Conditionals and loops whose conditions and bounds are affine."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from semantics.dialects.affine.exact import Exact, evaluate, greatest, least, poison_of
from semantics.dialects.cf import split_on
from semantics.dialects.scf.loops import Range, run_counted
from semantics.dialects.scf.parallel import Reduction, run_parallel
from semantics.dialects.scf.regions import alternatives
from semantics.dialects.vector.reduction import combined, neutral
from semantics.errors import Unsupported
from semantics.execution.frame import Frame
from semantics.execution.registry import control
from semantics.execution.run import Run
from semantics.floats.formats import FloatFormat
from semantics.ir import Dense
from semantics.ir.affine import AffineMap, IntegerSet
from semantics.ir.types import IntType
from semantics.terms import all_of, any_of
from semantics.values import Int, Lanes, Mask, as_scalar


def _in_each_lane(run: Run, map: AffineMap, operands: Sequence[Lanes]) -> list[list[Exact]]:
    return [evaluate(run, map, [lanes[lane] for lanes in operands]) for lane in run.each_lane()]


@control("affine.if")
def conditional(frame: Frame, *operands: Lanes, condition: IntegerSet) -> list[Lanes]:
    run = frame.run

    def holds(values: list[Exact]) -> Int:
        pairs = zip(values, condition.is_equality, strict=True)
        met = all_of(v.wide.eq(0) if is_equality else v.wide.sge(0) for v, is_equality in pairs)
        return Int.boolean(met).poisoned(any_of(poison_of(run, value) for value in values))

    truths = tuple(map(holds, _in_each_lane(run, condition.constraints, operands)))
    return alternatives(frame, run.op.regions, split_on(run, truths, run.mask))


def _bounds(
    run: Run,
    tightest: Callable[[Run, Sequence[Exact]], Int],
    map: AffineMap,
    operands: Sequence[Lanes],
    groups: Sequence[int],
) -> list[Lanes]:
    """One bound from each group of consecutive results of the map."""
    rows = _in_each_lane(run, map, operands)
    spans = pairwise(accumulate(groups, initial=0))
    return [tuple(tightest(run, row[start:end]) for row in rows) for start, end in spans]


def _range(run: Run, lower: Lanes, upper: Lanes, step: int) -> Range:
    return Range.checked(run, lower, upper, (Int.of(step, run.layout.index_width),) * len(lower))


@control("affine.for")
def counted_loop(
    frame: Frame,
    *operands: Lanes,
    lower_bound_map: AffineMap,
    upper_bound_map: AffineMap,
    step: int,
) -> list[Lanes]:
    run, split = frame.run, lower_bound_map.operand_count
    (lower,) = _bounds(run, greatest, lower_bound_map, operands, [len(lower_bound_map.results)])
    (upper,) = _bounds(
        run, least, upper_bound_map, operands[split:], [len(upper_bound_map.results)]
    )
    initial = operands[split + upper_bound_map.operand_count :]
    return run_counted(frame, _range(run, lower, upper, step), initial)


@control("affine.parallel")
def parallel_loop(
    frame: Frame,
    *operands: Lanes,
    lower_bounds_map: AffineMap,
    lower_bounds_groups: Dense,
    upper_bounds_map: AffineMap,
    upper_bounds_groups: Dense,
    steps: tuple[int, ...] = (),
    reductions: tuple[int, ...] = (),
) -> list[Lanes]:
    run, split = frame.run, lower_bounds_map.operand_count

    def sizes(groups: Dense) -> Sequence[int]:
        return groups.bits * len(steps) if len(groups.bits) == 1 else groups.bits

    lower = _bounds(run, greatest, lower_bounds_map, operands, sizes(lower_bounds_groups))
    upper = _bounds(run, least, upper_bounds_map, operands[split:], sizes(upper_bounds_groups))
    ranges = [_range(run, *each) for each in zip(lower, upper, steps, strict=True)]
    return run_parallel(frame, ranges, [_reduction(run, *each) for each in enumerate(reductions)])


# As `arith` numbers the kinds: the op that combines two values, and the vector reduction like it.
_KINDS = {
    0: ("addf", "add"),
    1: ("addi", "add"),
    2: ("andi", "and"),
    4: ("maximumf", "maximumf"),
    5: ("maxnumf", "maxnumf"),
    6: ("maxsi", "maxsi"),
    7: ("maxui", "maxui"),
    8: ("minimumf", "minimumf"),
    9: ("minnumf", "minnumf"),
    10: ("minsi", "minsi"),
    11: ("minui", "minui"),
    12: ("mulf", "mul"),
    13: ("muli", "mul"),
    14: ("ori", "or"),
    15: ("xori", "xor"),
}


def _reduction(run: Run, number: int, kind: int) -> Reduction:
    result = run.op.results[number]
    name, like = _KINDS.get(kind, ("", ""))
    if not name or not isinstance(result.type, FloatFormat if name.endswith("f") else IntType):
        raise Unsupported("attribute", f"reduction {kind} of {run.op.name} on {result.type}")
    op_name = f"arith.{name}"
    with run.as_op(replace(run.op, results=(result,))):
        # MLIR starts a float sum from +0, though only -0 leaves every sum unchanged.
        start = run.inputs.zero(result.type) if like == "add" else neutral(run, like)

    def combine(total: Lanes, value: Lanes, mask: Mask) -> Lanes:
        return (combined(run, op_name, [as_scalar(total[0]), as_scalar(value[0])]),)

    return Reduction((start,), combine, op_name)
