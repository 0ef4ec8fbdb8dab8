"""The registers from which NVVM and ROCDL read ids and sizes, and the ranges stated on them."""

import re
from collections.abc import Mapping

from semantics.dialects.gpu.grid import AXES, grid_of, limit_grid
from semantics.dialects.gpu.ids import COORDINATES
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir import Attribute, OpaqueAttribute
from semantics.readings import Assumption
from semantics.terms import all_of
from semantics.values import Int

DEVICE_LIMITS = Assumption(
    "device-limits",
    "On NVVM and ROCDL, along each axis, a block has at most 1,024 threads and a grid fewer than "
    "2^31 blocks.",
)


def within_range(run: Run, value: Int, range: Attribute | None) -> Int:
    """The value, or poison outside an LLVM range. That excludes its end, and may wrap around."""
    if range is None:
        return value
    text = range.spelling if isinstance(range, OpaqueAttribute) else ""
    bounds = re.fullmatch(rf"#llvm\.constant_range<i{value.width}, (-?\d+), (-?\d+)>", text)
    if not bounds or bounds[1] == bounds[2]:
        raise Unsupported("attribute", f"range of {run.op.name}, empty or of another type")
    start, end = int(bounds[1]), int(bounds[2])
    return value.poisoned((value.bits - start).uge(end - start))


def define_registers(prefix: str, registers: Mapping[str, str]) -> None:
    """An op for each register and axis. Each register maps to the `gpu` op that it stands for."""

    @per_lane(*(f"{prefix}{register}.{axis}" for register in registers for axis in AXES))
    def read(run: Run, *, range: Attribute | None = None) -> Int:
        register, _, axis = run.op.name.removeprefix(prefix).rpartition(".")
        run.assume(DEVICE_LIMITS)
        grid = grid_of(run)
        limit_grid(run, all_of(size.ule(1024) for size in grid.block_size))
        limit_grid(run, all_of(size.ult(1 << 31) for size in grid.grid_size))
        number = COORDINATES[registers[register]](run, AXES.index(axis))
        return within_range(run, Int(number.resized(run.result_width)), range)
