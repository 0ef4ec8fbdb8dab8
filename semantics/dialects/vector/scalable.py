"""Ops that depend on `vscale`, which is a small constant in each run."""

from semantics.dialects.vector.grid import Grid
from semantics.dialects.vector.signatures import require_fit
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.ir.types import ShapedType, Type
from semantics.readings import Assumption
from semantics.terms import TRUE
from semantics.values import Int, Shaped, Value

SUBVECTOR = Assumption(
    "subvector", "Inserting or extracting a subvector that does not fit gives poison."
)


@per_lane("vector.vscale", "llvm.intr.vscale")
def vscale(run: Run) -> Int:
    return Int.of(run.layout.known_vscale(run.op.name), run.result_width)


def _span(run: Run, position: int, part: Type, whole: Grid) -> slice | None:
    """A scalable part's position is scaled too. None if the part does not fit."""
    require_fit(run, position >= 0)
    (length,) = run.layout.shape_of(part)
    if isinstance(part, ShapedType) and part.scalable:
        position *= run.layout.known_vscale(run.op.name)
    if position + length > len(whole.elements):
        run.assume(SUBVECTOR)
        return None
    return slice(position, position + length)


@per_lane("vector.scalable.extract")
def extract(run: Run, vector: Value, *, pos: int) -> Value:
    whole = Grid.of(run, 0, vector)
    if (span := _span(run, pos, run.result_type, whole)) is None:
        return run.inputs.zero(run.result_type).poisoned(TRUE)
    return Shaped(tuple(whole.elements[span]))


def inserted(run: Run, part: Value, part_type: Type, whole: Grid, position: int) -> Value:
    elements = list(whole.elements)
    if (span := _span(run, position, part_type, whole)) is None:
        return Shaped(tuple(elements)).poisoned(TRUE)
    assert isinstance(part, Shaped)
    elements[span] = part.elements
    return Shaped(tuple(elements))


@per_lane("vector.scalable.insert")
def insert(run: Run, part: Value, vector: Value, *, pos: int) -> Value:
    return inserted(run, part, run.op.operands[0].type, Grid.of(run, 1, vector), pos)
