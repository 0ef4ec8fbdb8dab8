"""Edits of constants: other values, and constants against arguments."""

from collections.abc import Iterator, Sequence
from functools import partial

from rewrites.explore.draft import Draft, Inapplicable, Node
from rewrites.explore.edits.edit import Site, Vocabulary, alone_and_together, ids_of, ops_in_words
from rewrites.explore.edits.numbers import Related, numbers_for
from rewrites.explore.literals import (
    Scalar,
    Shaped,
    element_of,
    number_in_words,
    read_numbers,
    write_numbers,
)

_CONSTANT_OPS = {"spirv": "spirv.Constant", "llvm": "llvm.mlir.constant"}
_FOR_AN_ARGUMENT = 12  # an argument already stands for every value, so only a fold can go wrong
_FOR_AN_ELEMENT = 4
_FOR_ONE_USE = 8


def value_sites(draft: Draft, _: Vocabulary) -> Iterator[Site]:
    related = Related.of(draft)
    for op in draft.ops:
        element = element_of(draft.types[op.results[0]]) if op.is_constant else None
        if not element or not (old := read_numbers(op.properties["value"], element)):
            continue
        numbers = numbers_for(element, related, old[0] if len(old) == 1 else None)
        yield [partial(_set, op.id, None, element, new) for new in numbers]
        shaped = Shaped.of(draft.types[op.results[0]])
        count = shaped.count if shaped else 0
        for position in dict.fromkeys((0, count - 1, count // 2)) if count > 1 else ():
            numbers = numbers_for(element, related, old[position % len(old)])
            yield [partial(_set, op.id, position, element, n) for n in numbers[:_FOR_AN_ELEMENT]]


def input_sites(draft: Draft, _: Vocabulary) -> Iterator[Site]:
    related = Related.of(draft)
    constants = {op.results[0]: op for op in draft.ops if op.is_constant}
    for op in constants.values():
        yield [partial(_to_arguments, [op.id]), partial(_to_poison, op.id)]
    if len(constants) > 1:
        yield [partial(_to_arguments, ids_of(constants.values()))]
    for users in alone_and_together(draft.ops):
        yield from _single_uses(draft, users, constants, related)
    used = [value for value in draft.arguments if draft.users(value)]
    for value in used:
        if element := element_of(draft.types[value]):
            numbers = numbers_for(element, related)[:_FOR_AN_ARGUMENT]
            site = [partial(_to_constant, value, element, [number]) for number in numbers]
            if Shaped.of(draft.types[value]):
                site[1:1] = [partial(_to_constant, value, element, numbers[at:]) for at in (0, 1)]
            yield site


def _single_uses(
    draft: Draft, users: list[Node], constants: dict[str, Node], related: Related
) -> Iterator[Site]:
    """One operand, where changing its constant would change other operands too, or too few."""
    uses = [value for op in draft.ops for value in op.operands if value in constants]
    for position, column in enumerate(zip(*(op.operands for op in users), strict=False)):
        if all(v in constants for v in column) and (len(users) > 1 or uses.count(column[0]) > 1):
            ids, element = ids_of(users), element_of(draft.types[column[0]])
            numbers = numbers_for(element, related)[:_FOR_ONE_USE] if element else []
            yield [
                partial(_operand_to_argument, ids, position),
                *(partial(_operand_to_constant, ids, position, number) for number in numbers),
            ]


def constant_op(draft: Draft, name: str, type: str, numbers: Sequence[int], user: Node) -> str:
    """The value of a new constant at the top of the function, in a dialect that suits its user."""
    value = draft.new_value(name, type)
    op = _CONSTANT_OPS.get(user.dialect, "arith.constant")
    draft.entry.ops.insert(
        0, Node(value[1:], op, [], [value], {"value": write_numbers(numbers, type)})
    )
    return value


def _set(id: str, position: int | None, element: Scalar, new: int, draft: Draft) -> str:
    op = draft.op(id)
    if not op.is_constant or element_of(type := draft.types[op.results[0]]) != element:
        raise Inapplicable
    old, name = read_numbers(op.properties["value"], element), draft.value_in_words(op.results[0])
    if position is None:
        op.properties["value"] = write_numbers([new], type)
        was = f"{number_in_words(old[0], element)} in " if len(old) == 1 else "all of "
        return f"{number_in_words(new, element)} for {was}{name}"
    shaped = Shaped.of(type)
    if not shaped or position >= shaped.count:
        raise Inapplicable
    numbers = old * shaped.count if len(old) == 1 else old
    numbers[position] = new
    op.properties["value"] = write_numbers(numbers, type)
    return f"{number_in_words(new, element)} for element {position} of {name}"


def _to_arguments(ids: Sequence[str], draft: Draft) -> str:
    ops = [draft.op(id) for id in ids]
    for op in ops:
        draft.remove(op)
        draft.add_argument(op.results[0], draft.types.pop(op.results[0]))
    if len(ops) > 1:
        return "arguments for all the constants"
    return f"an argument for the constant {draft.value_in_words(ops[0].results[0])}"


def _to_poison(id: str, draft: Draft) -> str:
    op = draft.op(id)
    op.registered, op.attributes = True, {}
    op.name, op.properties = "ub.poison", {}
    return f"poison for the constant {draft.value_in_words(op.results[0])}"


def _to_constant(value: str, element: Scalar, numbers: Sequence[int], draft: Draft) -> str:
    users = draft.users(value)
    if not users or not numbers or element_of(draft.type_of(value)) != element:
        raise Inapplicable
    draft.remove_argument(value)
    constant_op(draft, value, draft.types.pop(value), numbers, users[0])
    what = f"the constant {number_in_words(numbers[0], element)}"
    return f"{what if len(numbers) == 1 else 'mixed constants'} for {draft.value_in_words(value)}"


def _operand_to_argument(ids: Sequence[str], position: int, draft: Draft) -> str:
    ops = _with_operand(draft, ids, position)
    for op in ops:
        type = draft.type_of(op.operands[position])
        op.operands[position] = draft.add_argument(f"{op.id}_argument{position}", type)
    return f"an argument for operand {position} of {ops_in_words(draft, ops)}"


def _operand_to_constant(ids: Sequence[str], position: int, number: int, draft: Draft) -> str:
    ops = _with_operand(draft, ids, position)
    for op in ops:
        type = draft.type_of(op.operands[position])
        op.operands[position] = constant_op(draft, f"{op.id}_number{position}", type, [number], op)
    element = element_of(type)
    assert element
    return (
        f"{number_in_words(number, element)} for operand {position} of {ops_in_words(draft, ops)}"
    )


def _with_operand(draft: Draft, ids: Sequence[str], position: int) -> list[Node]:
    ops = [draft.op(id) for id in ids]
    if any(position >= len(op.operands) for op in ops):
        raise Inapplicable
    return ops
