"""Edits of what an op is given: other values, another order, one operand more or fewer."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from rewrites.explore.draft import Block, Draft, Inapplicable, Node
from rewrites.explore.edits.edit import Edit, Site, Vocabulary

_MOST_OPERANDS = 6  # of one op
_MOST_REPLACEMENTS = 4  # of one operand, the nearest first


def sites(draft: Draft, vocabulary: Vocabulary) -> Iterator[Site]:
    constants = {op.results[0] for op in draft.ops if op.is_constant}
    for op, visible in _with_visible_values(draft.function, []):
        operands = op.operands[:_MOST_OPERANDS]
        types = [draft.types[value] for value in operands]
        pairs = combinations(range(len(operands)), 2)
        yield [partial(_swap, op.id, a, b) for a, b in pairs if types[a] == types[b]]
        for position, old in enumerate(operands if op not in draft.entry.ops[-1:] else ()):
            # Its other operands come first: patterns go wrong when two values are the same.
            nearest = dict.fromkeys((*operands, *reversed(visible)))
            alike = [v for v in nearest if v != old and draft.types[v] == types[position]]
            site: list[Edit] = [partial(_replace, op.id, position, new) for new in alike]
            if old not in constants:
                site.insert(1, partial(_replace, op.id, position, None))
            yield site[:_MOST_REPLACEMENTS]
        semantics = vocabulary.ops.get(op.name)
        if semantics and semantics.arity is None and operands and op.results and not op.regions:
            extra = dict.fromkeys((draft.types[op.results[0]], types[-1]))
            yield [partial(_drop_last, op.id), *(partial(_append, op.id, type) for type in extra)]
    for op in draft.ops:
        used = [value for value in op.results if value not in constants and draft.users(value)]
        yield [partial(_use_again, op.id, value) for value in used]


def _with_visible_values(parent: Node, outer: list[str]) -> Iterator[tuple[Node, list[str]]]:
    """Each op, with the values defined before it in its own block, the entry and outside."""
    for region in parent.regions:
        around = outer
        for block in region:
            visible = [*around, *block.arguments]
            for op in block.ops:
                yield op, visible
                yield from _with_visible_values(op, visible)
                visible = visible + op.results
            around = visible if block is region[0] else around


def _swap(id: str, a: int, b: int, draft: Draft) -> str:
    op = draft.op(id)
    if b >= len(op.operands):
        raise Inapplicable
    op.operands[a], op.operands[b] = op.operands[b], op.operands[a]
    which = "the operands" if len(op.operands) == 2 else f"operands {a} and {b}"
    return f"{which} of {draft.op_in_words(op)} swapped"


def _replace(id: str, position: int, new: str | None, draft: Draft) -> str:
    """By a new argument, if no value is given."""
    op = draft.op(id)
    if position >= len(op.operands):
        raise Inapplicable
    type = draft.type_of(op.operands[position])
    op.operands[position] = new or draft.add_argument(f"{id}_argument{position}", type)
    what = draft.value_in_words(new) if new else "a new argument"
    return f"{what} for operand {position} of {draft.op_in_words(op)}"


def _drop_last(id: str, draft: Draft) -> str:
    op = draft.op(id)
    del op.operands[-1:]
    return f"the last operand of {draft.op_in_words(op)} left out"


def _append(id: str, type: str, draft: Draft) -> str:
    op = draft.op(id)
    op.operands.append(draft.add_argument(f"{id}_argument{len(op.operands)}", type))
    return f"one more {type} operand for {draft.op_in_words(op)}"


def _use_again(id: str, value: str, draft: Draft) -> str:
    """Return the value too, or else hand it to an op that MLIR does not know."""
    block, index = draft.place(id)
    if _can_return_more(draft, block):
        for op in draft.returns:
            op.operands.append(value)
    else:
        block.ops.insert(index + 1, Node(f"{value[1:]}_use", "some.use", [value], registered=False))
    return f"another use of {draft.value_in_words(value)}"


def _can_return_more(draft: Draft, block: Block) -> bool:
    function = draft.function
    is_plain = function.name == "func.func" and "res_attrs" not in function.properties
    return is_plain and block is draft.entry
