"""The special registers that say where a thread is."""

from collections.abc import Callable

from semantics.dialects.gpu.lanes import require_size
from semantics.dialects.gpu.registers import define_registers, within_range
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.ir import Attribute
from semantics.values import Int, Lanes

WARP_SIZE = 32

_PREFIX = "nvvm.read.ptx.sreg."
_OF_LANE: dict[str, Callable[[int], int]] = {
    "laneid": lambda lane: lane,
    "warpsize": lambda lane: WARP_SIZE,
    "lanemask.eq": lambda lane: 1 << lane,
    "lanemask.lt": lambda lane: (1 << lane) - 1,
    "lanemask.le": lambda lane: (2 << lane) - 1,
    "lanemask.ge": lambda lane: -1 << lane,
    "lanemask.gt": lambda lane: -2 << lane,
}

define_registers(
    _PREFIX, {"tid": "thread_id", "ntid": "block_dim", "ctaid": "block_id", "nctaid": "grid_dim"}
)


@across_lanes(*(_PREFIX + name for name in _OF_LANE))
def lane_register(run: Run, *, range: Attribute | None = None) -> list[Lanes]:
    require_size(run, WARP_SIZE)
    number = _OF_LANE[run.op.name.removeprefix(_PREFIX)]
    values = (Int.of(number(lane), run.result_width) for lane in run.each_lane())
    return [tuple(within_range(run, value, range) for value in values)]
