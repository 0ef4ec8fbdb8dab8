"""The ops that read another lane, other than by DPP."""

from collections.abc import Sequence

from semantics.dialects.arith.extremes import as_reduction
from semantics.dialects.gpu.lanes import (
    agreed,
    any_poison,
    each_poisoned,
    from_first_active,
    gather,
    integers,
    is_active,
    require_size,
    undefined_value,
)
from semantics.dialects.rocdl.registers import WAVE_SIZES
from semantics.errors import Unsupported
from semantics.execution.outcome import LaneRead
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.ir.types import Type
from semantics.readings import Assumption, Switch
from semantics.terms import TRUE, Term, concat, constant
from semantics.values import Aggregate, Float, Lanes, Value, where

INACTIVE_SOURCE = Assumption(
    "inactive-source",
    "A DPP or permlane op that reads an inactive lane without fetching it gives 0 under "
    "bound_ctrl, and otherwise leaves its destination as it was.",
)

ROW = 16
_QUAD_MODE = 0x8000


def in_quad(lane: int, selectors: int) -> int:
    """The lane of its own quad that a lane's 2-bit field names."""
    return lane & ~3 | selectors >> 2 * (lane % 4) & 3


def _or_zero(run: Run, values: Lanes, sources: Sequence[Term]) -> Lanes:
    require_size(run, *WAVE_SIZES)
    zero = run.inputs.zero(run.result_type)
    return gather(run, values, [LaneRead(source) for source in sources], lambda lane: zero)


@across_lanes("rocdl.readfirstlane")
def read_first_lane(run: Run, values: Lanes) -> list[Lanes]:
    require_size(run, *WAVE_SIZES)
    return [from_first_active(run, values)]


@across_lanes("rocdl.readlane")
def read_lane(run: Run, values: Lanes, indices: Lanes) -> list[Lanes]:
    index, is_uniform = agreed(run.peers, indices)
    require_size(run, *WAVE_SIZES)
    reads = [LaneRead(index, is_uniform)] * len(values)
    with run.in_any_lane(), run.only_if(~is_active(index, run.peers)):
        left_over = undefined_value(run)  # in the inactive lane's register, and all read that one

    def unread(lane: int) -> Value:
        return (
            left_over if is_uniform is TRUE else where(is_uniform, left_over, undefined_value(run))
        )

    results = gather(run, values, reads, unread)
    if isinstance(total := results[0], Float) and all(each is total for each in results):
        with run.in_any_lane():
            results = (as_reduction(run, total),) * len(results)
    poison = any_poison(run.peers, indices)
    return [tuple(result.poisoned(poison) for result in results)]


