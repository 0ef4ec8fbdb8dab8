"""Ops on `i0`, which MLIR allowed until version 22. Its one value is held in a bit that is 0."""

from semantics.errors import Unsupported
from semantics.execution.run import Run
from semantics.ir import Op
from semantics.ir.types import NamedType
from semantics.terms import any_of, truth
from semantics.values import Int

_I0 = NamedType("i0")
_SHIFTS = {"arith.shli", "arith.shrsi", "arith.shrui"}  # any amount is at least the width
_GIVING_ZERO = {
    f"arith.{name}"
    for name in (
        *("constant", "extsi", "extui", "trunci", "addi", "subi", "muli", "andi", "ori", "xori"),
        *("minsi", "minui", "maxsi", "maxui", "addui_extended", "mulsi_extended", "mului_extended"),
    )
}


def has_zero_width(op: Op) -> bool:
    return _I0 in [variable.type for variable in (*op.operands, *op.results)]


def zero_width_op(run: Run, *operands: Int, value: object = (), **flags: object) -> tuple[Int, ...]:
    op = run.op
    if op.name not in _SHIFTS | _GIVING_ZERO or flags:
        raise Unsupported("type", f"i0 in {op.name}")
    poison = truth(op.name in _SHIFTS) | any_of(operand.poison for operand in operands)
    widths = (1 if r.type == _I0 else run.layout.width_of(r.type) for r in op.results)
    return tuple(Int.of(0, width).poisoned(poison) for width in widths)
