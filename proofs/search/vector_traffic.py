"""Pairs that move long vectors through memory. Even building their query can take too long."""

from contextlib import suppress
from dataclasses import replace
from math import prod

from proofs.kernel.answers import Solver, Undecided
from proofs.kernel.refinement import query_for
from proofs.kernel.replay import Refutation, replay
from rewrites.claim import Pair
from semantics.errors import Unsupported
from semantics.execution.names import Role
from semantics.execution.settings import ExecutionSettings, Goal
from semantics.ir import Region
from semantics.ir.graph import COUNTED_LOOPS
from semantics.ir.types import MemRefType, ShapedType
from semantics.terms import Model

MANY_ELEMENTS = 64


def elements_moved(region: Region, trips: int, weight: int) -> int:
    """To or from memory, if each loop makes so many trips. `weight` is for ops outside loops."""
    total = 0
    for op in (op for block in region for op in block.ops):
        types = [value.type for value in (*op.operands, *op.results)]
        if any(isinstance(type, MemRefType) for type in types):
            shapes = (type.shape or () for type in types if isinstance(type, ShapedType))
            total += weight * max((prod(filter(None, shape)) for shape in shapes), default=0)
        inner = max(weight, 1) * trips if op.name in COUNTED_LOOPS else weight
        total += sum(elements_moved(each, trips, inner) for each in op.regions)
    return total


def refute_distribution(
    pair: Pair, settings: ExecutionSettings, solver: Solver
) -> Refutation | None:
    """If lanes now share out long accesses, tries one plain input, with every mask set.

    In a query, each lane's store would be compared with every store of the other lanes.
    """
    whole, piece = (elements_moved(side.entry.body, 1, 1) for side in (pair.source, pair.target))
    if whole < max(MANY_ELEMENTS, 2 * piece):
        return None
    with suppress(Undecided, Unsupported):
        inputs = query_for(pair, replace(settings, goal=Goal.REFUTATION), {}).execution.inputs
        plain: Model = {
            name: free.format.encode(1) if free.format else settings.lanes + 1
            for name, free in inputs.asked_of_model.items()
            if free.role is Role.NUMBER and not name.startswith("memory") and ".shares" not in name
        }
        if found := replay(pair, settings, plain, solver):
            return Refutation(found, "sampling")
    return None
