"""Building vectors, structs and arrays, and taking them apart."""

from semantics.dialects.llvm import structs, vectors
from semantics.dialects.spirv.rules import UNDEFINED_RESULT
from semantics.dialects.vector import positions, rearranging
from semantics.dialects.vector.grid import Grid, Index
from semantics.dialects.vector.reduction import combined
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import AggregateType, Type
from semantics.terms import truth
from semantics.values import Aggregate, Int, Scalar, Shaped, Value, scalars_of


def _tell_elements_apart(run: Run, composite: Type, indices: Index) -> None:
    """Indexing a vector needs all its elements; indexing a struct or array of vectors does not."""
    for index in indices:
        if isinstance(composite, AggregateType):
            composite = composite.fields[index]
        elif not run.layout.shape_of(composite):
            raise Unsupported("type", f"{composite} in {run.op.name}")


@per_lane("spirv.CompositeConstruct")
def construct(run: Run, *parts: Value) -> Value:
    if isinstance(run.result_type, AggregateType):
        return Aggregate(parts)
    _tell_elements_apart(run, run.result_type, (0,))
    return Shaped(tuple(scalar for part in parts for scalar in scalars_of(part)))


@per_lane("spirv.CompositeExtract")
def extract(run: Run, composite: Value, *, indices: Index) -> Value:
    _tell_elements_apart(run, run.op.operands[0].type, indices)
    return structs.extract(run, composite, position=indices)


@per_lane("spirv.CompositeInsert")
def insert(run: Run, part: Value, composite: Value, *, indices: Index) -> Value:
    _tell_elements_apart(run, run.result_type, indices)
    return structs.insert(run, composite, part, position=indices)


@per_lane("spirv.VectorShuffle")
def shuffle(run: Run, a: Value, b: Value, *, components: Index) -> Value:
    run.assume(UNDEFINED_RESULT, truth(-1 in components))
    return rearranging.shuffle(run, a, b, mask=components)


def _require_in_bounds(run: Run, vector: Value, index: Int) -> None:
    size = len(Grid.of(run, 0, vector).elements)
    is_outside = index.bits.at_least_32_bits().uge(size)
    run.assume(UNDEFINED_RESULT, index.poison)
    run.undefined_if(index.poison, "the index is undefined, and so may be out of bounds")
    run.undefined_if(is_outside, "the index is out of bounds")


@per_lane("spirv.VectorExtractDynamic")
def extract_dynamic(run: Run, vector: Value, index: Int) -> Value:
    _require_in_bounds(run, vector, index)
    return positions.extract_at(run, vector, index)


@per_lane("spirv.VectorInsertDynamic")
def insert_dynamic(run: Run, vector: Value, element: Scalar, index: Int) -> Value:
    _require_in_bounds(run, vector, index)
    return vectors.insert_element(run, vector, element, index)


@per_lane("spirv.All")
def all_true(run: Run, vector: Value) -> Value:
    return combined(run, "arith.andi", Grid.of(run, 0, vector).elements)


@per_lane("spirv.Any")
def any_true(run: Run, vector: Value) -> Value:
    return combined(run, "arith.ori", Grid.of(run, 0, vector).elements)
