"""Smaller programs that are cut out of a large one."""

from dataclasses import replace

from proofs.kernel.rules.hunks import with_body
from proofs.kernel.rules.lines import is_pure
from semantics.execution.registry import Registry
from semantics.ir import Block, Op, Program, Variable
from semantics.ir.types import MemRefType

_FLOAT_DIVISIONS = ("arith.divf", "arith.remf", "llvm.fdiv", "llvm.frem")
# How many leading operands an op only passes on; None stands for all.
_PASSED_ON = {"memref.store": 1, "vector.store": 1} | dict.fromkeys(
    ("func.return", "gpu.return", "llvm.return", "refine.observe")
)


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


def outline_of(program: Program, registry: Registry) -> Program:
    """Enough of a side to show whether it is vacuous, and on which readings it rests.

    That is each op that may have UB or an effect, with all that it uses, and one op of each other
    kind. Where an operand's value cannot matter, a new argument stands in for it.
    """
    entry, block = program.entry, program.entry.body[0]
    if any(op.regions for op in block.ops) or any(entry.result_attributes):
        return program
    kinds: set[tuple[str, str]] = set()
    needed: set[int] = set()
    stand_ins: dict[Variable, Variable] = {}
    kept: list[Op] = []
    for op in reversed(block.ops):
        free = _PASSED_ON.get(op.name, 0)
        if _is_total(op, registry) and needed.isdisjoint(value.id for value in op.results):
            if (kind := (op.name, repr(op.attributes))) in kinds:
                continue
            kinds.add(kind)
            free = None
        operands = list(op.operands)
        for number, value in enumerate(operands[:free]):
            if not isinstance(value.type, MemRefType):
                operands[number] = stand_ins.setdefault(value, replace(value, id=-1 - value.id))
        kept.append(replace(op, operands=tuple(operands)))
        needed.update(value.id for value in operands)
    outline = with_body(entry, Block((*block.arguments, *stand_ins.values()), tuple(kept[::-1])))
    attributes = (*entry.argument_attributes, *[{}] * len(stand_ins))
    return replace(program, entry=replace(outline, argument_attributes=attributes))


def _is_total(op: Op, registry: Registry) -> bool:
    """Of the pure ops, only integer division has UB."""
    divides = ("div" in op.name or "rem" in op.name) and op.name not in _FLOAT_DIVISIONS
    return is_pure(op, registry) and not divides
