"""Running a structured loop: trip by trip up to a bound, or cut open for induction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from semantics.execution.cuts import LoopForm
from semantics.execution.edges import Edge, Leave, is_empty
from semantics.execution.frame import Frame
from semantics.ir import Block
from semantics.values import Lanes, Mask

SHRINKAGE = 4  # an inner loop may get shorter as the outer ones go on, as in a triangle


@dataclass(frozen=True)
class Loop:
    form: LoopForm
    # From the carried values: the lanes that go on, those that leave, and the values passed.
    test: Callable[[list[Lanes], Mask], tuple[Mask, Mask, list[Lanes]]]
    body: Callable[[list[Lanes], Mask], list[Lanes]]


def run_loop(frame: Frame, loop: Loop, initial: Sequence[Lanes], mask: Mask) -> list[Edge]:
    """The edges by which the lanes leave the loop, with the values that its test passes."""
    cuts = frame.run.settings.cuts
    if cuts and (
        loop.form.trips is None or loop.form.trips >= cuts.from_trips or loop.form.dimension
    ):
        return _cut_open(frame, loop, list(initial), mask)
    return _unrolled(frame, loop, list(initial), mask)


@dataclass
class _Nest:
    """The body that is running, and how many times it is certain to start, counting this one."""

    blocks: Sequence[Block] = ()
    starts: int = 1


def _unrolled(frame: Frame, loop: Loop, carried: list[Lanes], mask: Mask) -> list[Edge]:
    run, work_ahead, trips = frame.run, 0, loop.form.trips
    nest = run.state(_Nest)
    outer = nest.blocks, nest.starts
    is_direct = any(op is run.op for block in nest.blocks for op in block.ops)
    reruns = nest.starts - 1 if is_direct or nest.blocks is loop.form.blocks else 0
    exits: list[Edge] = []
    for trip in count():
        with frame.iteration(trip):
            work_before = run.outcome.work
            mask, done, passed = loop.test(carried, mask)
            frame.diverge(mask, done)
            exits += [] if is_empty(done) else [Edge(Leave.REGION, done, passed)]
            if is_empty(mask) or not frame.follows_trip(trip, is_empty(done), work_ahead):
                break
            nest.blocks, nest.starts = loop.form.blocks, trips * (reruns + 1) - trip if trips else 1
            carried = loop.body(passed, mask)
        if trips and trips > run.settings.unroll:
            trips_ahead = trips - trip - 1 + trips * reruns // SHRINKAGE
            work_ahead = (run.outcome.work - work_before) * trips_ahead
    nest.blocks, nest.starts = outer
    frame.cut_off(mask)
    return exits


def _cut_open(frame: Frame, loop: Loop, initial: list[Lanes], mask: Mask) -> list[Edge]:
    with frame.iteration(0):
        cut, carried = frame.enter_loop(mask, initial, loop.form)
        mask, done, passed = loop.test(carried, mask)
        if not is_empty(mask):
            frame.repeat_loop(cut, mask, loop.body(passed, mask))
    return [Edge(Leave.REGION, done, passed)]
