"""A condition on the source's arguments, as ops that end in `llvm.intr.assume`."""

from collections.abc import Sequence

from rewrites.edits.places import Splice, spliced, start_of, unused_name
from rewrites.expressions.lowering import BOOLEAN, Lowering, Typed
from rewrites.expressions.syntax import Expression, names_in
from rewrites.expressions.types import Bindings
from rewrites.mlir.module import Definition
from rewrites.text import InputError
from semantics.ir import Function, Variable
from semantics.ir.arguments import CONSTANT
from semantics.ir.types import IndexType, IntType, ShapedType


def symbolic_constants(function: Function) -> list[Variable]:
    arguments = zip(function.body[0].arguments, function.argument_attributes, strict=False)
    return [argument for argument, attributes in arguments if CONSTANT in attributes]


def assumption_lines(
    source: Definition, condition: Expression, bindings: Bindings, prefix: str
) -> list[str]:
    prefix = unused_name(prefix, source.code)
    named = [a for a in source.function.body[0].arguments if a.name in names_in(condition)]
    unpacking = Lowering({}, {}, f"{prefix}element")
    values = {
        argument.name: _signless(_scalar(argument, source.function, unpacking), unpacking)
        for argument in named
    }
    lowering = Lowering(values, bindings, prefix)
    holds = lowering.condition(condition)
    if holds.type != BOOLEAN:
        raise InputError(f"a vector or tensor in WHERE must be a ranked {{{CONSTANT}}}")
    return [*unpacking.lines, *lowering.lines, f"llvm.intr.assume {holds.name} : i1"]


def _scalar(argument: Variable, function: Function, lowering: Lowering) -> Typed:
    """A symbolic constant is a splat, so its first element stands for all."""
    name, type = argument.name, argument.type
    is_splat = argument in symbolic_constants(function)
    if not isinstance(type, ShapedType) or type.shape is None or not is_splat:
        return Typed(name, type)
    if type.kind == "vector":
        place = ", ".join("0" * len(type.shape))
        text = f"vector.extract {name}[{place}] : {type.element} from {type}"
    else:
        place = ", ".join(lowering.constant(0, IndexType()).name for _ in type.shape)
        text = f"tensor.extract {name}[{place}] : {type}"
    return lowering.emit(text, type.element)


def _signless(value: Typed, lowering: Lowering) -> Typed:
    """SPIR-V has `si32` and `ui32`, which `arith` does not take."""
    if not isinstance(value.type, IntType) or not value.type.signedness:
        return value
    plain = IntType(value.type.width)
    cast = f"builtin.unrealized_conversion_cast {value.name} : {value.type} to {plain}"
    return lowering.emit(cast, plain)


def with_first_ops(function: Definition, lines: Sequence[str], separator: str) -> str:
    """The code of the function's chunk, with these ops at the start of its body."""
    outline = function.module.outline
    start = start_of(next(function.op.children()), outline)
    return spliced(outline.code, [Splice(start, start, line + separator) for line in lines])
