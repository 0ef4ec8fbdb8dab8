"""Thread, block and subgroup ids, and the sizes that they count up to."""

from collections.abc import Callable

from semantics.dialects.gpu.grid import (
    AXES,
    ID_BITS,
    THREAD_ORDER,
    Grid,
    Launches,
    grid_of,
    grid_with_lanes,
    limit_grid,
)
from semantics.execution.registry import across_lanes, per_lane
from semantics.execution.run import Run
from semantics.ir.flags import case_of
from semantics.terms import Term
from semantics.values import Int, Lanes

# By the name of its `gpu` op: a number along one axis, as the current lane sees it.
COORDINATES: dict[str, Callable[[Run, int], Term]] = {
    "thread_id": lambda run, axis: grid_with_lanes(run).thread_ids[run.lane][axis],
    "global_id": lambda run, axis: grid_with_lanes(run).global_id(run.lane, axis),
    "block_id": lambda run, axis: grid_of(run).block_id[axis],
    "block_dim": lambda run, axis: grid_of(run).block_size[axis],
    "grid_dim": lambda run, axis: grid_of(run).grid_size[axis],
}


@per_lane(*(f"gpu.{name}" for name in COORDINATES))
def coordinate(run: Run, *, dimension: frozenset[str], upper_bound: int | None = None) -> Int:
    name = run.op.name.removeprefix("gpu.")
    number = COORDINATES[name](run, AXES.index(case_of(dimension)))
    if upper_bound is not None:
        wide = number.resized(64)
        is_past = wide.ugt(upper_bound) if name.endswith("dim") else wide.uge(upper_bound)
        run.undefined_if(is_past, "the result is past its upper_bound")
    return Int(number.resized(run.result_width))


def _subgroup_count(run: Run, grid: Grid, upper_bound: int | None) -> Term:
    run.assume(THREAD_ORDER)
    limit_grid(run, grid.is_countable)
    count = (grid.thread_count.resized(64) + (grid.lanes - 1)).udiv(grid.lanes)
    if upper_bound is not None:
        run.undefined_if(count.ugt(upper_bound), "there are more subgroups than its upper_bound")
    return count


@across_lanes("gpu.num_subgroups")
def num_subgroups(run: Run, *, upper_bound: int | None = None) -> list[Lanes]:
    with run.in_any_lane():
        count = _subgroup_count(run, grid_of(run), upper_bound)
    return [(Int(count.resized(run.result_width)),) * run.settings.lanes]


@across_lanes("gpu.subgroup_id")
def subgroup_id(run: Run, *, upper_bound: int | None = None) -> list[Lanes]:
    with run.in_any_lane():
        grid = grid_with_lanes(run)
        count = _subgroup_count(run, grid, upper_bound)
    numbers = [grid.linear_id(lane, 64).udiv(grid.lanes) for lane in range(grid.lanes)]
    # These follow from how threads are counted, but through products that a solver cannot undo.
    run.inputs.axioms += [
        ~exists | (number.eq(numbers[0]) & number.ult(count))
        for exists, number in zip(grid.exists, numbers, strict=True)
        if grid.lanes > 1
    ]
    if not run.state(Launches).innermost:  # even an idle lane's thread lies in the block
        run.inputs.axioms += [n.ule(((1 << ID_BITS) - 2) // grid.lanes) for n in numbers]
    return [tuple(Int(number.resized(run.result_width)) for number in numbers)]
