"""Which values must change type together, and changing them."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from rewrites.explore.draft import Draft, Node
from rewrites.explore.literals import converted, element_of, read_numbers, write_numbers


def tied_values(draft: Draft, trait: Callable[[str], Hashable]) -> list[list[str]]:
    """Classes of values: two are tied if they meet at an op and their types agree in the trait.

    A value whose type gives None is in no class.
    """
    classes: dict[str, list[str]] = {}
    for meeting in _meetings(draft):
        first: dict[Hashable, str] = {}
        for value in meeting:
            if (key := trait(draft.types[value])) is None:
                continue
            own = classes.setdefault(value, [value])
            other = classes[first.setdefault(key, value)]
            if own is not other:
                other += own
                classes |= dict.fromkeys(own, other)
    return list({id(members): members for members in classes.values()}.values())


def retype(draft: Draft, types: Mapping[str, str]) -> None:
    """Give values new types. The numbers in the ops that make them from nothing follow."""
    for op in draft.ops:
        if not op.operands and len(op.results) == 1 and op.results[0] in types:
            _convert_numbers(op, draft.types[op.results[0]], types[op.results[0]])
    draft.types |= types


def _convert_numbers(op: Node, old_type: str, new_type: str) -> None:
    old, new = element_of(old_type), element_of(new_type)
    if not old or not new:
        return
    for name, text in op.inherent.items():
        if numbers := [converted(number, old, new) for number in read_numbers(text, old)]:
            op.inherent[name] = write_numbers(numbers, new_type if name == "value" else str(new))


def _meetings(draft: Draft) -> Iterator[Sequence[str]]:
    yield from ([argument] for argument in draft.entry.arguments)
    yield from zip(*(op.operands for op in draft.returns), strict=False)
    for parent in (draft.function, *draft.ops):
        arguments = {block.label: block.arguments for block in parent.blocks}
        for block in parent.blocks:
            for op in block.ops:
                if op.regions:
                    yield from _across_regions(draft, op)
                elif op.successors:
                    targets = (arguments.get(label, []) for label in op.successors)
                    yield [*op.operands, *(value for target in targets for value in target)]
                elif op is not block.ops[-1]:
                    yield [*op.operands, *op.results]


def _across_regions(draft: Draft, op: Node) -> Iterator[Sequence[str]]:
    """What a loop carries is tied by position, so its counter can change type on its own."""
    entries = [region[0].arguments for region in op.regions if region]
    exits = [block.ops[-1].operands for block in op.blocks if block.ops]
    carried, others = [op.results], []
    result_types = [draft.types[value] for value in op.results]
    for values in (op.operands, *entries, *exits):
        start = max(len(values) - len(op.results), 0)
        if [draft.types[value] for value in values[start:]] == result_types:
            carried.append(values[start:])
            others += values[:start]
        else:
            others += values
    yield from zip(*carried, strict=True)
    yield others
