"""Variables of the storage class Function, and the pointers into them."""

from semantics.dialects.llvm.variables import as_pointer, loaded
from semantics.errors import Unsupported
from semantics.execution.frame import Frame
from semantics.execution.registry import control, per_lane
from semantics.execution.run import Run
from semantics.ir import Attribute
from semantics.ir.types import PointerType, Type
from semantics.memory import pointers
from semantics.memory.arithmetic import times
from semantics.memory.pointers import POINTER_BITS, Pointer, packing
from semantics.terms import constant
from semantics.values import Int, Lanes, Value


def _pointee(type: Type) -> Type:
    if not isinstance(type, PointerType):
        raise Unsupported("type", str(type))
    return type.pointee


@per_lane("spirv.Variable")
def variable(run: Run, *initial: Value, storage_class: Attribute) -> Pointer:
    type = _pointee(run.result_type)
    parts = packing(run.layout, type)
    pointer = pointers.new_variable(run, constant(parts.size, POINTER_BITS), parts.alignment)
    for value in initial:
        pointers.store(run, pointer, value, type, parts.alignment)
    return pointer


@per_lane("spirv.AccessChain")
def access_chain(run: Run, base: Value, *indices: Int) -> Pointer:
    """An index that is out of bounds gives a poison pointer, which is UB to use."""
    pointer, type = as_pointer(base), _pointee(run.op.operands[0].type)
    for index in indices:
        members, bits = (
            packing(run.layout, type).members,
            index.bits.resized(POINTER_BITS, signed=True),
        )
        if not members:
            raise Unsupported("op", f"{run.op.name} into {type}")
        if bits.is_constant and bits.payload < len(members):
            offset, type = members[bits.payload]
            pointer = pointer.moved(bits.like(offset))
        else:  # only an array or a vector takes such an index
            type = members[0][1]
            pointer = pointer.moved(times(bits, packing(run.layout, type).size))
        pointer = pointer.poisoned(index.poison | bits.uge(len(members)))
    return pointer


@control("spirv.Load")
def load(frame: Frame, pointer: Lanes) -> list[Lanes]:
    return loaded(frame, pointer, packing(frame.run.layout, frame.run.result_type).alignment)


@per_lane("spirv.Store")
def store(run: Run, pointer: Value, value: Value) -> None:
    type = run.op.operands[1].type
    pointers.store(run, as_pointer(pointer), value, type, packing(run.layout, type).alignment)
