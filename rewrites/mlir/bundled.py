"""The MLIR that comes with the package. It is loaded on first use, which takes a moment."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from rewrites.mlir.guards import check_size
from rewrites.mlir.module import Module
from rewrites.mlir.outline import Outline
from rewrites.mlir.skew import respell
from rewrites.mlir.wide_floats import with_exact_floats
from rewrites.text import Chunk, InputError

_LINE = re.compile(r'"-":(\d+):\d+')


def read(chunk: Chunk) -> Module:
    """Parse and verify the chunk. Nothing is folded."""
    outline = Outline(chunk)
    check_size(outline)
    generic = parse(outline.code, chunk.first_line).operation.get_asm(
        print_generic_op_form=True, enable_debug_info=True, use_local_scope=True
    )
    return Module(outline, generic, knows_dialect)


def try_read(chunk: Chunk) -> Module | InputError:
    try:
        return read(chunk)
    except InputError as error:
        return error


def print_bytecode(bytecode: bytes) -> str:
    from iree.compiler import ir

    try:
        return with_exact_floats(str(ir.Module.parse(bytecode, _new_context())))
    except ir.MLIRError as error:
        cause = "".join(each.message for each in error.error_diagnostics[:1])
        raise InputError(f"the bundled MLIR cannot read this bytecode: {cause}") from None


def custom_form(code: str) -> str:
    """The contents of the module as people write them."""
    printed = (f"{op.get_asm(use_local_scope=True)}\n" for op in parse(code).body)
    return with_exact_floats("".join(printed))


def are_pure(code: str, places: set[tuple[str, int]]) -> bool:
    """MLIR's `isPure`, for the ops with these names and lines."""
    from iree.compiler import ir

    answers = []

    def ask(op: Any) -> Any:
        place = _LINE.search(str(op.location))
        if place and (op.name, int(place[1])) in places:
            answers.append(_is_pure(op))
        return ir.WalkResult.ADVANCE

    module = parse(code)
    with module.context:
        module.operation.walk(ask)
    return all(answers)


def _is_pure(op: Any) -> bool:
    from iree.compiler import ir

    try:
        effects, speculation = ir.MemoryEffectsOpInterface(op), ir.ConditionallySpeculatable(op)
    except ValueError:  # the op lacks an interface, so MLIR assumes the worst
        return False
    return not effects.get_effects() and (
        speculation.getSpeculatability() == ir.Speculatability.Speculatable
    )


def opt_program() -> str:
    from iree.compiler.tools.binaries import find_tool

    return str(find_tool("iree-opt"))


def parse(code: str, first_line: int = 1, *, may_respell: bool = True) -> Any:
    """The bindings' own module for the code."""
    from iree.compiler import ir

    try:
        return ir.Module.parse(code, _new_context() if "dense_resource" in code else context())
    except ir.MLIRError as error:
        if may_respell and (modern := respell(code)) != code:
            return parse(modern, first_line, may_respell=False)
        if not error.error_diagnostics:
            raise InputError("MLIR rejects this without saying why", None) from None
        first = error.error_diagnostics[0]
        place = _LINE.search(str(first.location))
        line = first_line + max(int(place[1]), 1) - 1 if place else None
        raise InputError(first.message.strip(), line) from None


@cache
def knows_dialect(dialect: str) -> bool:
    return bool(context().is_dialect_loaded(dialect))


def knows_op(name: str) -> bool:
    with suppress(InputError):  # loads the op's dialect
        parse(f'"{name}"() : () -> ()')
    return bool(context().is_registered_operation(name))


@cache
def context() -> Any:
    return _new_context()


def _new_context() -> Any:
    """A context keeps every resource that it has read, and renames the next one of that name."""
    from iree.compiler import ir

    context = ir.Context()
    context.enable_multithreading(False)
    context.allow_unregistered_dialects = True
    return context
