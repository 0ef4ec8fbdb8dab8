"""Sequential loops."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from semantics.dialects.affine.exact import overflow_in_source
from semantics.dialects.cf import deciding, split, split_on
from semantics.dialects.scf.regions import results_of
from semantics.execution.cuts import LoopForm
from semantics.execution.frame import Frame
from semantics.execution.loops import Loop, run_loop
from semantics.execution.registry import control
from semantics.execution.run import Run
from semantics.ir.types import IndexType, Type
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, ite
from semantics.values import Int, Lanes, Mask

COUNTERS = Assumption("loop-counter", "It is UB if the counter of an scf.for overflows.")

# From the counter and the carried values, in the lanes of a mask, to the values carried on.
Body: TypeAlias = Callable[[Lanes, list[Lanes], Mask], list[Lanes]]


@dataclass(frozen=True)
class Range:
    """The values of a loop's counter. The bounds and the step have a term for each lane."""

    lower: Sequence[Term]
    upper: Sequence[Term]
    step: Sequence[Term]
    is_unsigned: bool
    type: Type = IndexType()  # noqa: RUF009 (it is immutable)
    is_exact: bool = True  # a counter that overflows follows the reading of affine arithmetic
    dimension: tuple[int, int] | None = None  # of a parallel loop: which, and of how many

    @staticmethod
    def checked(
        run: Run, lower: Lanes, upper: Lanes, step: Lanes, *, unsigned: bool = False
    ) -> "Range":
        """It is UB if one of the three is poison, or the step is not positive."""
        named = zip((lower, upper, step), ("lower bound", "upper bound", "step"), strict=True)
        starts, ends, steps = (deciding(run, lanes, run.mask, what) for lanes, what in named)
        for lane in run.each_lane():
            is_bad = steps[lane].eq(0) if unsigned else steps[lane].sle(0)
            run.undefined_if(is_bad, "the step is not positive")
        return Range(starts, ends, steps, is_unsigned=unsigned)

    def is_below(self, a: Term, b: Term) -> Term:
        return a.ult(b) if self.is_unsigned else a.slt(b)

    @property
    def trips(self) -> int | None:
        """How many the first lane makes, if that is a constant."""
        lower, upper, step = self.lower[0], self.upper[0], self.step[0]
        if not (lower.is_constant and upper.is_constant and step.is_constant and step.payload):
            return None
        span: int = ite(self.is_below(lower, upper), upper - lower, 0).payload
        return -(-span // int(step.payload))

    @property
    def has_second_trip(self) -> Term:
        """In the first lane, given that it makes a trip at all."""
        return (self.upper[0] - self.lower[0]).ugt(self.step[0])

    def after(self, run: Run, counter: Term) -> Int:
        """The next value of a counter that is below its bound, in the current lane."""
        step, why = self.step[run.lane], "the induction variable overflows"
        following = counter + step
        overflows = FALSE if step is step.like(1) else self.is_below(following, counter)
        if overflows is FALSE:
            return Int(following)
        if not self.is_exact:
            run.assume(COUNTERS, overflows)
            run.undefined_if(overflows, why)
            return Int(following)
        run.undefined_if(overflow_in_source(run, overflows), why)
        return Int(ite(overflows, self.upper[run.lane], following))


def count_through(
    frame: Frame,
    range: Range,
    initial: Sequence[Lanes],
    types: Sequence[Type],
    body: Body,
    mask: Mask,
) -> list[Lanes]:
    """Run the body for each value in the range. Gives the values that the last trip carries on."""
    run = frame.run

    def test(carried: list[Lanes], mask: Mask) -> tuple[Mask, Mask, list[Lanes]]:
        counters = deciding(run, carried[0], mask, "induction variable")
        going_on, done = split(mask, list(map(range.is_below, counters, range.upper)))
        return going_on, done, carried

    def trip(passed: list[Lanes], mask: Mask) -> list[Lanes]:
        counters, *carried = passed
        carried = body(counters, carried, mask)
        bits = deciding(run, counters, mask, "induction variable")
        return [tuple(range.after(run, bits[lane]) for lane in run.each_lane(mask=mask)), *carried]

    bounds = [Int(lanes[0]) for lanes in (range.lower, range.upper, range.step)]
    form = LoopForm([range.type, *types], run.op.regions[0], bounds, range.trips, range.dimension)
    loop = Loop(form, test, trip)
    exits = run_loop(frame, loop, [tuple(map(Int, range.lower)), *initial], mask)
    return frame.joined([replace(edge, values=edge.values[1:]) for edge in exits], types)


def run_counted(frame: Frame, range: Range, initial: Sequence[Lanes]) -> list[Lanes]:
    """For an op whose region takes the counter and the carried values."""
    op = frame.run.op

    def body(counter: Lanes, carried: list[Lanes], mask: Mask) -> list[Lanes]:
        return frame.run_trip(op.regions[0], [counter, *carried], mask)

    types = [result.type for result in op.results]
    return count_through(frame, range, initial, types, body, frame.run.mask)


@control("scf.for")
def counted_loop(
    frame: Frame,
    lower: Lanes,
    upper: Lanes,
    step: Lanes,
    *initial: Lanes,
    unsigned_cmp: bool = False,
) -> list[Lanes]:
    run = frame.run
    range = Range.checked(run, lower, upper, step, unsigned=unsigned_cmp)
    return run_counted(frame, replace(range, type=run.op.operands[0].type, is_exact=False), initial)


@control("scf.while")
def while_loop(frame: Frame, *initial: Lanes) -> list[Lanes]:
    run, (before, after) = frame.run, frame.run.op.regions

    def test(carried: list[Lanes], mask: Mask) -> tuple[Mask, Mask, list[Lanes]]:
        condition, *passed = frame.run_trip(before, carried, mask)
        return *split_on(run, condition, mask), passed

    form = LoopForm([operand.type for operand in run.op.operands], (*before, *after))
    loop = Loop(form, test, lambda passed, mask: frame.run_trip(after, passed, mask))
    return results_of(frame, run_loop(frame, loop, initial, run.mask))
