"""Edits of shapes: scalar against vector, sizes, unit dimensions and the order of axes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, permutations

from rewrites.explore.draft import Draft, Inapplicable, Node
from rewrites.explore.edits.edit import Site, Vocabulary, values_in_words
from rewrites.explore.edits.retyping import retype, tied_values
from rewrites.explore.literals import Shaped, element_of
from rewrites.mlir.attributes import read_attribute

Sizes = tuple[str, ...]
Reshaping = Callable[[Sizes], Sizes]

_CONTAINERS = ("vector<2x{}>", "vector<1x{}>", "tensor<2x{}>", "vector<2x3x{}>")
_LIST_ITEM = re.compile(r"(?<!\w)\d+")


def sites(draft: Draft, _: Vocabulary) -> Iterator[Site]:
    yield from _scalars_to_vectors(draft)
    classes = tied_values(draft, _sizes)
    shaped = [value for values in classes for value in values]
    if not shaped:
        return
    for values in classes:
        yield from _reshapings(draft, values)
    for old in dict.fromkeys(size for value in shaped for size in _sizes(draft.types[value]) or ()):
        yield [partial(_resize_everywhere, old, new) for new in _other_sizes(old)]
    yield [partial(_reshape, shaped, unit) for unit in (_leading_unit, _trailing_unit)]
    yield [partial(_to_scalars, shaped)]
    for op in draft.ops:
        yield from _permutations(draft, op, classes)


def _sizes(type: str) -> Sizes | None:
    shaped = Shaped.of(type)
    return shaped.sizes if shaped else None


def _scalars_to_vectors(draft: Draft) -> Iterator[Site]:
    """Conditions may stay scalar, as that of a select can."""
    scalars = [v for v, type in draft.types.items() if element_of(type) and not Shaped.of(type)]
    numbers = [value for value in scalars if draft.types[value] != "i1"]
    classes = tied_values(draft, lambda type: type if str(element_of(type)) == type else None)
    for values in dict.fromkeys(map(tuple, (scalars, numbers))):
        yield [partial(_wrap, values, container) for container in _CONTAINERS if values]
    yield [partial(_wrap, values, _CONTAINERS[0]) for values in classes if len(classes) > 1]


def _wrap(values: Sequence[str], container: str, draft: Draft) -> str:
    retype(draft, {value: container.format(draft.type_of(value)) for value in values})
    return f"a {container.format('...')} for {values_in_words(draft, values)}"


def _to_scalars(values: Sequence[str], draft: Draft) -> str:
    shapes = {value: Shaped.of(draft.type_of(value)) for value in values}
    retype(draft, {value: shaped.contents for value, shaped in shapes.items() if shaped})
    return "scalars throughout"


def _other_sizes(old: str) -> list[str]:
    if not old.isdigit():
        return [size for size in ("1", "2", "4", "[1]") if size != old]
    size = int(old)
    numbers = (1, size + 1, size - 1, 2, 2 * size, size // 2, 3, 4)
    sizes = (*(str(number) for number in numbers if number), "?", f"[{size}]", "0")
    return [new for new in dict.fromkeys(sizes) if new != old]


def _reshapings(draft: Draft, values: list[str]) -> Iterator[Site]:
    sizes = _sizes(draft.types[values[0]]) or ()
    for axis, old in enumerate(sizes):
        # Verifiers often overlook a dimension that is scalable on one side of an op only.
        others = [new for new in _other_sizes(old) if ("[" in new) == ("[" in old)]
        yield [partial(_reshape, values, partial(_resized, axis, new)) for new in others]
    ways = (_leading_unit, _trailing_unit, _reversed, _rotated, _without_first, _without_last)
    yield [partial(_reshape, values, reshaping) for reshaping in ways]


def _resized(axis: int, size: str, sizes: Sizes) -> Sizes:
    return (*sizes[:axis], size, *sizes[axis + 1 :])


def _leading_unit(sizes: Sizes) -> Sizes:
    return ("1", *sizes)


def _trailing_unit(sizes: Sizes) -> Sizes:
    return (*sizes, "1")


def _reversed(sizes: Sizes) -> Sizes:
    return sizes[::-1]


def _rotated(sizes: Sizes) -> Sizes:
    return sizes[1:] + sizes[:1]


def _without_first(sizes: Sizes) -> Sizes:
    return sizes[1:]


def _without_last(sizes: Sizes) -> Sizes:
    return sizes[:-1]


def _reshape(values: Sequence[str], reshaping: Reshaping, draft: Draft) -> str:
    old = {value: shaped for value in values if (shaped := Shaped.of(draft.type_of(value)))}
    new = {value: replace(shaped, sizes=reshaping(shaped.sizes)) for value, shaped in old.items()}
    if new == old:
        raise Inapplicable
    for op in draft.ops:
        for result in new.keys() & op.results[:1]:
            if not op.operands and "?" in new[result].sizes:
                raise Inapplicable  # nothing would give the size
            _follow_result(op, old[result].sizes, new[result].sizes)
    retype(draft, {value: str(shaped) for value, shaped in new.items()})
    first = next(value for value in old if old[value] != new[value])
    return f"{new[first]} for {old[first]} in {values_in_words(draft, [first, *values])}"


def _follow_result(op: Node, old: Sizes, new: Sizes) -> None:
    """Some ops repeat their result's sizes in an attribute, as a slice does."""
    for name, text in op.inherent.items():
        listed = _LIST_ITEM.findall(text)
        repeats = "size" in name or "shape" in name
        if repeats and len(old) == len(new) and tuple(listed) == old[: len(listed)]:
            # An attribute holds plain numbers: 4 for the scalable [4], and none for `?`.
            numbers = [size.strip("[]") for size in new[: len(listed)]]
            if "?" in numbers:
                raise Inapplicable
            op.inherent[name] = _with_items(text, numbers)


