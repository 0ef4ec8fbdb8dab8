"""Parallel loops. Their iterations run in any order, and a race between two is UB.

Without a race, the order shows only in events, atomics and some reductions. So the iterations run
in sequence, which is one real behaviour. Where another order could differ, a side that must have
every behaviour is taken to have UB.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from semantics.dialects.scf.loops import Range, count_through
from semantics.dialects.scf.regions import leave_region
from semantics.dialects.tensor.parallel import collecting_insertions, filled_in
from semantics.errors import Unsupported
from semantics.execution.conjecture import NoInduction
from semantics.execution.cuts import Progress
from semantics.execution.edges import Edge
from semantics.execution.events import FAILED_CHECK
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control
from semantics.execution.run import Run
from semantics.execution.settings import Polarity
from semantics.ir import Attribute, Block, Region
from semantics.memory.races import race_among
from semantics.memory.state import Access, Memory
from semantics.readings import Assumption
from semantics.terms import FALSE, TRUE, Term, any_of
from semantics.values import Int, Lanes, Mask, where

DYNAMIC = -(2**63)  # in a list of static numbers, it stands for the next operand

PARALLEL = Assumption(
    "parallel-loops",
    "The iterations of a parallel loop, and their reductions, go in any order. A race on memory "
    "between two of them is UB, and unknown ops do not race.",
)
_ORDER_FREE = {
    f"arith.{name}"
    for name in ("addi", "muli", "andi", "ori", "xori", "minsi", "minui", "maxsi", "maxui")
}


@dataclass(frozen=True)
class Reduction:
    initial: Lanes
    combine: Callable[[Lanes, Lanes, Mask], Lanes]
    op_name: str  # if it is just one op without flags

    @property
    def is_order_free(self) -> bool:
        return self.op_name in _ORDER_FREE


@dataclass(frozen=True)
class _Iteration:
    mask: Mask
    yielded: list[Lanes]
    accesses: list[Access]
    shows_order: bool  # by an event, an atomic, or freeing what others may use
    may_not_finish: bool  # by a failed check, or in a loop that is cut open and not counted


@dataclass
class _Nest:
    """One run of a parallel loop, as a nest with a loop for each dimension."""

    frame: Frame
    ranges: Sequence[Range]
    reductions: Sequence[Reduction]
    shared: Sequence[Lanes]  # what every iteration gets after its indices
    iterations: list[_Iteration] = field(default_factory=list)

    def run(self, point: list[Lanes], totals: list[Lanes], mask: Mask) -> list[Lanes]:
        if len(point) == len(self.ranges):
            return self._iterate(point, totals, mask)
        range = replace(self.ranges[len(point)], dimension=(len(point), len(self.ranges)))
        types = [result.type for result in self.frame.run.op.results[: len(totals)]]

        def inner(counter: Lanes, totals: list[Lanes], mask: Mask) -> list[Lanes]:
            return self.run([*point, counter], totals, mask)

        return count_through(self.frame, range, totals, types, inner, mask)

    def _iterate(self, point: list[Lanes], totals: list[Lanes], mask: Mask) -> list[Lanes]:
        run = self.frame.run
        memory, outcome = run.state(Memory), run.outcome
        events, loops = len(outcome.events), len(outcome.cut_loops)
        start, frees, older = len(memory.accesses), len(memory.frees), len(memory.allocations)
        yielded = self.frame.run_trip(run.op.regions[0], [*point, *self.shared], mask)
        own, accesses = memory.allocations[older:], memory.accesses[start:]
        shows_order = (
            len(outcome.events) > events
            or any(access.is_atomic for access in accesses)
            or any(free.buffer not in own for free in memory.frees[frees:])
        )
        may_stop = any(event.kind == FAILED_CHECK for event in outcome.events[events:])
        may_hang = not all(loop.is_counted for loop in outcome.cut_loops[loops:])
        self.iterations.append(
            _Iteration(mask, yielded, accesses, shows_order, may_stop or may_hang)
        )
        triples = zip(self.reductions, totals, yielded, strict=True)
        return [reduction.combine(total, value, mask) for reduction, total, value in triples]


def run_parallel(
    frame: Frame,
    ranges: Sequence[Range],
    reductions: Sequence[Reduction],
    shared: Sequence[Lanes] = (),
) -> list[Lanes]:
    run = frame.run
    if run.settings.lanes > 1:
        raise Unsupported("op", f"{run.op.name} in a function with subgroup ops")
    run.assume(PARALLEL)
    nest, was_running = _Nest(frame, ranges, reductions, shared), ~run.outcome.stopped
    totals = nest.run([], [reduction.initial for reduction in reductions], run.mask)
    iterations = nest.iterations
    if run.settings.cuts:  # the kernel sees to the order and the races, but not to reductions
        shows_order = any(each.shows_order for each in iterations)
        is_plain = all(each.is_order_free and not shows_order for each in reductions)
        # Induction goes in sequence, so it may not reach what follows an unfinished iteration.
        hides_later = any(each.may_not_finish for each in iterations)
        if run.polarity is Polarity.OVER and (hides_later or not is_plain):
            raise NoInduction
        return totals
    race = race_among(run, [each.accesses for each in iterations])
    if race is None:
        _may_be_anything(run, TRUE, "a parallel loop has too many accesses to check for races")
    else:
        run.undefined_if(race, "two iterations race")
    shows = any_of(each.mask[0] for each in iterations if each.shows_order)
    shows &= any_of(range.has_second_trip for range in ranges)
    _may_be_anything(run, shows, "the order of a parallel loop's iterations shows", was_running)
    return [
        _in_some_order(run, reduction, number, total, iterations)
        for number, (reduction, total) in enumerate(zip(reductions, totals, strict=True))
    ]


def _may_be_anything(run: Run, when: Term, why: str, despite_stop: Term = FALSE) -> None:
    if when is not FALSE:
        run.approximates(why)
        if run.polarity is Polarity.OVER:
            run.undefined_if(when, why, despite_stop=despite_stop)


def _in_some_order(
    run: Run, reduction: Reduction, number: int, forward: Lanes, iterations: Sequence[_Iteration]
) -> Lanes:
    """The reverse order is spelled out too, so that a counterexample can rest on it."""
    if reduction.is_order_free or not iterations:
        return forward
    is_other = any_of(each.mask[0] for each in iterations) & run.either("another order")
    _may_be_anything(run, is_other, "a parallel reduction may go in any order")
    if not reduction.op_name.startswith("arith."):  # it may have effects, and so cannot run twice
        return forward
    is_reversed = run.either("reduction order")
    (total,) = reduction.initial
    for each in reversed(iterations):
        guard = each.mask[0] & is_reversed
        (combined,) = reduction.combine((total,), each.yielded[number], (guard,))
        total = where(each.mask[0], combined, total)
    return (where(is_reversed, total, forward[0]),)


@branch("scf.reduce", "scf.reduce.return")
def leave_iteration(frame: Frame, *values: Lanes) -> list[Edge]:
    return leave_region(frame, *values)


@control("scf.parallel")
def parallel_loop(
    frame: Frame, *operands: Lanes, operand_segment_sizes: tuple[int, ...], mapping: Attribute = ()
) -> list[Lanes]:
    run, rank = frame.run, operand_segment_sizes[0]
    ranges = [Range.checked(run, *operands[axis : 3 * rank : rank]) for axis in range(rank)]

    def combine(region: Region, total: Lanes, value: Lanes, mask: Mask) -> Lanes:
        before = Progress.of(run)
        (combined,) = frame.run_trip(region, [total, value], mask)
        after = Progress.of(run)
        if (after.observations, after.accesses) != (before.observations, before.accesses):
            raise Unsupported("op", "scf.reduce with an event or a memory access in its region")
        return combined

    regions = run.op.regions[0][0].ops[-1].regions
    reductions = [
        Reduction(initial, partial(combine, region), _only_op(region))
        for initial, region in zip(operands[3 * rank :], regions, strict=True)
    ]
    return run_parallel(frame, ranges, reductions)


def _only_op(region: Region) -> str:
    """The name of the op, if the region just applies one without flags to its two arguments."""
    *ops, last = region[0].ops
    if len(ops) != 1 or any(ops[0].attributes.values()) or last.operands != ops[0].results:
        return ""
    return ops[0].name if set(ops[0].operands) == set(region[0].arguments) else ""


@branch("scf.forall.in_parallel")
def leave_thread(frame: Frame) -> list[Edge]:
    """Its region holds the insertions into shared outputs, and has no terminator of its own."""
    op = frame.run.op
    for block in (block for block in op.regions[0] if block.ops):
        end = replace(op, name="scf.yield", regions=())
        frame.run_region((Block((), (*block.ops, end)),), [], frame.run.mask)
    return leave_region(frame)


@control("scf.forall")
def for_all(
    frame: Frame,
    *operands: Lanes,
    static_lower_bound: tuple[int, ...] = (),
    static_upper_bound: tuple[int, ...] = (),
    static_step: tuple[int, ...] = (),
    mapping: Attribute = (),
) -> list[Lanes]:
    run, pending = frame.run, iter(operands)
    if run.op.results and run.settings.cuts:
        raise NoInduction  # no invariant says which elements have been inserted

    def listed(static: Sequence[int]) -> list[Lanes]:
        width, lanes = run.layout.index_width, len(run.mask)
        return [next(pending) if n == DYNAMIC else (Int.of(n, width),) * lanes for n in static]

    bounds = map(listed, (static_lower_bound, static_upper_bound, static_step))
    ranges = [Range.checked(run, *each) for each in zip(*bounds, strict=True)]
    shared = list(pending)
    with collecting_insertions(run) as insertions:
        run_parallel(frame, ranges, [], shared)
    outputs = run.op.regions[0][0].arguments[len(ranges) :]
    pairs = enumerate(zip(outputs, shared, strict=True), len(operands) - len(shared))
    return [(filled_in(run, insertions, output, n, value[0]),) for n, (output, value) in pairs]
