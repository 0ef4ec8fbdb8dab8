"""Shuffles and broadcasts within a subgroup."""

from semantics.dialects.gpu.lanes import (
    agreed,
    each_poisoned,
    from_first_active,
    gather,
    integers,
    undefined_value,
)
from semantics.dialects.spirv.group_rules import (
    PREFIX,
    Scope,
    cluster_size,
    require,
    require_all_lanes,
    require_subgroup,
)
from semantics.errors import Unsupported
from semantics.execution.outcome import LaneRead
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.ir.flags import case_of
from semantics.terms import Term, constant
from semantics.values import Lanes


def _unsigned(number: Term) -> Term:
    """With room for a carry, so that no sum or difference wraps into the subgroup."""
    return number.resized(max(number.width, 32) + 2)


def _uniform(run: Run, operands: Lanes) -> Term:
    number, is_uniform = agreed(run.peers, operands)
    require(run, is_uniform, "an operand that must be uniform is poison or differs between lanes")
    return _unsigned(number)


def _read(run: Run, values: Lanes, sources: list[Term]) -> Lanes:
    reads = [LaneRead(lane, lane.ult(len(values))) for lane in sources]
    return gather(run, values, reads, lambda lane: undefined_value(run))


@across_lanes(*(f"{PREFIX}Shuffle{mode}" for mode in ("", "Xor", "Up", "Down")))
def shuffle(run: Run, values: Lanes, operands: Lanes, *, execution_scope: Scope) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    mode, sources = run.op.name.removeprefix(f"{PREFIX}Shuffle"), []
    for lane, operand in enumerate(integers(operands)):
        by = _unsigned(operand.bits)
        own = by.like(lane)
        sources.append({"": by, "Xor": own ^ by, "Up": own - by, "Down": own + by}[mode])
    return [each_poisoned(_read(run, values, sources), operands)]


@across_lanes(f"{PREFIX}RotateKHR")
def rotate(
    run: Run, values: Lanes, deltas: Lanes, sizes: Lanes = (), *, execution_scope: Scope
) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    delta, low = _uniform(run, deltas), cluster_size(run, sizes) - 1
    return [_read(run, values, [(delta + n) & low | n & ~low for n in range(len(values))])]


@across_lanes(f"{PREFIX}QuadSwap")
def quad_swap(
    run: Run,
    values: Lanes,
    directions: Lanes = (),
    *,
    execution_scope: Scope,
    direction: frozenset[str] = frozenset(),
) -> list[Lanes]:
    """The direction is an operand in MLIR 22, and an attribute later."""
    require_subgroup(run, execution_scope)
    if directions:
        number = _uniform(run, directions)
        require(run, number.ult(3), "the direction is not 0, 1 or 2")
    else:
        number = constant(("Horizontal", "Vertical", "Diagonal").index(case_of(direction)), 32)
    return [_read(run, values, [(number + 1) ^ lane for lane in range(len(values))])]


@across_lanes(f"{PREFIX}Broadcast")
def broadcast(run: Run, values: Lanes, ids: Lanes, *, execution_scope: Scope) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    return [_read(run, values, [_uniform(run, ids)] * len(values))]


@across_lanes("spirv.GroupBroadcast")
def group_broadcast(run: Run, values: Lanes, ids: Lanes, *, execution_scope: Scope) -> list[Lanes]:
    if not integers(ids):
        raise Unsupported("op", f"{run.op.name} from a vector of ids")
    require_all_lanes(run)
    return broadcast(run, values, ids, execution_scope=execution_scope)


@across_lanes(f"{PREFIX}BroadcastFirst")
def broadcast_first(run: Run, values: Lanes, *, execution_scope: Scope) -> list[Lanes]:
    require_subgroup(run, execution_scope)
    return [from_first_active(run, values)]
