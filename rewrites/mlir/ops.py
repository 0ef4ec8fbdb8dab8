"""The ops that make up a program's structure, each listed once."""

# The op that calls each kind of function. A `gpu.func` is launched, and never called.
CALL_OF = {
    "func.func": "func.call",
    "llvm.func": "llvm.call",
    "spirv.func": "spirv.FunctionCall",
}
CALLS = frozenset(CALL_OF.values())
RETURNS = frozenset(
    {"func.return", "gpu.return", "llvm.return", "spirv.Return", "spirv.ReturnValue"}
)
# As written in custom form, where `func.` may be left out.
RETURN = rf"(?:{'|'.join(sorted(RETURNS)).replace('.', '[.]')}|return)\b"


def is_companion(op_name: str, function_op_name: str, role: str) -> bool:
    """Any dialect with a function op of its own has its `call` and `return` beside it."""
    dialect = function_op_name.partition(".")[0]
    return op_name.lower() == f"{dialect}.{role}" and op_name not in CALLS | RETURNS
