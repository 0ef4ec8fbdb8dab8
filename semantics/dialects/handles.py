"""Inputs whose type belongs to a downstream dialect."""

from semantics.execution.inputs import Inputs
from semantics.execution.names import Name
from semantics.execution.registry import input_maker
from semantics.ir.types import IntType, Type
from semantics.values import Int
from semantics.values.handle import Handle, is_handle


@input_maker
def arbitrary_handle(inputs: Inputs, type: Type, name: Name, defined: bool) -> Handle | None:
    if not is_handle(type):
        return None
    identity = inputs.arbitrary_scalar(IntType(32), name, defined=defined)
    assert isinstance(identity, Int)
    return Handle(identity)
