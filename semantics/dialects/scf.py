"""Structured control flow. A loop runs at most `unroll` times; longer runs are cut off."""

from collections.abc import Sequence
from itertools import count

from semantics.dialects.cf import deciding, split, split_on, switch_masks
from semantics.execution.frame import Edge, Frame, Leave, is_empty
from semantics.execution.registry import branch, control
from semantics.ir import Attribute, Region
from semantics.terms import Term
from semantics.values import Int, Lanes, Mask


@branch("scf.yield")
def leave_region(frame: Frame, *values: Lanes) -> list[Edge]:
    return [Edge(Leave.REGION, frame.run.mask, values)]


@branch("scf.condition")
def leave_test(frame: Frame, *values: Lanes) -> list[Edge]:
    return leave_region(frame, *values)


def _results(frame: Frame, exits: Sequence[Edge]) -> list[Lanes]:
    return frame.joined(exits, [result.type for result in frame.run.op.results])


def _alternatives(frame: Frame, regions: Sequence[Region], masks: Sequence[Mask]) -> list[Lanes]:
    frame.diverge(*masks)
    arms = [(region, mask) for region, mask in zip(regions, masks, strict=True) if region]
    return _results(
        frame, [edge for region, mask in arms for edge in frame.run_region(region, [], mask)]
    )


@control("scf.execute_region")
def execute_region(frame: Frame, *, no_inline: Attribute = ()) -> list[Lanes]:
    return _alternatives(frame, frame.run.op.regions, [frame.run.mask])


@control("scf.if")
def conditional(frame: Frame, condition: Lanes) -> list[Lanes]:
    run = frame.run
    return _alternatives(frame, run.op.regions, split_on(run, condition, run.mask))


@control("scf.index_switch")
def switch(frame: Frame, selector: Lanes, *, cases: tuple[int, ...] = ()) -> list[Lanes]:
    return _alternatives(frame, frame.run.op.regions, switch_masks(frame.run, selector, cases))


@control("scf.for")
def counted_loop(
    frame: Frame,
    lower: Lanes,
    upper: Lanes,
    step: Lanes,
    *initial: Lanes,
    unsigned_cmp: bool = False,
) -> list[Lanes]:
    run, (body,) = frame.run, frame.run.op.regions
    starts, ends = (
        deciding(run, lower, run.mask, "lower bound"),
        deciding(run, upper, run.mask, "upper bound"),
    )
    steps = deciding(run, step, run.mask, "step")
    for lane in run.each_lane():
        stride = steps[lane]
        run.undefined_if(
            stride.eq(0) if unsigned_cmp else stride.sle(0), "the step is not positive"
        )
    width = starts[0].width

    def widened(lanes: list[Term]) -> list[Term]:  # so that an overflow can be seen
        return [bits.resized(width + 2, signed=not unsigned_cmp) for bits in lanes]

    counters, ends, steps = widened(starts), widened(ends), widened(steps)
    mask, carried, exits = run.mask, list(initial), []
    for trip in count():
        mask, done = split(mask, list(map(Term.slt, counters, ends)))
        frame.diverge(mask, done)
        exits += [] if is_empty(done) else [Edge(Leave.REGION, done, carried)]
        if is_empty(mask) or trip == run.settings.unroll:
            break
        with frame.iteration(trip):
            index = tuple(Int(counter.resized(width)) for counter in counters)
            carried = frame.run_trip(body, [index, *carried], mask)
        counters = [counter + stride for counter, stride in zip(counters, steps, strict=True)]
        kept = widened([counter.resized(width) for counter in counters])
        for lane in run.each_lane(mask=mask):
            run.undefined_if(kept[lane].ne(counters[lane]), "the induction variable overflows")
    frame.cut_off(mask)
    return _results(frame, exits)


@control("scf.while")
def while_loop(frame: Frame, *initial: Lanes) -> list[Lanes]:
    run, (test, body) = frame.run, frame.run.op.regions
    mask, carried, exits = run.mask, list(initial), []
    for trip in count():
        with frame.iteration(trip):
            condition, *passed = frame.run_trip(test, carried, mask)
            mask, done = split_on(run, condition, mask)
            frame.diverge(mask, done)
            exits += [] if is_empty(done) else [Edge(Leave.REGION, done, passed)]
            if is_empty(mask) or trip == run.settings.unroll:
                break
            carried = frame.run_trip(body, passed, mask)
    frame.cut_off(mask)
    return _results(frame, exits)
