"""Many expressions as one function, so that the semantics of MLIR's ops can evaluate them."""

from collections.abc import Sequence

from rewrites.claim import Pair
from rewrites.expressions.lowering import BOOLEAN, Lowering, Typed
from rewrites.expressions.syntax import Expression
from rewrites.expressions.types import element_of, is_float, is_integer
from rewrites.mlir import bundled
from rewrites.text import Chunk
from semantics.ir import Variable
from semantics.ir.types import IntType, Type


def pair_computing(expressions: Sequence[Expression], arguments: Sequence[Variable]) -> Pair:
    """Its source returns them, from one element of each argument. Its target is a filler."""
    values = {
        argument.name: Typed(f"%argument{position}", _scalar(argument.type))
        for position, argument in enumerate(arguments)
    }
    lowering, filler = Lowering(values, {}, "%v"), Lowering({}, {}, "%v")
    results = [lowering.value(expression, BOOLEAN) for expression in expressions]
    poisons = [filler.emit(f"ub.poison : {result.type}", result.type) for result in results]
    parameters = ", ".join(f"{name}: {type} {{refine.constant}}" for name, type in values.values())
    types = ", ".join(str(result.type) for result in results)

    def function(name: str, body: Lowering, returned: Sequence[Typed]) -> str:
        end = f"return {', '.join(value.name for value in returned)} : {types}\n}}\n"
        return "\n".join([f"func.func @{name}({parameters}) -> ({types}) {{", *body.lines, end])

    text = function("src", lowering, results) + function("tgt", filler, poisons)
    source, target = bundled.read(Chunk(text, "<expressions>")).definitions
    return Pair(source.program, target.program)


def _scalar(type: Type) -> Type:
    element = element_of(type)
    if isinstance(element, IntType):
        return IntType(element.width)
    return element if is_integer(type) or is_float(type) else BOOLEAN
