"""Edits of whole ops: a sibling from the registry, and ops dropped, repeated or moved."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, partial

from rewrites.explore.draft import Draft, Inapplicable, Node
from rewrites.explore.edits.edit import (
    Edit,
    Site,
    Vocabulary,
    alone_and_together,
    ids_of,
    ops_in_words,
)
from semantics.execution.registry import OpSemantics
from semantics.ir.flags import flag_name

_MOST_SIBLINGS = 36  # by the likeness of their names; in `arith` that is all of them


def sibling_sites(draft: Draft, vocabulary: Vocabulary) -> Iterator[Site]:
    candidates = (op for op in _inner_ops(draft) if op.operands and op.name in vocabulary.ops)
    for ops in alone_and_together(candidates):
        name, count = ops[0].name, len(ops[0].operands)
        flags = set(map(flag_name, ops[0].inherent))
        siblings = [
            other for other in _siblings(vocabulary, name, count) if other.required <= flags
        ]
        yield [partial(_become, ids_of(ops), other) for other in siblings[:_MOST_SIBLINGS]]


def structure_sites(draft: Draft, _: Vocabulary) -> Iterator[Site]:
    for op in _inner_ops(draft):
        site: list[Edit] = []
        for position in _passed_through(draft, op):
            site += partial(bypass, op.id, position), partial(_repeat, op.id, position)
        if not op.results:
            site += partial(cut, op.id), partial(_repeat, op.id, None)
        if len(op.regions) == 2:
            site.append(partial(_swap_regions, op.id))
        if not op.is_constant:
            site += partial(_delay, op.id), partial(_sink, op.id), partial(_hoist, op.id)
        yield site


def essential_ops(draft: Draft) -> dict[str, str]:
    """The name of each op by its id, constants and terminators aside."""
    return {op.id: op.name for op in _inner_ops(draft) if not op.is_constant}


def removals(draft: Draft) -> Iterator[Edit]:
    """The ways to take one op out of the draft."""
    for op in _inner_ops(draft):
        if not op.is_constant:
            yield partial(cut, op.id)
            yield from (partial(bypass, op.id, at) for at in _passed_through(draft, op))


def cut(id: str, draft: Draft) -> str:
    """Remove an op. Its results become arguments."""
    op = draft.op(id)
    words = f"{draft.op_in_words(op)} left out"
    draft.remove(op)
    for value in op.results:
        draft.add_argument(value, draft.types.pop(value))
    return words


def bypass(id: str, position: int, draft: Draft) -> str:
    op = draft.op(id)
    if position not in _passed_through(draft, op):
        raise Inapplicable
    words = f"{draft.value_in_words(op.operands[position])} in place of {draft.op_in_words(op)}"
    draft.replace_uses(op.results[0], op.operands[position])
    draft.remove(op)
    return words


@lru_cache(maxsize=256)
def _siblings(vocabulary: Vocabulary, name: str, operands: int) -> list[OpSemantics]:
    """The ops of the same dialect and kind, those with the most similar names first."""
    own, (dialect, _, stem) = vocabulary.ops[name], name.partition(".")
    names = tuple(each for each in vocabulary.ops if each.startswith(f"{dialect}."))
    unknown = vocabulary.unknown(names)
    likeness = {
        other: SequenceMatcher(None, stem, other.name.partition(".")[2]).ratio()
        for other in map(vocabulary.ops.__getitem__, names)
        if (name in unknown or other.name not in unknown)
        and other is not own
        and other.level is own.level
        and other.arity in (own.arity, operands)
    }
    return sorted(likeness, key=likeness.__getitem__, reverse=True)


def _inner_ops(draft: Draft) -> list[Node]:
    """All but the terminators."""
    last = {
        op for parent in (draft.function, *draft.ops) for b in parent.blocks for op in b.ops[-1:]
    }
    return [op for op in draft.ops if op not in last]


def _passed_through(draft: Draft, op: Node) -> list[int]:
    """The positions of the operands that have the type of the op's one result."""
    types = [draft.types[value] for value in op.results]
    return [at for at, value in enumerate(op.operands[:4]) if [draft.types[value]] == types]


def _become(ids: Sequence[str], sibling: OpSemantics, draft: Draft) -> str:
    ops = [draft.op(id) for id in ids]
    words = f"{sibling.name} for {ops_in_words(draft, ops)}"
    kept = {*sibling.flags, *(["overflow_flags"] if "nsw" in sibling.flags else [])}
    for op in ops:
        op.name = sibling.name
        for name in [name for name in op.inherent if flag_name(name) not in kept]:
            del op.inherent[name]
    return words


def _repeat(id: str, position: int | None, draft: Draft) -> str:
    """A copy after the op. If there is a result, the copy takes it as that operand."""
    block, index = draft.place(id)
    op = block.ops[index]
    if op.regions or (position is not None and position not in _passed_through(draft, op)):
        raise Inapplicable
    words, again = f"{draft.op_in_words(op)} done twice", op.copy()
    again.id = f"{id}_again"
    if position is not None:
        again.results = [draft.new_value(again.id, draft.types[op.results[0]])]
        draft.replace_uses(op.results[0], again.results[0])
        again.operands[position] = op.results[0]
        words += f", through operand {position}" * (len(op.operands) > 1)
    block.ops.insert(index + 1, again)
    return words


def _swap_regions(id: str, draft: Draft) -> str:
    op = draft.op(id)
    op.regions.reverse()
    return f"the regions of {draft.op_in_words(op)} swapped"


def _delay(id: str, draft: Draft) -> str:
    """Swap an op with the next, where one may have an effect that the other sees."""
    block, index = draft.place(id)
    op, after = block.ops[index : index + 2]
    if after is block.ops[-1] or after.is_constant or (op.results and after.results):
        raise Inapplicable
    words = f"{draft.op_in_words(op)} after {draft.op_in_words(after)}"
    block.ops[index : index + 2] = after, op
    return words


def _sink(id: str, draft: Draft) -> str:
    """Move an op to the start of the nested block that uses it."""
    block, index = draft.place(id)
    op = block.ops[index]
    users = {user for value in op.results for user in draft.users(value)}
    for parent in block.ops[index + 1 :]:
        for inner in parent.blocks:
            if users and users <= {each for top in inner.ops for each in (top, *top.descendants())}:
                words = f"{draft.op_in_words(op)} moved into {draft.op_in_words(parent)}"
                inner.ops.insert(0, block.ops.pop(index))
                return words
    raise Inapplicable


def _hoist(id: str, draft: Draft) -> str:
    op = draft.op(id)
    for parent in draft.ops:
        if any(op in block.ops for block in parent.blocks):
            words = f"{draft.op_in_words(op)} moved out of {draft.op_in_words(parent)}"
            draft.remove(op)
            block, index = draft.place(parent.id)
            block.ops.insert(index, op)
            return words
    raise Inapplicable
