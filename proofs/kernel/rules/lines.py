"""A function as one list of ops, and which ops may lie in a hunk or around one."""

from collections.abc import Iterator, Sequence

from semantics.execution.registry import Registry
from semantics.floats.formats import FloatFormat
from semantics.ir import Function, Location, Op, Region, Variable
from semantics.ir.flags import flags_of
from semantics.ir.types import IndexType, IntType, ShapedType, Type

BLOCK = "^block"  # a line that defines a block's arguments
_CONSTANTS = ("arith.constant", "index.constant", "llvm.mlir.constant")
_MERGING_FLAGS = frozenset({"contract", "reassoc", "arcp", "afn"})
# None of these can tell poison from a value, or gives an undef, which a lemma's input never is.
_CONTEXT = frozenset(
    (
        *(BLOCK, "func.return", "gpu.return", "llvm.return", "func.call", "llvm.call"),
        *("scf.for", "scf.if", "scf.while", "scf.yield", "scf.condition", "refine.observe"),
        *("memref.load", "memref.store", "memref.dim", "vector.load", "vector.store"),
        *("vector.broadcast", "vector.extract", "vector.insert", "vector.fma", "vector.print"),
        *("llvm.intr.assume", "llvm.freeze"),
        *("gpu.thread_id", "gpu.block_id", "gpu.block_dim", "gpu.grid_dim"),
    )
)


class Lines:
    """The ops in the order written, nested ones too. Passes move constants, so those are apart."""

    def __init__(self, function: Function, registry: Registry) -> None:
        every = list(_flattened(function.body, function.location))
        self._registry = registry
        self.ops = [op for op in every if op.name not in _CONSTANTS]
        self.constants = {op.results[0].id: op for op in every if op.name in _CONSTANTS}
        self.positions = {v.id: n for n, op in enumerate(self.ops) for v in op.results}
        flags = (flags_of(op).get("fastmath") for op in self.ops if op.attributes)
        self.merges_ops = any(isinstance(f, frozenset) and f & _MERGING_FLAGS for f in flags)

    def is_pure(self, position: int) -> bool:
        return position < len(self.ops) and is_pure(self.ops[position], self._registry)

    def owners(self, runs: Sequence[range]) -> dict[int, int] | None:
        """The run that defines each value. None unless the runs are in order and pure."""
        edges = [0, *(edge for run in runs for edge in (run.start, run.stop)), len(self.ops)]
        if edges != sorted(edges) or not all(self.is_pure(n) for run in runs for n in run):
            return None
        return {v.id: k for k, run in enumerate(runs) for n in run for v in self.ops[n].results}

    def has_same_constant(self, mine: Variable, other: "Lines", theirs: Variable) -> bool:
        a, b = self.constants.get(mine.id), other.constants.get(theirs.id)
        return a is not None and b is not None and are_alike(a, b)


def _flattened(region: Region, location: Location) -> Iterator[Op]:
    for block in region:
        yield Op(BLOCK, (), block.arguments, {}, location)
        for op in block.ops:
            yield op
            for inner in op.regions:
                yield from _flattened(inner, op.location)


def shape_of(op: Op) -> tuple[object, ...]:
    """All of an op but which values it uses, and the ops inside it."""
    types = [value.type for value in op.operands], [value.type for value in op.results]
    return (
        op.name,
        op.registered,
        op.attributes,
        op.printed_attributes,
        types,
        [*map(len, op.regions)],
    )


def are_alike(a: Op, b: Op) -> bool:
    return shape_of(a) == shape_of(b)


def keeps_refinement(op: Op, registry: Registry) -> bool:
    is_event = not (op.registered or op.regions or op.successors or op.name in registry.ops)
    return op.name in _CONTEXT or is_event or is_pure(op, registry)


def is_pure(op: Op, registry: Registry) -> bool:
    """It has no effect but UB, and its operands are numbers."""
    semantics = registry.ops.get(op.name)
    if semantics is None or not op.operands:
        return False
    is_llvm = op.name.startswith("llvm.") and semantics.elementwise
    is_arithmetic = is_llvm or op.name.startswith(("arith.", "math.", "index."))
    return is_arithmetic and all(_is_numeric(v.type) for v in (*op.operands, *op.results))


def _is_numeric(type: Type) -> bool:
    if isinstance(type, ShapedType):
        is_static = type.shape is not None and None not in type.shape and not type.scalable
        return is_static and _is_numeric(type.element)
    return isinstance(type, IntType | IndexType | FloatFormat)


def is_exact_integer_op(op: Op) -> bool:
    """Its results are a function of its operands."""
    values = (*op.operands, *op.results)
    is_scalar = all(isinstance(value.type, IntType | IndexType) for value in values)
    return is_scalar and op.name.startswith(("arith.", "index."))
