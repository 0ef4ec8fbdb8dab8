"""The ops that say where a thread is."""

from collections.abc import Mapping

from semantics.dialects.gpu.lanes import count_ones, integers, require_size
from semantics.dialects.gpu.registers import define_registers, within_range
from semantics.errors import Unsupported
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.ir import Attribute
from semantics.ir.arguments import NOUNDEF
from semantics.values import Int, Lanes

WAVE_SIZES = (32, 64)
_RANGE = "llvm.range"

define_registers(
    "rocdl.",
    {
        "workitem.id": "thread_id",
        "workgroup.dim": "block_dim",
        "workgroup.id": "block_id",
        "grid.dim": "grid_dim",
    },
)


@across_lanes("rocdl.wavefrontsize")
def wavefront_size(run: Run, *, range: Attribute | None = None) -> list[Lanes]:
    require_size(run, *WAVE_SIZES)
    size = within_range(run, Int.of(run.settings.lanes, run.result_width), range)
    return [(size,) * run.settings.lanes]


@across_lanes("rocdl.mbcnt.lo", "rocdl.mbcnt.hi")
def count_lower_lanes(
    run: Run, masks: Lanes, bases: Lanes, *, res_attrs: tuple[Mapping[str, Attribute], ...] = ()
) -> list[Lanes]:
    """The base, plus the mask's bits for the lower lanes in one half of the wave."""
    require_size(run, *WAVE_SIZES)
    stated = res_attrs[0] if res_attrs else {}
    if unknown := stated.keys() - {NOUNDEF, _RANGE}:
        raise Unsupported("attribute", f"{min(unknown)} of {run.op.name}")
    first = 32 if run.op.name.endswith("hi") else 0
    results = []
    for lane, mask, base in zip(run.each_lane(), integers(masks), integers(bases), strict=True):
        count = base.bits + count_ones(mask.bits, min(lane - first, 32), 32)
        result = within_range(run, Int(count, mask.poison | base.poison), stated.get(_RANGE))
        if NOUNDEF in stated:
            run.undefined_if(result.poison, "the result is noundef, but poison or out of its range")
        results.append(result)
    return [tuple(results)]
