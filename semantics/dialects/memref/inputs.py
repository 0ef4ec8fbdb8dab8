"""A memref that comes from outside: an argument, or the result of an unknown op."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from zlib import crc32

from semantics.execution.inputs import Inputs
from semantics.execution.names import Name, Role
from semantics.execution.registry import input_maker
from semantics.ir.types import MemRefType, Type
from semantics.memory.access import cell_of
from semantics.memory.arithmetic import times
from semantics.memory.buffers import POOL_BITS, SERIAL_BITS, Buffer, Pool, Storage, buffer_number
from semantics.memory.memref import MemRef
from semantics.memory.outside import OutsideViews, is_injective
from semantics.memory.views import Strided, View, row_major
from semantics.readings import Assumption, Switch
from semantics.terms import BOOL, FALSE, TRUE, Term, concat, constant, ite

MEMREF_INPUTS = Assumption(
    "memref-inputs",
    "A memref from outside is live, writable and aligned to its scalars, and may overlap any other "
    "or a global. Its elements are distinct, and fit in a buffer whose size is a signed index.",
)

_ANY_ALIGNMENT = 1 << 62  # a memref may start anywhere in its buffer, so this loses no input


@input_maker
def arbitrary_memref(inputs: Inputs, type: Type, name: Name, defined: bool) -> MemRef | None:
    if not isinstance(type, MemRefType):
        return None
    inputs.readings.note(MEMREF_INPUTS)
    poison = FALSE if defined else inputs.free(name.part("poison"), BOOL, Role.POISON)
    # Where nothing else is said, a buffer is as long as can be.
    width = inputs.layout.index_width
    size = (inputs.free(name.part("end"), width - 1, Role.SIZE) - 1).resized(width)
    buffer = Buffer(_number(inputs, name), size, Storage.OUTSIDE, _ANY_ALIGNMENT, str(name))
    if type.shape is None:
        views = list(_of_each_rank(inputs, type, buffer, name))
    else:
        views = [(TRUE, _view(buffer, _descriptor(inputs, type, type.shape, name)))]
    for when, view in views:
        inputs.description(OutsideViews).add(view, when)
    return MemRef.among(views, poison)


def _view(buffer: Buffer, strided: Strided) -> View:
    """A type whose elements may plainly coincide, such as a broadcast, is taken at its word."""
    view = View.whole(buffer, strided)
    repeats = any(stride is stride.like(0) for stride in strided.strides)
    return (
        replace(view, root=None, slices=()) if repeats or is_injective(strided) is FALSE else view
    )


def _of_each_rank(
    inputs: Inputs, type: MemRefType, buffer: Buffer, name: Name
) -> Iterator[tuple[Term, View]]:
    """No cast can succeed above the highest rank that a type has, so one view stands for those."""
    assert inputs.layout.memory
    beyond = inputs.layout.memory.highest_rank + 1
    rank = inputs.free(name.part("rank"), 16, Role.SIZE).resized(buffer.size.width)
    for axes in range(beyond + 1):
        dynamic = (None,) * axes
        ranked = replace(type, shape=dynamic, strides=dynamic, offset=None)
        view = _view(buffer, _descriptor(inputs, ranked, dynamic, name))
        if axes < beyond:
            yield rank.eq(axes), view
        else:
            yield rank.uge(axes), replace(view, more_axes=rank - axes)


def _descriptor(
    inputs: Inputs, type: MemRefType, shape: Sequence[int | None], name: Name
) -> Strided:
    width = inputs.layout.index_width
    cell = cell_of(type.element, width)

    def natural(part: str, stated: int | None = None, spare_bits: int = 0) -> Term:
        if stated is not None:
            return constant(stated, width)
        return inputs.free(name.part(part), width - 1 - spare_bits, Role.SIZE).resized(width)

    def integer(part: str, stated: int | None) -> Term:
        if stated is not None:
            return constant(stated, width)
        return inputs.free(name.part(part), width, Role.SIZE)

    sizes = tuple(natural(f"size{axis}", size) for axis, size in enumerate(shape))
    strides = row_major(sizes)
    if type.strides is not None:
        strides = tuple(integer(f"stride{n}", stride) for n, stride in enumerate(type.strides))
    base = times(natural("base", None, cell.scalar_bytes.bit_length() - 1), cell.scalar_bytes)
    return Strided(base, integer("offset", type.offset), sizes, strides, cell)


def _number(inputs: Inputs, name: Name) -> Term:
    """Unless it shares a buffer, a memref has one of its own, which a counterexample prefers."""
    own = constant(crc32(str(name).encode()) | 1 << (SERIAL_BITS - 1), SERIAL_BITS)
    shares = inputs.free(name.part("shares"), 1, Role.NUMBER).bit(0)
    serial = ite(shares, inputs.free(name.part("buffer"), SERIAL_BITS, Role.SIZE), own)
    position = name.base.removeprefix("arg")
    if not position.isdigit():  # an unknown op may return a buffer of any kind
        pool = inputs.free(name.part("pool"), POOL_BITS, Role.SIZE)
        return concat(ite(shares, pool, Pool.OUTSIDE), serial)
    if inputs.readings.is_set(Switch.NO_ALIAS):
        return buffer_number(Pool.FIRST_DISTINCT + int(position), serial)
    return buffer_number(Pool.OUTSIDE, serial)