@across_lanes("rocdl.ds_bpermute")
def backward_permute(run: Run, addresses: Lanes, values: Lanes) -> list[Lanes]:
    sources = [address.bits.extract(2, 6) for address in integers(addresses)]
    if len(values) == 64 and run.reading(Switch.RDNA):
        why = "no manual says which half of a 64-lane wave ds_bpermute reads on RDNA"
        for lane in run.each_lane():
            own, named = constant(lane // 32, 1), sources[lane].extract(5, 1)
            half = run.unspecified("half", 1, own, named, why=why)
            sources[lane] = concat(half, sources[lane].extract(0, 5))
    return [each_poisoned(_or_zero(run, values, sources), addresses)]


def _swizzled(run: Run, values: Lanes, pattern: int) -> Lanes:
    lanes = range(len(values))
    if 0 <= pattern < _QUAD_MODE:
        keep, add, flip = (pattern >> shift & 31 for shift in (0, 5, 10))
        sources = [lane & 32 | (lane & keep | add) ^ flip for lane in lanes]
    elif pattern & ~0xFF == _QUAD_MODE:
        sources = [in_quad(lane, pattern) for lane in lanes]
    else:
        raise Unsupported("op", f"{run.op.name} in a mode other than bit masks or quads")
    return _or_zero(run, values, [constant(source, 32) for source in sources])


@across_lanes("rocdl.ds_swizzle")
def swizzle(run: Run, values: Lanes, patterns: Lanes) -> list[Lanes]:
    pattern, *others = {pattern.bits for pattern in integers(patterns)}
    if others or not pattern.is_constant:
        raise Unsupported("op", f"{run.op.name} with a pattern that is not a constant")
    return [each_poisoned(_swizzled(run, values, pattern.payload), patterns)]


@across_lanes("amdgpu.swizzle_bitmode")
def swizzle_by_masks(
    run: Run, values: Lanes, *, and_mask: int, or_mask: int, xor_mask: int
) -> list[Lanes]:
    """The verifier lets a mask be over 31, and it then spills into the next field."""
    return [_swizzled(run, values, and_mask | or_mask << 5 | xor_mask << 10)]


def _unread(run: Run, old: Value, type: Type, fetches: bool, bound_ctrl: bool) -> Value:
    """What a permlane op gives in place of an inactive lane's value."""
    if fetches:  # the register is read, but the lane never put the operand in it
        return undefined_value(run)
    run.assume(INACTIVE_SOURCE)
    return run.inputs.zero(type) if bound_ctrl else old


@across_lanes("rocdl.permlanex16")
def permute_across_rows(
    run: Run, old: Lanes, values: Lanes, low: Lanes, high: Lanes, *, fi: bool, bound_control: bool
) -> list[Lanes]:
    require_size(run, *WAVE_SIZES)
    peers = run.peers
    (first, is_low_uniform), (second, is_high_uniform) = agreed(peers, low), agreed(peers, high)
    if first.width != 32:
        raise Unsupported("type", f"i{first.width} as a selector of {run.op.name}")
    selectors, is_uniform = concat(second, first), is_low_uniform & is_high_uniform
    sources = [
        concat(constant(lane // ROW ^ 1, 2), selectors.extract(4 * (lane % ROW), 4))
        for lane in range(len(values))
    ]
    reads = [LaneRead(source, is_uniform) for source in sources]

    def unread(lane: int) -> Value:
        inactive = _unread(run, old[lane], run.result_type, fi, bound_control)
        if fi or is_uniform is TRUE:
            return inactive
        return where(is_uniform, inactive, undefined_value(run))

    poison = any_poison(peers, low) | any_poison(peers, high)
    return [tuple(result.poisoned(poison) for result in gather(run, values, reads, unread))]


def _swapped(
    run: Run, values: Lanes, old: Lanes, distance: int, fetches: bool, bound_ctrl: bool
) -> Lanes:
    require_size(run, *(size for size in WAVE_SIZES if size > distance))
    reads = [LaneRead(constant(lane ^ distance, 32)) for lane in range(len(values))]
    type = run.op.operands[0].type
    return gather(run, values, reads, lambda n: _unread(run, old[n], type, fetches, bound_ctrl))


@across_lanes("amdgpu.permlane_swap")
def swap(
    run: Run,
    values: Lanes,
    *,
    row_length: int,
    fetch_inactive: bool = False,
    bound_ctrl: bool = False,
) -> list[Lanes]:
    return [_swapped(run, values, values, row_length, fetch_inactive, bound_ctrl)]


@across_lanes("rocdl.permlane16.swap", "rocdl.permlane32.swap")
def swap_pair(run: Run, a: Lanes, b: Lanes, *, fi: bool, bound_control: bool) -> list[Lanes]:
    """The odd rows of `a` trade places with the even rows of `b`."""
    distance = 16 if "16" in run.op.name else 32
    lanes = range(len(a))
    traded = tuple(a[lane] if lane & distance else b[lane] for lane in lanes)
    got = _swapped(run, traded, traded, distance, fi, bound_control)
    return [tuple(Aggregate((got[n], b[n]) if n & distance else (a[n], got[n])) for n in lanes)]
