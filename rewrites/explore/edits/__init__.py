"""The kinds of edit. None names an op to apply to: each goes by the IR and the op registry.

An edit need not give valid IR. The user's mlir-opt is the judge of that.
"""

from collections.abc import Callable, Iterable, Iterator

from rewrites.explore.draft import Draft
from rewrites.explore.edits import attributes, constants, lanes, operands, ops, shapes, types
from rewrites.explore.edits.edit import Edit, Site, Vocabulary

__all__ = ["KINDS", "Edit", "Vocabulary", "edited"]

KINDS: dict[str, Callable[[Draft, Vocabulary], Iterator[Site]]] = {
    "flags": attributes.flag_sites,
    "types": types.sites,
    "constants": constants.value_sites,
    "attributes": attributes.number_sites,
    "inputs": constants.input_sites,
    "shapes": shapes.sites,
    "siblings": ops.sibling_sites,
    "operands": operands.sites,
    "structure": ops.structure_sites,
    "lanes": lanes.sites,
}


def edited(draft: Draft, edits: Iterable[Edit]) -> tuple[Draft, tuple[str, ...]]:
    """A copy with the edits made, and each of them in words."""
    variant = draft.copy()
    words = tuple(edit(variant) for edit in edits)
    orphans = _used(draft) - _used(variant)
    for op in variant.ops if orphans else ():
        if op.is_constant and op.results[0] in orphans:
            variant.remove(op)
    return variant, words


def _used(draft: Draft) -> set[str]:
    return {value for op in draft.function.descendants() for value in op.operands}
