"""What a call to a declaration does."""

import re
from collections.abc import Sequence

from semantics.dialects.libraries.math import math_function
from semantics.dialects.libraries.printing import call_printer, is_printer
from semantics.errors import Unsupported
from semantics.execution.attributes import NO_MEMORY, limits_memory, promises_of
from semantics.execution.events import perform_event
from semantics.execution.opaque import forbid_refutation
from semantics.execution.pure import can_be_function, unknown_function
from semantics.execution.run import Run
from semantics.execution.settings import Goal
from semantics.ir import Function
from semantics.readings import Assumption
from semantics.values import Lanes

READNONE = Assumption(
    "readnone",
    "A declaration that touches no memory is an unknown function of its arguments. It returns, "
    "unless it has UB on them.",
)
# Lowerings bring in calls to these. Taken for plain events, each would refute its lowering.
_DEVICE_RUNTIME = re.compile(
    r"__(?:nv|ocml|ockl|spirv)_.*|printString|vprintf"
    r"|_Z\d+(?:__spirv_|get_|sub_group_|intel_sub_group_|barrier).*"
)
_HOST_RUNTIME = re.compile(
    r"malloc|aligned_alloc|free|memrefCopy|puts|abort|_mlir_memref_to_llvm_.*"
    r"|mgpu[A-Z].*|mlirAsyncRuntime.*"
)


def call_declaration(
    run: Run, callee: Function, arguments: Sequence[Lanes], fastmath: frozenset[str]
) -> list[Lanes]:
    if function := math_function(callee):
        rows = ([each[lane] for each in arguments] for lane in run.each_lane())
        return [tuple(function.apply(run, row, fastmath) for row in rows)]
    if fastmath:
        raise Unsupported("attribute", f"fastmathFlags of a call to @{callee.name}")
    if is_printer(callee):
        call_printer(run, callee.name, arguments)
        return []
    if _DEVICE_RUNTIME.fullmatch(callee.name):
        raise Unsupported("call", f"to the library function @{callee.name}")
    if "convergent" in callee.attributes:
        raise Unsupported("call", f"to @{callee.name}, which is convergent")
    if NO_MEMORY in promises_of(callee) and can_be_function(run.op):
        return _call_readnone(run, f"@{callee.name}", arguments)
    if limits_memory(callee) or _HOST_RUNTIME.fullmatch(callee.name):
        run.approximates(f"a pass may add or drop a call to @{callee.name}")
        forbid_refutation(run)
    return perform_event(run, f"call @{callee.name}", arguments)


def _call_readnone(run: Run, name: str, arguments: Sequence[Lanes]) -> list[Lanes]:
    run.assume(READNONE)
    run.approximates(f"the body of {name} is unknown")
    rows = []
    for lane in run.each_lane():
        row = [argument[lane] for argument in arguments]
        rows.append(unknown_function(run, name, row, may_be_undefined=run.goal is Goal.PROOF))
    return list(zip(*rows, strict=True))
