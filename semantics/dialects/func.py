"""Calls and returns, in every kind of function."""

from semantics.dialects.libraries.calls import call_declaration
from semantics.errors import Unsupported
from semantics.execution import calls
from semantics.execution.edges import Edge, Leave
from semantics.execution.frame import Frame
from semantics.execution.registry import branch, control
from semantics.ir import Attribute
from semantics.values import Lanes


@branch("func.return", "gpu.return", "llvm.return", "spirv.Return", "spirv.ReturnValue")
def leave_function(frame: Frame, *values: Lanes) -> list[Edge]:
    return [Edge(Leave.FUNCTION, frame.run.mask, values)]


@control("func.call", "llvm.call", "spirv.FunctionCall")
def call(
    frame: Frame,
    *arguments: Lanes,
    callee: str,
    no_inline: Attribute = (),
    cconv: Attribute = "",
    tail_call_kind: Attribute = "",
    fastmath: frozenset[str] = frozenset(),
) -> list[Lanes]:
    run, program = frame.run, frame.program
    function = program.callees.get(callee)
    if function is None:
        raise Unsupported("call", f"to @{callee}, which is not a function of this file")
    if cconv and cconv != function.attributes.get("CConv", cconv):
        raise Unsupported("call", f"to @{callee} by another calling convention than its own")
    if not function.body:
        calls.require_defined(run, arguments, function.argument_attributes, "argument")
        results = call_declaration(run, function, arguments, fastmath)
        calls.require_defined(run, results, function.result_attributes, "result")
        return results
    if fastmath:
        raise Unsupported("attribute", f"fastmathFlags of a call to @{callee}")
    if frame.callers.count(callee) >= max(run.settings.unroll, 1):
        frame.cut_off(run.mask)
        return frame.joined([], function.result_types)
    return calls.call(Frame(run, program, (*frame.callers, callee)), function, arguments)
