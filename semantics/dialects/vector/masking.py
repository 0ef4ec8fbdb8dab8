"""`vector.mask`. The op inside says what its masked-off elements mean."""

from semantics.dialects.arith.values import select_scalar
from semantics.dialects.scf import leave_region
from semantics.dialects.vector.region_mask import masked_by
from semantics.dialects.vector.signatures import operand_axes, require_fit
from semantics.errors import Unsupported
from semantics.execution.broadcasting import on_each_element
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control
from semantics.values import Lanes

branch("vector.yield")(leave_region)

_MASKABLE = {
    f"vector.{name}"
    for name in (
        *("reduction", "multi_reduction", "contract", "outerproduct"),
        *("transfer_read", "transfer_write", "gather"),
    )
}


@control("vector.mask")
def masked(frame: Frame, mask: Lanes, *passthru: Lanes) -> list[Lanes]:
    run, outer = frame.run, frame.run.op
    (region,) = outer.regions
    for op in region[0].ops[:-1]:
        if op.name not in _MASKABLE:
            raise Unsupported("op", f"{outer.name} around {op.name}")
        if passthru and op.name != "vector.transfer_read":
            raise Unsupported("op", f"{outer.name} with a passthru around {op.name}")
    with masked_by(run, mask, *passthru):
        results = frame.run_trip(region, [], run.mask)
    if not passthru or len(region[0].ops) > 1:
        return results
    require_fit(run, [result.type for result in outer.results] == [outer.operands[1].type])
    require_fit(run, operand_axes(run, 0) == operand_axes(run, 1))
    (computed,), (otherwise,) = results, passthru
    rows = (
        on_each_element(run, select_scalar, [mask[n], computed[n], otherwise[n]], sees_poison=True)
        for n in run.each_lane()
    )
    return list(zip(*rows, strict=True))
