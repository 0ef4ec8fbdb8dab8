"""A use of each op of a GPU target in MLIR, beside what the simulator makes of it.

A trial's text has the i32 operands %x, %y, %z and %w, and %p for the low bit of %x. It defines %r,
and perhaps %s.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

WARP, WAVES, GROUPS = (32,), (32, 64), (4, 8)
TRUTH = {False: "false", True: "true"}
FLAG_PAIRS = [(False, False), (False, True), (True, False)]


@dataclass(frozen=True)
class Trial:
    op: str
    text: str  # OP stands for the op's name
    simulate: Callable
    sizes: tuple
    draws: dict = field(default_factory=dict)  # how to draw an operand, if not as any number
    switches: tuple = ()


def widened(op):
    return f"%b = {op}; %r = arith.extui %b : i1 to i32"


def fields(op, second):
    type = f"!llvm.struct<(i32, {second})>"
    cast = "arith.extui %f : i1 to i32" if second == "i1" else "arith.bitcast %f : i32 to i32"
    taken = f"%r = llvm.extractvalue %t[0] : {type}; %f = llvm.extractvalue %t[1] : {type}"
    return f"%t = {op} -> {type}; {taken}; %s = {cast}"


def on_floats(op):
    """Small integers, on which float arithmetic is exact."""
    return f"%f = arith.sitofp %x : i32 to f32; %g = {op}; %r = arith.bitcast %g : f32 to i32"


def f32_bits(number):
    return int(np.float32(number).view(np.uint32))
