"""Reductions of a vector, plain and vector-predicated."""

from functools import reduce

from semantics.dialects.arith.values import select_scalar
from semantics.dialects.llvm.signatures import of_result_type, require_types
from semantics.dialects.vector.grid import Grid
from semantics.dialects.vector.reduction import Flags, combined, neutral
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.values import Int, Scalar, Value, scalars_of, where

# Each reduction's kind in the `vector` dialect, and the op that joins two elements.
_REDUCTIONS = {
    "add": ("add", "arith.addi"),
    "mul": ("mul", "arith.muli"),
    "and": ("and", "arith.andi"),
    "or": ("or", "arith.ori"),
    "xor": ("xor", "arith.xori"),
    "smin": ("minsi", "arith.minsi"),
    "smax": ("maxsi", "arith.maxsi"),
    "umin": ("minui", "arith.minui"),
    "umax": ("maxui", "arith.maxui"),
    "fadd": ("add", "arith.addf"),
    "fmul": ("mul", "arith.mulf"),
    "fmin": ("minnumf", "llvm.intr.minnum"),
    "fmax": ("maxnumf", "llvm.intr.maxnum"),
    "fminimum": ("minimumf", "arith.minimumf"),
    "fmaximum": ("maximumf", "arith.maximumf"),
    "fminimumnum": ("minimumnumf", "arith.minimumnumf"),
    "fmaximumnum": ("maximumnumf", "arith.maximumnumf"),
}


def _reduced(run: Run, op: str, elements: list[Scalar], fastmath: Flags = frozenset()) -> Scalar:
    if op not in ("llvm.intr.minnum", "llvm.intr.maxnum") or len(elements) == 1:
        return combined(run, op, elements, fastmath)

    # LLVM's go in order, so a signalling NaN swallows only its neighbour.
    return reduce(lambda a, b: combined(run, op, [a, b], fastmath), elements)


def _plain(name: str, op: str) -> None:
    @per_lane(f"llvm.intr.vector.reduce.{name}")
    def apply(run: Run, *operands: Value, fastmath: Flags = frozenset()) -> Scalar:
        """A float sum or product has a start value before the vector."""
        grids = (Grid.of(run, number, operand) for number, operand in enumerate(operands))
        return _reduced(run, op, [element for grid in grids for element in grid.elements], fastmath)


def _predicated(name: str, kind: str, op: str) -> None:
    @per_lane(f"llvm.intr.vp.reduce.{name}")
    def apply(run: Run, start: Scalar, vector: Value, mask: Value, length: Int) -> Scalar:
        elements, enabled = Grid.of(run, 1, vector).elements, scalars_of(mask)
        require_types(run, len(elements) == len(enabled))
        padding = neutral(run, kind)
        too_long = length.poison | length.bits.ugt(len(elements))
        run.undefined_if(too_long, "the explicit length is poison, or exceeds the vector's")
        kept = [of_result_type(run, start)]
        for position, on in enumerate(enabled):
            element = of_result_type(run, elements[position])
            masked = select_scalar(run, Int(on.bits, on.poison), element, padding)
            kept.append(where(length.bits.ugt(position), masked, padding))
        return _reduced(run, op, kept)


for _name, (_kind, _op) in _REDUCTIONS.items():
    _plain(_name, _op)
    if not _name.endswith("num"):
        _predicated(_name, _kind, _op)
