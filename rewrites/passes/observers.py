"""Observers: ops that make a test's unused values count, and keep passes from deleting them."""

from collections.abc import Iterator
from itertools import count

from rewrites.mlir.building import attribute_text
from rewrites.mlir.module import Definition, Module
from rewrites.mlir.ops import CALLS
from rewrites.mlir.syntax import RawOp
from rewrites.mlir.types import split_signature

OBSERVER = "refine.observe"


def with_observers(module: Module, *, spare_results: bool = True) -> Module:
    """The module with an observer after each unused result.

    Without `spare_results`, a call or an op with some result in use is left as it is.
    """
    insertions, ids = [], count()
    for definition in module.definitions:
        for op, name, type in _unused(definition, spare_results):
            line, column = op.position
            observer = f'"{OBSERVER}"({name}) {{id = {next(ids)} : i64}} : ({type}) -> ()'
            insertions.append((op.end, f'\n{observer} loc("-":{line}:{column})'))
    if not insertions:
        return module
    pieces: list[str] = []
    done = 0
    for offset, text in sorted(insertions, key=lambda insertion: insertion[0]):
        pieces += module.generic[done:offset], text
        done = offset
    return Module(module.outline, "".join(pieces) + module.generic[done:], module.knows_dialect)


def observer_ids(definition: Definition) -> set[str]:
    ops = (op for function in definition.with_callees for op in function.op.descendants())
    return {attribute_text(op, "id") for op in ops if op.name == OBSERVER}


def _unused(definition: Definition, spare_results: bool) -> Iterator[tuple[RawOp, str, str]]:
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
                if spare_results or (used.isdisjoint(op.results) and op.name not in CALLS):
                    results = zip(op.results, split_signature(op.signature)[1], strict=True)
                    yield from ((op, name, type) for name, type in results if name not in used)
