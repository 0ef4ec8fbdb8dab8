"""Observers: ops that make a test's unused values count, and keep passes from deleting them."""

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from rewrites.mlir.building import attribute_text
from rewrites.mlir.module import Definition, Module
from rewrites.mlir.ops import CALLS
from rewrites.mlir.syntax import RawOp
from rewrites.mlir.types import split_signature
from semantics.ir.graph import ANY_ORDER, COUNTED_LOOPS

OBSERVER = "refine.observe"

# A full conversion to SPIR-V, and `spirv.module` itself, reject every op of another dialect.
# There an observer travels as a call of an empty function, which lowerings keep as a call.
_SPIRV_TYPE = re.compile(r"(?:vector<\d+x)?(?:[su]?i\d+|b?f\d+|index)>?|!spirv\..*")
_OBSERVING_CALL = re.compile(
    r'"(?:spirv\.FunctionCall|llvm\.call)"\((%[^\s,]+)\) '
    rf"<\{{[^\n]*?callee = @{OBSERVER}\.(\d+)\b[^\n]*?\}}> : \((.*?)\) -> \(\)"
)


class Unused(NamedTuple):
    """A result that nothing uses."""

    number: int  # the same whichever of the module's unused results get an observer
    name: str
    type: str
    in_loop: bool = False  # a counted one, whose iterations a pass may reorder


class Observer(NamedTuple):
    ops: tuple[str, ...] = ()  # to follow the value's op
    helper: str = ""  # a function that they call


def as_observer(value: Unused) -> Observer:
    is_sampled = value.in_loop and not value.type.startswith(("memref", "tensor", "!"))
    attributes = f"{ANY_ORDER}, " * is_sampled + f"id = {value.number} : i64"
    text = f'"{OBSERVER}"({value.name}) {{{attributes}}} : ({value.type}) -> ()'
    return Observer((text,))


def as_spirv_call(value: Unused) -> Observer:
    """SPIR-V has no vector of one and no `index`, of which both sides show the low 32 bits."""
    if not _SPIRV_TYPE.fullmatch(value.type):
        return Observer()
    number, name, type, _ = value
    ops: list[str] = []

    def convert(op: str, properties: str, new_type: str) -> tuple[str, str]:
        result = f"%refine_{number}_{len(ops)}"
        ops.append(f'{result} = "{op}"({name}){properties} : ({type}) -> {new_type}')
        return result, new_type

    if single := re.fullmatch(r"vector<1x(\w+)>", type):
        name, type = convert("vector.extract", " <{static_position = array<i64: 0>}>", single[1])
    if "index" in type:
        name, type = convert("arith.index_cast", "", type.replace("index", "i32"))
    callee, signature = f"{OBSERVER}.{number}", f"({type}) -> ()"
    ops.append(f'"spirv.FunctionCall"({name}) <{{callee = @{callee}}}> : {signature}')
    helper = (
        '"spirv.func"() <{function_control = #spirv.function_control<DontInline>, '
        f'function_type = {signature}, sym_name = "{callee}"}}> ({{\n'
        f'^bb0(%arg0: {type}):\n"spirv.Return"() : () -> ()\n}}) : () -> ()'
    )
    return Observer(tuple(ops), helper)


def with_observers(
    module: Module,
    *,
    spare_results: bool = True,
    spelling: Callable[[Unused], Observer] = as_observer,
) -> Module:
    """The module with an observer after each unused result.

    Without `spare_results`, a call or an op with some result in use is left as it is.
    """
    insertions, numbers = [], count()
    for definition in module.definitions:
        loops = (op for op in definition.op.descendants() if op.name in COUNTED_LOOPS)
        in_loops = {id(op) for loop in loops for op in loop.descendants()}
        for op, name, type, is_spare in _unused(definition):
            value = Unused(next(numbers), name, type, id(op) in in_loops)
            line, column = op.position
            if spare_results or not is_spare:
                ops, helper = spelling(value)
                insertions += [(op.end, f'\n{each} loc("-":{line}:{column})') for each in ops]
                insertions += [(definition.op.end, f"\n{helper}")] * bool(helper)
    if not insertions:
        return module
    pieces: list[str] = []
    done = 0
    for offset, text in sorted(insertions, key=lambda insertion: insertion[0]):
        pieces += module.generic[done:offset], text
        done = offset
    return Module(module.outline, "".join(pieces) + module.generic[done:], module.knows_dialect)


def with_calls_as_observers(module: Module) -> Module:
    """Undo `as_spirv_call`. The empty functions stay, and nothing calls them."""

    def observer(call: re.Match[str]) -> str:
        return as_observer(Unused(int(call[2]), call[1], call[3])).ops[0]

    text = _OBSERVING_CALL.sub(observer, module.generic)
    return Module(module.outline, text, module.knows_dialect)


def observer_id(op: RawOp) -> str | None:
    return attribute_text(op, "id") if op.name == OBSERVER else None


def observer_ids(definition: Definition) -> set[str]:
    functions = (each for each in definition.with_callees if OBSERVER in each.generic)
    ops = (op for function in functions for op in function.op.descendants())
    return set(filter(None, map(observer_id, ops)))


def _unused(definition: Definition) -> Iterator[tuple[RawOp, str, str, bool]]:
    """Each unused result's op, name and type, and whether a pattern might just drop it."""
    for parent in (definition.op, *definition.op.descendants()):
        for region in parent.regions:
            # By region, because old versions give values in sibling regions the same names.
            ops = [op for block in region for op in block.ops]
            used = {
                name for op in ops for user in (op, *op.descendants()) for name in user.operands
            }
            for op in (op for block in region for op in block.ops[:-1]):
                if used.issuperset(op.results) or not definition.module.is_registered(op.name):
                    continue
                is_spare = op.name in CALLS or not used.isdisjoint(op.results)
                for name, type in zip(op.results, split_signature(op.signature)[1], strict=True):
                    if name not in used:
                        yield op, name, type, is_spare
