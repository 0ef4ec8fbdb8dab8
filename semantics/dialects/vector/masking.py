"""`vector.mask` around a reduction, or around nothing."""

from dataclasses import replace
from typing import Any

from semantics.dialects.arith.values import select_scalar
from semantics.dialects.scf import leave_region
from semantics.dialects.vector.grid import Grid
from semantics.dialects.vector.reduction import neutral
from semantics.errors import Unsupported
from semantics.execution.broadcasting import in_each_lane
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control
from semantics.execution.run import Run
from semantics.ir import Block, Op
from semantics.ir.flags import case_of
from semantics.readings import Assumption
from semantics.values import Int, Lanes, Shaped, Value, scalars_of

branch("vector.yield")(leave_region)

MASKED_OFF = Assumption(
    "masked-off", "A masked-off element counts as the reduction's neutral one, even if poison."
)

_MASKABLE = ("vector.reduction", "vector.multi_reduction")


@control("vector.mask")
def masked(frame: Frame, mask: Lanes, *passthru: Lanes) -> list[Lanes]:
    run, outer = frame.run, frame.run.op
    *body, terminator = outer.regions[0][0].ops
    if passthru or any(op.name not in _MASKABLE for op in body):
        raise Unsupported("op", f"{outer.name} other than around a reduction")
    # Yielding the masked op's operands fetches them, without running that op unmasked.
    fetch = replace(terminator, operands=body[0].operands) if body else terminator
    exits = frame.run_region((Block((), (fetch,)),), [], run.mask)
    operands = frame.joined(exits, [operand.type for operand in fetch.operands])
    if not body:
        return operands
    with run.as_op(body[0]):
        return _reduce_masked(run, body[0], [mask, *operands])


def _reduce_masked(run: Run, op: Op, operands: list[Lanes]) -> list[Lanes]:
    semantics = run.settings.registry.ops[op.name]

    def apply(run: Run, mask: Value, value: Value, *rest: Value, **keywords: Any) -> Any:
        run.assume(MASKED_OFF)
        padding = neutral(run, case_of(keywords["kind"]), keywords.get("fastmath", frozenset()))
        pairs = zip(scalars_of(mask), Grid.of(run, 0, value).elements, strict=True)
        padded = (select_scalar(run, Int(on.bits, on.poison), x, padding) for on, x in pairs)
        return semantics.apply(run, Shaped(tuple(padded)), *rest, **keywords)

    return in_each_lane(run, replace(semantics, apply=apply), operands, semantics.keywords(op))
