"""The ops with which MLIR's tests make constants, and feed and question its range analysis."""

from semantics.dialects.arith.values import constant_value
from semantics.errors import Unsupported
from semantics.execution.events import lowered_spelling
from semantics.execution.registry import elementwise, per_lane
from semantics.execution.run import Run
from semantics.readings import Assumption
from semantics.terms import TRUE, Term, all_of, constant
from semantics.values import Int, Value, scalars_of

BOUNDS = Assumption(
    "test-bounds",
    "test.with_bounds is an input within its bounds, the same wherever they are the same. "
    "test.reflect_bounds is the identity, and UB outside the bounds that it states.",
)


per_lane("test.constant")(constant_value)


def _within(bits: Term, *bounds: int | None) -> Term:
    relations = zip((bits.uge, bits.ule, bits.sge, bits.sle), bounds, strict=True)
    return all_of(holds(bound) for holds, bound in relations if bound is not None)


@per_lane("test.with_bounds")
def with_bounds(run: Run, *, umin: int, umax: int, smin: int, smax: int) -> Value:
    inputs, layout, width = run.inputs, run.layout, run.result_width
    run.assume(BOUNDS)
    bounds = [bound % (1 << width) for bound in (umin, umax, smin, smax)]
    # The least value that both ranges hold, if there is one, starts one of them.
    if not any(_within(constant(least, width), *bounds) is TRUE for least in (umin, smin)):
        raise Unsupported("op", f"{run.op.name} with bounds that no value meets")
    name = f"bounded {list(map(hex, bounds))} {lowered_spelling(layout, run.result_type)}"
    value = inputs.arbitrary(run.result_type, inputs.name(name, run.lane), defined=True)
    inputs.axioms += [_within(scalar.bits, *bounds) for scalar in scalars_of(value)]
    return value


@elementwise("test.reflect_bounds")
def reflect_bounds(
    run: Run,
    a: Int,
    *,
    umin: int | None = None,
    umax: int | None = None,
    smin: int | None = None,
    smax: int | None = None,
) -> Int:
    if run.result_type != run.op.operands[0].type:
        raise Unsupported("op", f"{run.op.name} other than from a type to the same")
    run.assume(BOUNDS)
    is_outside = ~_within(a.bits, umin, umax, smin, smax)
    run.undefined_unless_poison(is_outside, a.poison, "the value is outside the stated bounds")
    return a
