"""The ops that run a region once, or choose one to run."""

from collections.abc import Sequence

from semantics.dialects.cf import split_on, switch_masks
from semantics.execution.edges import Edge, Leave
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control
from semantics.ir import Attribute, Region
from semantics.values import Lanes, Mask


@branch("scf.yield", "affine.yield")
def leave_region(frame: Frame, *values: Lanes) -> list[Edge]:
    return [Edge(Leave.REGION, frame.run.mask, values)]


@branch("scf.condition")
def leave_test(frame: Frame, *values: Lanes) -> list[Edge]:
    return leave_region(frame, *values)


def results_of(frame: Frame, exits: Sequence[Edge]) -> list[Lanes]:
    return frame.joined(exits, [result.type for result in frame.run.op.results])


def alternatives(frame: Frame, regions: Sequence[Region], masks: Sequence[Mask]) -> list[Lanes]:
    frame.diverge(*masks)
    arms = [(region, mask) for region, mask in zip(regions, masks, strict=True) if region]
    return results_of(
        frame, [edge for region, mask in arms for edge in frame.run_region(region, [], mask)]
    )


@control("scf.execute_region")
def execute_region(frame: Frame, *, no_inline: Attribute = ()) -> list[Lanes]:
    return alternatives(frame, frame.run.op.regions, [frame.run.mask])


@control("scf.if")
def conditional(frame: Frame, condition: Lanes) -> list[Lanes]:
    run = frame.run
    return alternatives(frame, run.op.regions, split_on(run, condition, run.mask))


@control("scf.index_switch")
def switch(frame: Frame, selector: Lanes, *, cases: tuple[int, ...] = ()) -> list[Lanes]:
    return alternatives(frame, frame.run.op.regions, switch_masks(frame.run, selector, cases))
