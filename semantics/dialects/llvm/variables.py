"""`llvm.alloca` and the pointers into it. No other pointer has semantics."""

from collections.abc import Sequence

from semantics.dialects.llvm.indeterminate import undef
from semantics.errors import Unsupported
from semantics.execution.frame import Frame
from semantics.execution.registry import control, per_lane
from semantics.execution.run import Run, possible_lanes
from semantics.ir.types import AggregateType, Type
from semantics.memory import pointers
from semantics.memory.arithmetic import exact_product, plus, times, widened
from semantics.memory.pointers import POINTER_BITS, Pointer, packing
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, any_of, constant
from semantics.values import Int, Lanes, Value

DATA_LAYOUT = Assumption(
    "data-layout",
    "Memory is little-endian, and each scalar and vector is aligned to its size, rounded up to a "
    "power of two.",
)

_DYNAMIC = -(1 << 31)  # among constant indices, it stands for the next operand
_INBOUNDS, _NO_UNSIGNED_WRAP = 3, 4  # `inbounds` includes the bit of `nusw`


@per_lane("llvm.alloca")
def alloca(run: Run, count: Int, *, elem_type: Type, alignment: int = 0) -> Pointer:
    run.assume(DATA_LAYOUT)
    if not count.bits.is_constant or count.poison is not FALSE or count.bits.payload >> 31:
        raise Unsupported("op", f"{run.op.name} of a size that is not a small constant")
    element = packing(run.layout, elem_type)
    size = constant(count.bits.payload * element.size, POINTER_BITS)
    return pointers.new_variable(run, size, alignment or element.alignment)


@control("llvm.load")
def load(frame: Frame, pointer: Lanes, *, alignment: int = 0, ordering: int = 0) -> list[Lanes]:
    _require_plain(frame.run, ordering)
    return loaded(frame, pointer, alignment or _natural(frame.run, frame.run.result_type))


def loaded(frame: Frame, pointer: Lanes, alignment: int) -> list[Lanes]:
    run, undefs = frame.run, list[Lanes]()

    def unwritten() -> Value:
        undefs.extend(() if undefs else undef(frame))
        return undefs[0][run.lane]

    lanes = run.each_lane(possible_lanes(run.mask))
    values = {n: pointers.load(run, as_pointer(pointer[n]), alignment, unwritten) for n in lanes}
    return [tuple(values.get(lane, values[min(values)]) for lane in range(len(run.mask)))]


@per_lane("llvm.store")
def store(run: Run, value: Value, pointer: Value, *, alignment: int = 0, ordering: int = 0) -> None:
    _require_plain(run, ordering)
    type = run.op.operands[0].type
    pointers.store(run, as_pointer(pointer), value, type, alignment or _natural(run, type))


@per_lane("llvm.getelementptr")
def element_pointer(
    run: Run,
    base: Value,
    *dynamic: Value,
    elem_type: Type,
    raw_constant_indices: tuple[int, ...],
    no_wrap_flags: int = 0,
) -> Pointer:
    numbers = [index for index in dynamic if isinstance(index, Int) and index.width <= POINTER_BITS]
    if len(numbers) < len(dynamic) or no_wrap_flags not in (
        0,
        _INBOUNDS,
        _INBOUNDS | _NO_UNSIGNED_WRAP,
    ):
        raise Unsupported("op", f"{run.op.name} with these indices or flags")
    pointer = as_pointer(base).poisoned(any_of(index.poison for index in numbers))
    steps = _steps(run, elem_type, raw_constant_indices, numbers)
    total = widened(constant(0, POINTER_BITS))
    leaves, moves = _is_outside(pointer, total), FALSE
    for index, stride in steps:
        step = exact_product(index, index.like(stride))
        total = plus(total, step)
        leaves |= _is_outside(pointer, total) | (
            step.slt(0) if no_wrap_flags & _NO_UNSIGNED_WRAP else FALSE
        )
        moves |= index.ne(0)
    moved = pointer
    for index, stride in steps:
        moved = moved.moved(times(index, stride))
    return moved.poisoned(leaves & moves if no_wrap_flags else FALSE)


def _steps(
    run: Run, type: Type, static: Sequence[int], dynamic: Sequence[Int]
) -> list[tuple[Term, int]]:
    """For each index, a count and the size in bytes of what it counts."""
    pending, steps = iter(dynamic), list[tuple[Term, int]]()
    for number in static:
        index = constant(number, POINTER_BITS)
        if number == _DYNAMIC:
            index = next(pending).bits.resized(POINTER_BITS, signed=True)
        members = packing(run.layout, type).members
        if steps and not members:
            raise Unsupported("op", f"{run.op.name} into {type}")
        if steps and isinstance(type, AggregateType) and type.spelling.startswith("!llvm.struct"):
            offset, type = members[number]
            steps.append((index.like(offset), 1))
        else:
            type = members[0][1] if steps else type
            steps.append((index, packing(run.layout, type).size))
    return steps


def _is_outside(pointer: Pointer, distance: Term) -> Term:
    """Whether the pointer, so moved, is neither in its variable nor just past it."""
    return any_of(
        when & plus(widened(address.offset), distance).ugt(widened(address.buffer.size))
        for when, address in pointer.addresses
    )


def as_pointer(value: Value) -> Pointer:
    if not isinstance(value, Pointer):
        raise Unsupported("pointer", "to anything but a variable of the function")
    return value


def _natural(run: Run, type: Type) -> int:
    return packing(run.layout, type).alignment


def _require_plain(run: Run, ordering: int) -> None:
    if ordering:
        raise Unsupported("attribute", f"ordering of {run.op.name}")
