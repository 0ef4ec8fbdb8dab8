"""`gpu.warp_execute_on_lane_0`: lane 0 works on whole vectors, and each lane holds a piece."""

from collections.abc import Iterator

from semantics.dialects import scf
from semantics.dialects.gpu.lanes import integers
from semantics.dialects.vector.grid import Grid, Index, indices
from semantics.errors import Unsupported
from semantics.execution.frame import Frame
from semantics.execution.outcome import LaneRead
from semantics.execution.registry import branch, control
from semantics.execution.run import Run
from semantics.ir import walk
from semantics.ir.types import Type
from semantics.readings import Assumption, Switch
from semantics.terms import FALSE, all_of, any_of, constant
from semantics.values import Float, Lanes, Shaped, Value, scalars_of

WHOLE_WARP = Assumption(
    "whole-warp",
    "warp_execute_on_lane_0 is UB unless every lane executes it, with its own id as the operand.",
)
WARP_TILES = Assumption(
    "warp-tiles",
    "A vector split along several dimensions goes to lanes in row-major order.",
)

branch("gpu.yield")(scf.leave_region)


@control("gpu.warp_execute_on_lane_0", sees_lanes=True)
def execute_on_lane_0(frame: Frame, ids: Lanes, *pieces: Lanes, warp_size: int) -> list[Lanes]:
    run = frame.run
    if warp_size != run.settings.lanes:
        raise Unsupported("op", f"{run.op.name} of {warp_size} lanes, at {run.settings.lanes}")
    (body,), (_, *operands), results = run.op.regions, run.op.operands, run.op.results
    with run.in_any_lane():
        run.assume(WHOLE_WARP)
        run.undefined_if(~all_of(run.peers), "not all lanes are active")
        are_own = all_of(~id.poison & id.bits.eq(lane) for lane, id in enumerate(integers(ids)))
        run.undefined_if(~are_own, "the operand is not each lane's own id")
        _check_uniform_inputs(frame, pieces)
    arguments = [
        (_joined(run, lanes, operand.type, argument.type),) * warp_size
        for lanes, operand, argument in zip(pieces, operands, body[0].arguments, strict=True)
    ]
    yielded = frame.run_trip(body, arguments, (run.mask[0], *[FALSE] * (warp_size - 1)))
    if results:
        run.show_reads([LaneRead(constant(0, 32))] * warp_size)
    return [
        _split(run, lanes[0], result.type, whole.type)
        for lanes, result, whole in zip(yielded, results, body[0].ops[-1].operands, strict=True)
    ]


def _check_uniform_inputs(frame: Frame, pieces: tuple[Lanes, ...]) -> None:
    """Under `uniform-captures`, whatever enters the region undivided is the same in all lanes."""
    run = frame.run
    (body,), (ids, *operands) = run.op.regions, run.op.operands
    passed = zip(pieces, operands, body[0].arguments, strict=True)
    undivided = [lanes for lanes, operand, argument in passed if operand.type == argument.type]
    used = dict.fromkeys(value for op in walk(body) for value in op.operands if value != ids)
    undivided += frame.values_of(used)
    if not undivided or not run.reading(Switch.UNIFORM_CAPTURES):
        return
    differs = any_of(
        mismatch.condition
        for first, *others in undivided
        for other in others
        if other is not first
        for a, b in ((first, other), (other, first))
        for mismatch in a.mismatches(b, nans_equal=_has_open_nan(first))
    )
    run.undefined_if(differs, "a value that enters the region differs between lanes")


def _has_open_nan(value: Value) -> bool:
    """Each lane picks the bits of a computed NaN, yet what all compute alike is uniform."""
    elements = value.elements if isinstance(value, Shaped) else (value,)
    return any(isinstance(element, Float) and not element.is_raw for element in elements)


def _tiles(run: Run, piece: Type, whole: Type) -> Iterator[list[Index]]:
    """For each lane in turn, where the elements of its piece lie in the whole."""
    small, large = run.layout.shape_of(piece), run.layout.shape_of(whole)
    counts = [size // part for size, part in zip(large, small, strict=True)]
    if sum(count > 1 for count in counts) > 1:
        run.inputs.readings.note(WARP_TILES)
    for tile in indices(counts):
        yield [
            tuple(number * size + at for number, size, at in zip(tile, small, index, strict=True))
            for index in indices(small)
        ]


def _joined(run: Run, pieces: Lanes, piece: Type, whole: Type) -> Value:
    if piece == whole:
        return pieces[0]
    elements = {
        index: element
        for tile, value in zip(_tiles(run, piece, whole), pieces, strict=True)
        for index, element in zip(tile, scalars_of(value), strict=True)
    }
    return Shaped(tuple(elements[index] for index in sorted(elements)))


def _split(run: Run, value: Value, piece: Type, whole: Type) -> Lanes:
    if piece == whole:
        return (value,) * run.settings.lanes
    grid = Grid(run.layout.shape_of(whole), scalars_of(value))
    return tuple(Shaped(tuple(grid[index] for index in tile)) for tile in _tiles(run, piece, whole))
