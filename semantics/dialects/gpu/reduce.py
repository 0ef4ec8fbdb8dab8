"""Reductions over the active lanes of each cluster."""

from collections.abc import Sequence
from functools import partial, reduce

from semantics.dialects.arith.extremes import survivor, with_either_zero
from semantics.dialects.arith.floating import MINNUM
from semantics.dialects.gpu.exchange import require
from semantics.dialects.gpu.grid import Launches
from semantics.dialects.gpu.orders import in_any_order
from semantics.dialects.vector.reduction import combined, combiner, neutral
from semantics.errors import Unsupported
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.floats.arithmetic import any_nan
from semantics.ir.flags import case_of
from semantics.terms import TRUE, Term, all_of, any_of, fp, ite, truth
from semantics.values import Float, Int, Lanes, Mask, Scalar, Shaped, Value, scalars_of, where

_COUNTING_KINDS = ("add", "mul", "xor")  # the others ignore a repeated value
_LOOSE_KINDS = ("minnumf", "maxnumf")  # they leave signalling NaNs and the order of zeros open


@across_lanes("gpu.subgroup_reduce")
def subgroup_reduce(
    run: Run,
    values: Lanes,
    *,
    op: frozenset[str],
    uniform: bool = False,
    cluster_size: int | None = None,
    cluster_stride: int = 1,
) -> list[Lanes]:
    count, mask = len(values), run.peers
    span = cluster_stride * (cluster_size or count)
    require(run, truth(span <= count), "a cluster does not fit the subgroup")
    if uniform and (launch := run.state(Launches).innermost):  # it may not fill every subgroup
        pairs = zip(launch.exists, run.mask, strict=True)
        are_all_here = all_of(~exists | guard for exists, guard in pairs)
        require(run, are_all_here, "it is uniform, but some lanes are inactive")
    elif uniform:
        require(run, all_of(mask), "it is uniform, but some lanes are inactive")
        mask = (TRUE,) * count
    results = list(values)
    for first in (lane for lane in range(count) if lane % span < cluster_stride):
        cluster = slice(first, first + span, cluster_stride)
        with run.in_any_lane(range(count)[cluster]):
            total = reduced(run, case_of(op), values[cluster], mask[cluster])
        results[cluster] = [total] * len(values[cluster])
    return [tuple(results)]


def reduced(run: Run, kind: str, values: Sequence[Value], mask: Mask) -> Value:
    """The values of the lanes in the mask, combined. It means nothing if the mask is empty."""
    like = values[0]
    elements: list[Scalar] = []
    for _, *column in zip(run.each_element(like), *map(scalars_of, values), strict=True):
        combine = _integers if isinstance(column[0], Int) else _floats
        poison = any_of(guard & x.poison for guard, x in zip(mask, column, strict=True))
        numbers = {x.bits if isinstance(x, Int) else (x.number, x.pattern) for x in column}
        if len(numbers) == 1 and kind not in _COUNTING_KINDS:  # only an active lane sees it
            total = combine(run, kind, column[:1], (TRUE,))
        else:
            total = combine(run, kind, column, mask)
        elements.append(total.poisoned(poison))
    if isinstance(like, Shaped):
        return Shaped(tuple(elements), like.is_summary, like.sizes)
    return elements[0]


def _integers(run: Run, kind: str, column: Sequence[Int], mask: Mask) -> Scalar:
    absent = neutral(run, kind).bits
    present = [Int(ite(guard, x.bits, absent)) for guard, x in zip(mask, column, strict=True)]
    return combined(run, combiner(run, kind), present)


def _floats(run: Run, kind: str, column: Sequence[Float], mask: Mask) -> Float:
    format = column[0].format
    if not format.is_ieee:
        raise Unsupported("type", f"{format} in {run.op.name}")
    if kind in ("add", "mul"):
        total = in_any_order(run, kind, [x.number for x in column], mask)
    else:
        total = extreme(run, kind, column, mask)
    if kind in _LOOSE_KINDS:
        total = survivor(run, total, column, mask)
    zero = Float.of(format, 0)  # an inactive lane's NaN is not propagated
    with run.computing_on([where(guard, x, zero) for guard, x in zip(mask, column, strict=True)]):
        return any_nan(run, format, total)


def extreme(run: Run, kind: str, column: Sequence[Float], mask: Mask) -> Term:
    format = column[0].format
    largest, number_wins = kind.startswith("max"), "num" in kind.replace("imum", "")
    absent = fp.from_bits(neutral(run, kind).bits, format)
    numbers = [ite(guard, x.number, absent) for guard, x in zip(mask, column, strict=True)]
    best: Term = reduce(partial(fp.extreme, largest=largest, number_wins=number_wins), numbers)
    if kind in _LOOSE_KINDS:
        run.assume(MINNUM)
        best = with_either_zero(run, best, numbers)
    return best
