"""An op or a call whose results are some unknown function of its operands."""

from collections.abc import Sequence
from itertools import count

from semantics.execution.events import lowered_spelling
from semantics.execution.names import Name
from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.floats.formats import FloatFormat
from semantics.ir import Op
from semantics.ir.types import IndexType, IntType, ShapedType, Type
from semantics.terms import FALSE, Symbol, Term, always_zero, any_of, ite
from semantics.values import Int, Scalar, Value, scalars_of
from semantics.values.handle import Handle, is_handle


def can_be_function(op: Op) -> bool:
    """Its values must be numbers, or have a fixed number of them. An operand may be a handle."""
    types = [operand.type for operand in op.operands if not is_handle(operand.type)]
    return not op.regions and all(map(_is_numbers, (*types, *(r.type for r in op.results))))


def _is_numbers(type: Type) -> bool:
    if isinstance(type, ShapedType):
        is_static = type.shape is not None and None not in type.shape and not type.scalable
        return is_static and _is_numbers(type.element)
    return isinstance(type, IntType | IndexType | FloatFormat)


def unknown_function(
    run: Run, name: str, operands: Sequence[Value], *, may_be_undefined: bool = False
) -> tuple[Value, ...]:
    """The results of the op in hand, for one lane. A counterexample may choose the function."""
    layout, types = run.layout, [value.type for value in (*run.op.operands, *run.op.results)]
    for type in types:
        layout.shape_of(type)  # each element of a result may depend on every other
    signature = f"{name} {[lowered_spelling(layout, type) for type in types]}"
    scalars = [scalar for operand in operands for scalar in _scalars(operand)]
    arguments = [term for scalar in scalars for term in _as_arguments(run, scalar)]
    # An undef that is taken for poison is really any value, on which the function may do anything.
    spoils = any_of(scalar.poison & run.poison_may_be_undef for scalar in scalars)
    # A real function's result on poison is refined by its result on any value. One that a
    # counterexample picks obeys that only if it passes poison on.
    if run.goal is Goal.REFUTATION:
        spoils = any_of(scalar.poison for scalar in scalars)
    numbers = count()

    def apply(symbol: Symbol, width: int) -> Term:
        return run.inputs.apply(symbol, width, *arguments or [Int.of(0, 1).bits])

    def whether(what: str) -> Term:
        return apply(Symbol(f"{signature} {what}", always_zero), 1).bit(0) | spoils

    def element(type: Type, _: Name) -> Scalar:
        number = next(numbers)
        bits = apply(Symbol(f"{signature} {number}"), layout.width_of(type))
        return layout.scalar(type, bits, whether(f"{number} is poison"))

    if may_be_undefined:
        run.undefined_if(whether("has UB"), f"{name} may have UB on these operands")
    return tuple(layout.build(result.type, element) for result in run.op.results)


def _scalars(value: Value) -> list[Scalar]:
    return [value.identity] if isinstance(value, Handle) else scalars_of(value)


def _as_arguments(run: Run, scalar: Scalar) -> tuple[Term, Term]:
    """The function can tell that an operand is poison, but no bits lie under poison."""
    poison = scalar.poison
    if poison is not FALSE and run.polarity is Polarity.UNDER and run.goal is Goal.PROOF:
        poison &= ~run.either("poison as a value", scalar.bits)  # that refines what it does
    return ite(~poison, scalar.bits, 0), Int.boolean(poison).bits
