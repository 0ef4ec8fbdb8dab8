"""A memref that comes from outside: an argument, or the result of an unknown op."""

from collections.abc import Sequence
from zlib import crc32

from semantics.errors import Unsupported
from semantics.execution.inputs import Inputs
from semantics.execution.names import Name, Role
from semantics.execution.registry import input_maker
from semantics.ir.types import MemRefType, Type
from semantics.memory.access import cell_of
from semantics.memory.arithmetic import times
from semantics.memory.buffers import POOL_BITS, SERIAL_BITS, Buffer, Pool, Storage, buffer_number
from semantics.memory.memref import MemRef
from semantics.memory.outside import OutsideViews
from semantics.memory.views import Strided, View, row_major
from semantics.readings import Assumption, Switch
from semantics.terms import BOOL, FALSE, Term, concat, constant, ite

MEMREF_INPUTS = Assumption(
    "memref-inputs",
    "A memref from outside is live, writable and aligned to its scalars, and may overlap any other "
    "or a global. Its elements are distinct, and fit in a buffer whose size is a signed index.",
)


@input_maker
def arbitrary_memref(inputs: Inputs, type: Type, name: Name, defined: bool) -> MemRef | None:
    if not isinstance(type, MemRefType):
        return None
    if type.shape is None:
        raise Unsupported("type", f"{type} as an input")
    inputs.readings.note(MEMREF_INPUTS)
    poison = FALSE if defined else inputs.free(name.part("poison"), BOOL, Role.POISON)
    strided = _descriptor(inputs, type, type.shape, name)
    width = strided.base.width
    size = constant(-1, width - 1)
    if inputs.layout.memory and inputs.layout.memory.reinterprets:
        size = inputs.free(name.part("bytes"), width - 1, Role.SIZE)
    buffer = Buffer(_number(inputs, name), size.resized(width), Storage.OUTSIDE, str(name))
    view = View.whole(buffer, strided)
    inputs.description(OutsideViews).add(view)
    return MemRef.of(view).poisoned(poison)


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
