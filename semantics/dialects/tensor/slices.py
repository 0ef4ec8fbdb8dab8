"""Ops that read or replace a strided part of a tensor."""

from collections.abc import Sequence
from dataclasses import dataclass

from semantics.dialects.tensor.operands import is_no_size, mixed, operand, ranked, result, updated
from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import Type
from semantics.memory.arithmetic import minus, plus, times
from semantics.terms import FALSE, TRUE, Term, any_of, ite
from semantics.values import Int, Scalar, Value, where
from semantics.values.tensor import SIZE_BITS, Point, Tensor, is_one

Static = tuple[int, ...]


@dataclass(frozen=True)
class Slice:
    offsets: Point
    sizes: Point
    strides: Point
    kept: tuple[int, ...]  # the axes that the part has. The others have size 1
    poison: Term

    @staticmethod
    def of(
        run: Run, part: Type, dynamic: Sequence[Int], offsets: Static, sizes: Static, steps: Static
    ) -> "Slice":
        numbers, poison = mixed(offsets + sizes + steps, dynamic)
        rank, shape, kept = len(sizes), ranked(run, part), list[int]()
        for axis, size in enumerate(sizes):
            if shape[len(kept) : len(kept) + 1] == (size if size >= 0 else None,):
                kept.append(axis)
        if len(kept) != len(shape) or any(sizes[a] != 1 for a in range(rank) if a not in kept):
            raise Unsupported("type", f"{part} in {run.op.name}")
        starts, counts, strides = (numbers[n * rank : (n + 1) * rank] for n in range(3))
        return Slice(starts, counts, strides, tuple(kept), poison)

    @property
    def part_sizes(self) -> Point:
        return tuple(self.sizes[axis] for axis in self.kept)

    def is_invalid_in(self, run: Run, whole: Tensor) -> Term:
        axes = zip(self.offsets, self.sizes, self.strides, whole.sizes, strict=True)
        return any_of(
            is_no_size(run, size) | (size.ne(0) & ~_fits(offset, size, stride, bound))
            for offset, size, stride, bound in axes
        )

    def is_ambiguous(self) -> Term:
        """Whether two elements of the part have one place."""
        return any_of(s.eq(0) & n.ugt(1) for s, n in zip(self.strides, self.sizes, strict=True))

    def in_whole(self, index: Point) -> Point:
        moved = list(self.offsets)
        for axis, at in zip(self.kept, index, strict=True):
            moved[axis] = plus(times(at, self.strides[axis]), self.offsets[axis])
        return tuple(moved)

    def in_part(self, index: Point) -> tuple[Point, Term]:
        """The part's index for one of the whole, and whether the slice holds it."""
        found, is_held = [], TRUE
        for at, offset, size, stride in zip(
            index, self.offsets, self.sizes, self.strides, strict=True
        ):
            steps, is_on_step = _steps_to(at, offset, size, stride)
            is_held &= is_on_step & steps.ult(size)
            found.append(steps)
        return tuple(found[axis] for axis in self.kept), is_held


@dataclass(frozen=True)
class Insertion:
    """The op's first operand, and the slice of another tensor that it replaces."""

    part: Tensor
    slice: Slice
    poison: Term
    invalid: Term

    @staticmethod
    def of(
        run: Run, source: Value, whole: Tensor, dynamic: Sequence[Int], *static: Static
    ) -> "Insertion":
        part, slice = (
            operand(run, 0, source),
            Slice.of(run, run.op.operands[0].type, dynamic, *static),
        )
        differs = any_of(map(Term.ne, part.sizes, slice.part_sizes))
        invalid = slice.is_invalid_in(run, whole) | slice.is_ambiguous() | differs
        return Insertion(part, slice, part.shapeless | slice.poison, invalid)


def overlaid(
    whole: Tensor, insertions: Sequence[tuple[Term, Insertion]], index: Point
) -> tuple[Scalar, Term]:
    """An element after insertions, each under a guard, and when several of them replace it."""
    found: Scalar | None = None  # the old element is read only if it may remain
    once = twice = FALSE
    for guard, insertion in insertions:
        inner, is_held = insertion.slice.in_part(index)
        if (is_held := guard & is_held) is not FALSE:
            new = insertion.part[inner]
            found = new if is_held is TRUE else where(is_held, new, found or whole[index])
            once, twice = once | is_held, twice | (once & is_held)
    return found or whole[index], twice


def _steps_to(at: Term, offset: Term, size: Term, stride: Term) -> tuple[Term, Term]:
    """How many strides lead from the offset to a coordinate, and whether they hit it."""
    distance = at.args[0] if at.op == "bvadd" and at.args[1] is offset else minus(at, offset)
    if is_one(stride):
        return distance, TRUE
    step = ite(stride.eq(0), stride.like(1), stride)
    steps, is_on_step = distance.sdiv(step), distance.srem(step).eq(0)
    if distance.op == "bvmul" and distance.args[1] is stride:  # the same slice is being read
        is_plain = distance.args[0].ult(size)
        return ite(is_plain, distance.args[0], steps), is_plain | is_on_step
    return steps, is_on_step


def _fits(offset: Term, size: Term, stride: Term, bound: Term) -> Term:
    """Whether the first and last of a positive number of elements are in bounds."""
    if is_one(stride):
        return offset.ult(bound) & size.ule(minus(bound, offset))
    wide = 2 * SIZE_BITS + 1  # so that nothing wraps
    if stride.is_constant:
        wide = SIZE_BITS + 2 + min(stride.payload, (-stride).payload).bit_length()
    first, count, step = (n.resized(wide, signed=True) for n in (offset, size - 1, stride))
    return offset.ult(bound) & (first + count * step).ult(bound.resized(wide))


@per_lane("tensor.extract_slice")
def extract_slice(
    run: Run,
    value: Value,
    *dynamic: Int,
    static_offsets: Static = (),
    static_sizes: Static = (),
    static_strides: Static = (),
) -> Value:
    whole = operand(run, 0, value)
    slice = Slice.of(run, run.result_type, dynamic, static_offsets, static_sizes, static_strides)
    return result(
        run,
        slice.part_sizes,
        lambda index: whole[slice.in_whole(index)],
        whole.shapeless | slice.poison,
        slice.is_invalid_in(run, whole),
    )


@per_lane("tensor.insert_slice")
def insert_slice(
    run: Run,
    source: Value,
    destination: Value,
    *dynamic: Int,
    static_offsets: Static = (),
    static_sizes: Static = (),
    static_strides: Static = (),
) -> Value:
    whole, static = operand(run, 1, destination), (static_offsets, static_sizes, static_strides)
    insertion = Insertion.of(run, source, whole, dynamic, *static)

    def element(index: Point) -> Scalar:
        return overlaid(whole, [(TRUE, insertion)], index)[0]

    return updated(run, whole, element, insertion.poison, insertion.invalid)
