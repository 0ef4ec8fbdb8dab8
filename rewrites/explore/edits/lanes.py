"""Edits around ops that see the subgroup: values that vary by lane, and divergent branches."""

from collections.abc import Iterator
from functools import partial

from rewrites.explore.draft import Block, Draft, Inapplicable, Node
from rewrites.explore.edits.edit import Site, Vocabulary
from rewrites.explore.literals import element_of
from semantics.execution.registry import Level
from semantics.floats.formats import FloatFormat


def sites(draft: Draft, vocabulary: Vocabulary) -> Iterator[Site]:
    for op in draft.ops:
        semantics = vocabulary.ops.get(op.name)
        if semantics and semantics.level is Level.LANES:
            yield [partial(_diverge, op.id, with_users) for with_users in (False, True)]
            yield [partial(_vary, op.id, position) for position in range(len(op.operands))]


def _lane_id(draft: Draft, before: str, name: str, type: str) -> str:
    """The lane's number as a value of the type. As an i1 it says whether the lane is odd."""
    element = element_of(type)
    if str(element) != type:
        raise Inapplicable
    steps = [("gpu.lane_id", "index")]
    if isinstance(element, FloatFormat):
        steps += ("arith.index_cast", "i32"), ("arith.sitofp", type)
    elif type != "index":
        steps.append(("arith.index_cast", type))
    block, index = draft.place(before)
    values: list[str] = []
    for number, (op, result_type) in enumerate(steps):
        operands, values = values, [draft.new_value(f"{name}{number}", result_type)]
        block.ops.insert(index + number, Node(f"{name}{number}", op, operands, values))
    return values[0]


def _vary(id: str, position: int, draft: Draft) -> str:
    op = draft.op(id)
    if position >= len(op.operands):
        raise Inapplicable
    type = draft.type_of(op.operands[position])
    op.operands[position] = _lane_id(draft, id, f"{id}_lane{position}_", type)
    return f"the lane's number for operand {position} of {draft.op_in_words(op)}"


def _diverge(id: str, with_rest: bool, draft: Draft) -> str:
    """Only odd lanes run the op, or all from it to the end of its block. Others get arguments."""
    words = f"{draft.op_in_words(draft.op(id))}{' and what follows' * with_rest} in odd lanes only"
    is_odd = _lane_id(draft, id, f"{id}_odd", "i1")
    block, start = draft.place(id)
    end = len(block.ops) - 1 if with_rest else start + 1
    moved = block.ops[start:end]
    del block.ops[start:end]
    escaping = [value for op in moved for value in op.results if draft.users(value)]
    results = [draft.new_value(f"{value}_joined", draft.types[value]) for value in escaping]
    others = [draft.add_argument(f"{value}_otherwise", draft.types[value]) for value in escaping]
    for value, result in zip(escaping, results, strict=True):
        draft.replace_uses(value, result)
    then = Block(ops=[*moved, Node(f"{id}_then", "scf.yield", escaping)])
    otherwise = Block(ops=[Node(f"{id}_else", "scf.yield", others)])
    branch = Node(f"{id}_if", "scf.if", [is_odd], results, regions=[[then], [otherwise]])
    block.ops.insert(start, branch)
    return words
