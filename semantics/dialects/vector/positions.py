"""Ops that read or replace part of a vector."""

from collections.abc import Sequence
from operator import add, sub

from semantics.dialects.vector.grid import Grid, Index, indices, poison_element, tabulate
from semantics.dialects.vector.signatures import operand_axes, require_fit
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, any_of
from semantics.values import Int, Scalar, Value, where

OUT_OF_BOUNDS = Assumption(
    "out-of-bounds",
    "Extracting or inserting at a position that is poison or out of bounds gives poison.",
)

_DYNAMIC = -(1 << 63)


def _position(static: Index, dynamic: Sequence[Int]) -> list[Int]:
    """The poison index, -1, is out of bounds like any other negative one."""
    pending = iter(dynamic)
    return [next(pending) if at == _DYNAMIC else Int.of(at, 64) for at in static]


def _places(run: Run, shape: Index, position: Sequence[Int]) -> tuple[dict[Index, Term], Term]:
    """When the position is each index of the leading axes that it can be, and when it is none."""
    axes = list(zip(position, shape, strict=False))
    wide = [at.bits.at_least_32_bits() for at in position]
    invalid = any_of(
        at.poison | bits.uge(size) for bits, (at, size) in zip(wide, axes, strict=True)
    )
    run.assume(OUT_OF_BOUNDS, invalid)
    places = {index: all_of(map(Term.eq, wide, index)) for index in indices(shape[: len(position)])}
    return {index: when for index, when in places.items() if when is not FALSE}, invalid


@per_lane("vector.extractelement")
def extract_at(run: Run, value: Value, *position: Int) -> Value:
    source = Grid.of(run, 0, value)
    if run.layout.shape_of(run.result_type) != source.shape[len(position) :]:
        # MLIR's verifier takes a vector of one element for a scalar, and a scalar for one.
        raise Unsupported("op", f"{run.op.name} whose result has another shape than the part")
    places, invalid = _places(run, source.shape, position)

    def element(rest: Index) -> Scalar:
        options = [(when, source[index + rest]) for index, when in places.items()]
        found = options.pop()[1] if options else poison_element(run)
        for when, option in options:
            found = where(when, option, found)
        return found.poisoned(invalid)

    return tabulate(run, element)


@per_lane("vector.insertelement")
def insert_at(run: Run, part: Value, whole: Value, *position: Int) -> Value:
    new, old, depth = Grid.of(run, 0, part), Grid.of(run, 1, whole), len(position)
    places, invalid = _places(run, old.shape, position)

    def element(index: Index) -> Scalar:
        chosen: Scalar = where(places.get(index[:depth], FALSE), new[index[depth:]], old[index])
        return chosen.poisoned(invalid)

    return tabulate(run, element)


@per_lane("vector.extract")
def extract(run: Run, value: Value, *dynamic: Int, static_position: Index) -> Value:
    return extract_at(run, value, *_position(static_position, dynamic))


@per_lane("vector.insert")
def insert(run: Run, part: Value, whole: Value, *dynamic: Int, static_position: Index) -> Value:
    require_fit(run, operand_axes(run, 0) == operand_axes(run, 1)[len(static_position) :])
    require_fit(run, len(dynamic) == static_position.count(_DYNAMIC))
    return insert_at(run, part, whole, *_position(static_position, dynamic))


@per_lane("vector.to_elements")
def to_elements(run: Run, value: Value) -> tuple[Scalar, ...]:
    require_fit(run, not any(is_scalable for _, is_scalable in operand_axes(run, 0)))
    return tuple(Grid.of(run, 0, value).elements)


@per_lane("vector.extract_strided_slice")
def extract_slice(run: Run, value: Value, *, offsets: Index, sizes: Index, strides: Index) -> Value:
    """The result type repeats the sizes, and the verifier admits only strides of 1."""
    source = Grid.of(run, 0, value)
    start = offsets + (0,) * (len(source.shape) - len(offsets))
    return tabulate(run, lambda index: source[map(add, start, index)])


@per_lane("vector.insert_strided_slice")
def insert_slice(run: Run, part: Value, whole: Value, *, offsets: Index, strides: Index) -> Value:
    new, old = Grid.of(run, 0, part), Grid.of(run, 1, whole)
    padded = (1,) * (len(old.shape) - len(new.shape)) + new.shape
    inserted = dict(zip(indices(padded), new.elements, strict=True))
    return tabulate(run, lambda index: inserted.get(tuple(map(sub, index, offsets)), old[index]))