def _with_items(text: str, items: Sequence[object]) -> str:
    remaining = iter(items)
    return _LIST_ITEM.sub(lambda _: str(next(remaining)), text)


def _resize_everywhere(old: str, new: str, draft: Draft) -> str:
    """Only a vector has scalable sizes, and only a tensor or memref dynamic ones."""
    kinds = "vector" if "[" in new else ("tensor", "memref") if new == "?" else ""
    values = [
        value
        for value, type in draft.types.items()
        if type.startswith(kinds) and old in (_sizes(type) or ())
    ]
    _reshape(values, lambda sizes: tuple(new if size == old else size for size in sizes), draft)
    return f"{new} for every dimension of {old}"


def _permutations(draft: Draft, op: Node, classes: list[list[str]]) -> Iterator[Site]:
    """An attribute that permutes the axes of an operand also decides the result's shape."""
    sizes = _sizes(draft.types[op.operands[0]]) if op.operands and op.results else None
    for name, text in op.inherent.items() if sizes else ():
        order, axes = read_attribute(text), range(len(sizes or ()))
        if (
            isinstance(order, tuple)
            and len(order) == len(axes) > 1
            and all(a in order for a in axes)
        ):
            tied = next((values for values in classes if op.results[0] in values), [])
            after = op.results if op.operands[0] in tied else tied
            others = (other for other in islice(permutations(axes), 24) if other != order)
            yield [partial(_permute, op.id, name, other, after) for other in others]


def _permute(id: str, name: str, order: Sequence[int], after: Sequence[str], draft: Draft) -> str:
    op = draft.op(id)
    sizes = _sizes(draft.types[op.operands[0]]) or ()
    if len(sizes) != len(order) or len(_LIST_ITEM.findall(op.inherent.get(name, ""))) != len(order):
        raise Inapplicable
    op.inherent[name] = _with_items(op.inherent[name], order)
    shapes = {value: shaped for value in after if (shaped := Shaped.of(draft.type_of(value)))}
    permuted = tuple(sizes[axis] for axis in order)
    retype(draft, {value: str(replace(old, sizes=permuted)) for value, old in shapes.items()})
    return f"{list(order)} as the {name} of {draft.op_in_words(op)}"
