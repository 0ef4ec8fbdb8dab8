"""Smaller programs that are cut out of a large one."""

from dataclasses import replace

from proofs.kernel.hunks import with_body
from semantics.ir import Block, Op, Program, Variable

_PASSED_ON = ("func.return", "gpu.return", "llvm.return", "refine.observe", "memref.store")


def prefix_for(program: Program, values: tuple[Variable, ...]) -> Program | None:
    """The program as far as these values, returning them. None if one lies inside a region."""
    entry, block = program.entry, program.entry.body[0]
    ends = {v.id: n + 1 for n, op in enumerate(block.ops) for v in op.results}
    ends |= {value.id: 0 for value in block.arguments}
    if not values or any(value.id not in ends for value in values):
        return None
    ops = block.ops[: max(ends[value.id] for value in values)]
    end = Op("func.return", values, (), {}, entry.location)
    cut = with_body(entry, Block(block.arguments, (*ops, end)))
    return replace(program, entry=replace(cut, argument_attributes=entry.argument_attributes))


def outline_of(program: Program) -> Program:
    """Enough of a side to show whether it is vacuous, and on which readings it rests.

    That is each op that may have UB or an effect, the first op of each kind, and all that they use.
    What is only returned or stored is taken from a new argument.
    """
    entry, block = program.entry, program.entry.body[0]
    if any(op.regions for op in block.ops) or any(entry.result_attributes):
        return program
    first = {(op.name, repr(op.attributes)): op for op in reversed(block.ops)}
    examples, needed = set(map(id, first.values())), set[int]()
    kept: list[Op] = []
    added: dict[Variable, Variable] = {}
    for op in reversed(block.ops):
        if op.name in _PASSED_ON:
            count = 1 if op.name == "memref.store" else len(op.operands)
            fresh = {v: replace(v, id=-1 - v.id) for v in op.operands[:count] if _is_scalar(v)}
            added |= fresh
            op = replace(
                op, operands=(*(fresh.get(v, v) for v in op.operands[:count]), *op.operands[count:])
            )
        elif (
            _is_total(op) and id(op) not in examples and needed.isdisjoint(v.id for v in op.results)
        ):
            continue
        kept.append(op)
        needed.update(value.id for value in op.operands)
    outline = with_body(entry, Block((*block.arguments, *added.values()), tuple(kept[::-1])))
    attributes = (*entry.argument_attributes, *[{}] * len(added))
    return replace(program, entry=replace(outline, argument_attributes=attributes))


def _is_scalar(value: Variable) -> bool:
    return not hasattr(value.type, "element")


def _is_total(op: Op) -> bool:
    """Of the arithmetic ops, only integer division has UB."""
    divides = ("div" in op.name or "rem" in op.name) and not op.name.endswith("f")
    return op.name.startswith(("arith.", "math.", "index.")) and not divides
