"""Loads of built-in variables. The reader names each like this: `spirv.Load.SubgroupId`."""

from collections.abc import Callable

from semantics.dialects.gpu import exchange, ids
from semantics.dialects.gpu.grid import AXES
from semantics.errors import Unsupported
from semantics.execution.registry import across_lanes, per_lane
from semantics.execution.run import Run
from semantics.ir.types import IntType
from semantics.values import Int, Lanes, Shaped

_PREFIX = "spirv.Load."
_COORDINATES = {
    "LocalInvocationId": "thread_id",
    "GlobalInvocationId": "global_id",
    "WorkgroupId": "block_id",
    "WorkgroupSize": "block_dim",
    "NumWorkgroups": "grid_dim",
}
_SCALARS: dict[str, Callable[[Run], list[Lanes]]] = {
    "SubgroupLocalInvocationId": exchange.lane_id,
    "SubgroupSize": exchange.subgroup_size,
    "SubgroupId": ids.subgroup_id,
    "NumSubgroups": ids.num_subgroups,
}


def _require_shape(run: Run, shape: tuple[int, ...]) -> None:
    if not isinstance(run.element_type, IntType) or run.layout.shape_of(run.result_type) != shape:
        raise Unsupported("type", f"{run.result_type} of {run.op.name}")


@per_lane(*(_PREFIX + name for name in _COORDINATES))
def coordinates(run: Run) -> Shaped:
    _require_shape(run, (len(AXES),))
    along = ids.COORDINATES[_COORDINATES[run.op.name.removeprefix(_PREFIX)]]
    return Shaped(tuple(Int(along(run, n).resized(run.result_width)) for n in range(len(AXES))))


@across_lanes(*(_PREFIX + name for name in _SCALARS))
def scalar(run: Run) -> list[Lanes]:
    _require_shape(run, ())
    return _SCALARS[run.op.name.removeprefix(_PREFIX)](run)
