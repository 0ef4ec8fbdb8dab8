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

OBSERVER = "refine.observe"

# A full conversion to SPIR-V, and `spirv.module` itself, reject every op of another dialect.
# There an observer travels as a marked store through a pointer that is made for the purpose.
_SLOT = "refine.slot"
_STORABLE = re.compile(r"(?:vector<\d+x)?(?:[su]?i\d+|b?f\d+|index)>?|!spirv\..*")
_SLOT_OP = re.compile(rf'%\S+ = "spirv\.Undef"\(\) \{{{_SLOT}\}} : .*')
_STORE_OP = re.compile(
    rf'"spirv\.Store"\(%\S+, (%\S+)\) \{{{OBSERVER} = (\d+) : i64\}} '
    r": \(!spirv\.ptr<(.*), Function>, \3\) -> \(\)"
)


class Unused(NamedTuple):
    """A result that nothing uses."""

    number: int  # the same whichever of the module's unused results get an observer
    name: str
    type: str


Spelling = Callable[[Unused], list[str]]


def as_observer(value: Unused) -> list[str]:
    return [f'"{OBSERVER}"({value.name}) {{id = {value.number} : i64}} : ({value.type}) -> ()']


def as_spirv_store(value: Unused) -> list[str]:
    """SPIR-V has no `index`, so its low 32 bits are observed, on both sides."""
    if not _STORABLE.fullmatch(value.type):
        return []
    number, name, type = value
    ops = []
    if "index" in type:
        name, type = f"%refine_bits{number}", type.replace("index", "i32")
        ops.append(f'{name} = "arith.index_cast"({value.name}) : ({value.type}) -> {type}')
    slot, pointer = f"%refine_slot{number}", f"!spirv.ptr<{type}, Function>"
    mark = f"{{{OBSERVER} = {number} : i64}}"
    return [
        *ops,
        f'{slot} = "spirv.Undef"() {{{_SLOT}}} : () -> {pointer}',
        f'"spirv.Store"({slot}, {name}) {mark} : ({pointer}, {type}) -> ()',
    ]


def with_observers(
    module: Module, *, spare_results: bool = True, spelling: Spelling = as_observer
) -> Module:
    """The module with an observer after each unused result.

    Without `spare_results`, a call or an op with some result in use is left as it is.
    """
    insertions, numbers = [], count()
    for definition in module.definitions:
        for op, name, type, is_spare in _unused(definition):
            value, (line, column) = Unused(next(numbers), name, type), op.position
            if spare_results or not is_spare:
                insertions += [(op.end, f'\n{o} loc("-":{line}:{column})') for o in spelling(value)]
    if not insertions:
        return module
    pieces: list[str] = []
    done = 0
    for offset, text in sorted(insertions, key=lambda insertion: insertion[0]):
        pieces += module.generic[done:offset], text
        done = offset
    return Module(module.outline, "".join(pieces) + module.generic[done:], module.knows_dialect)


def with_stores_as_observers(module: Module) -> Module:
    """Undo `as_spirv_store`. If a pass has made something else of a store, its observer is lost."""

    def observer(store: re.Match[str]) -> str:
        return as_observer(Unused(int(store[2]), store[1], store[3]))[0]

    text = _STORE_OP.sub(observer, module.generic)
    if f"{OBSERVER} = " in text:  # a store that is left still needs its pointer
        return module
    return Module(module.outline, _SLOT_OP.sub("", text), module.knows_dialect)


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
