"""Our own ops, for stating claims."""

from dataclasses import replace

from semantics.errors import Unsupported
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.ir.types import IndexType, ShapedType, Type
from semantics.terms import TRUE, Symbol, always_zero, any_of, ite
from semantics.values import Int, Scalar


def _shape(type: Type) -> ShapedType | None:
    return replace(type, element=IndexType()) if isinstance(type, ShapedType) else None


@elementwise("refine.function", sees_poison=True)
def arbitrary_function(
    run: Run, *operands: Scalar, name: str, propagates_poison: bool = False
) -> Scalar:
    """Any pure elementwise function. It may make poison, but it has no UB."""
    if not operands:
        raise Unsupported("op", f"{run.op.name} without operands")
    shapes = {_shape(v.type) for v in run.op.operands} - {None} or {None}
    if shapes != {_shape(run.result_type)}:
        raise Unsupported("op", f"{run.op.name} on differing shapes")
    run.outcome.spares_poison = True  # F may give poison for a value, and a value for poison
    types = [getattr(v.type, "element", v.type) for v in (*run.op.operands, *run.op.results)]
    signature = f"@{name} {', '.join(map(str, types))}"
    arguments = [operand.bits for operand in operands]
    if not propagates_poison:  # it can tell that an operand is poison, but no bits lie under poison
        arguments = [ite(~x.poison, x.bits, 0) for x in operands]
        arguments += [Int.boolean(x.poison).bits for x in operands]
        signature += " seeing poison"
    inputs = run.inputs
    bits = inputs.apply(Symbol(signature), run.result_width, *arguments)
    poison = inputs.apply(Symbol(f"{signature} poison", always_zero), 1, *arguments).bit(0)
    # An undef that is taken for poison is really any value, on which F may give anything.
    passes_on = TRUE if propagates_poison else run.poison_may_be_undef
    poison |= passes_on & any_of(operand.poison for operand in operands)
    return run.layout.scalar(run.element_type, bits, poison)
