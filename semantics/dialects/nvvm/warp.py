"""`shfl.sync`, `redux.sync` and `vote.sync`. Each lane names the members that take part with it."""

from collections.abc import Callable

from semantics.dialects.gpu.lanes import (
    each_poisoned,
    gather,
    integers,
    require_size,
    undefined_value,
    votes,
)
from semantics.dialects.gpu.reduce import reduced
from semantics.dialects.nvvm.registers import WARP_SIZE
from semantics.errors import Unsupported
from semantics.execution.names import Name
from semantics.execution.outcome import LaneRead
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.ir.flags import case_of
from semantics.ir.types import Type
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, any_of, constant, ite
from semantics.values import Aggregate, Float, Int, Lanes, Mask, Scalar, Value, where

ABSENT_MEMBER = Assumption(
    "absent-member",
    "A lane in a member mask that is inactive on entry has either exited or makes the op UB. Which "
    "of them is left open.",
)

_INTEGER_KINDS = {"min": "minsi", "max": "maxsi", "umin": "minui", "umax": "maxui"}
_INTEGER_KINDS |= {kind: kind for kind in ("add", "and", "or", "xor")}


def _members(run: Run, masks: Lanes) -> dict[Term, Mask]:
    """For each distinct member mask, the active lanes that it names."""
    require_size(run, WARP_SIZE)
    peers, stated = run.peers, integers(masks)
    members, clashes, lacks = {}, {}, {}
    for bits in dict.fromkeys(mask.bits for mask in stated):
        members[bits] = tuple(guard & bits.bit(lane) for lane, guard in enumerate(peers))
        pairs = zip(members[bits], stated, strict=True)
        clashes[bits] = any_of(is_member & other.bits.ne(bits) for is_member, other in pairs)
        lacks[bits] = any_of(~guard & bits.bit(lane) for lane, guard in enumerate(peers))
    for lane, mask in zip(run.each_lane(), stated, strict=True):
        run.undefined_if(mask.poison | ~mask.bits.bit(lane), "the lane is not in its member mask")
        run.undefined_if(clashes[mask.bits], "a member has another member mask")
    waits = any_of(guard & lacks[mask.bits] for guard, mask in zip(peers, stated, strict=True))
    if waits is not FALSE:
        run.assume(ABSENT_MEMBER, waits)
        why = "an inactive lane in a member mask may have exited, or be waited for in vain"
        with run.in_any_lane():
            hangs = run.unspecified_whether("absent member", constant(0, 1), why=why)
            run.undefined_if(waits & hangs, "a member is inactive")
    return members


def _unless_diverged(run: Run, masks: Lanes, results: Lanes) -> Lanes:
    """A member in another branch may take part from an op there, to an unknown result."""
    elsewhere = [entered & ~here for entered, here in zip(run.entry_mask, run.mask, strict=True)]
    meets_others = {
        bits: any_of(guard & bits.bit(n) for n, guard in enumerate(elsewhere) if guard is not FALSE)
        for bits in dict.fromkeys(mask.bits for mask in integers(masks))
    }
    name = f"meeting {run.polarity.name} {run.executed}"  # no other op shares it
    why = "a member of a warp op may take part from another branch"

    def element(type: Type, place: Name) -> Scalar:
        lane = constant(run.lane, 8)
        bits = run.unspecified(f"{name}{place}", run.layout.width_of(type), lane, why=why)
        return run.layout.scalar(type, bits)

    rows = zip(run.each_lane(), integers(masks), results, strict=True)
    return tuple(
        result
        if meets_others[mask.bits] is FALSE
        else where(meets_others[mask.bits], run.layout.build(run.result_type, element), result)
        for _, mask, result in rows
    )


def _over_members(run: Run, masks: Lanes, compute: Callable[[Mask], Value]) -> list[Lanes]:
    members = _members(run, masks)
    with run.in_any_lane():
        results = {bits: compute(mask) for bits, mask in members.items()}
    return [_unless_diverged(run, masks, tuple(results[mask.bits] for mask in integers(masks)))]


def _shuffle_read(kind: str, lane: int, offset: Term, packed: Term) -> LaneRead:
    fields = offset.extract(0, 5), packed.extract(0, 5), packed.extract(8, 5)
    by, clamp, segment = (field.resized(7) for field in fields)  # with room for a carry and a sign
    own = by.like(lane)
    start = own & segment
    bound, indexed = start | (clamp & ~segment), start | (by & ~segment)
    peer = {"up": own - by, "down": own + by, "bfly": own ^ by, "idx": indexed}[kind]
    return LaneRead(peer, peer.sge(bound) if kind == "up" else peer.sle(bound))


@across_lanes("nvvm.shfl.sync")
def shuffle(
    run: Run,
    masks: Lanes,
    values: Lanes,
    offsets: Lanes,
    clamps: Lanes,
    *,
    kind: frozenset[str],
    return_value_and_is_valid: bool = False,
) -> list[Lanes]:
    members = _members(run, masks)
    rows = enumerate(zip(integers(offsets), integers(clamps), strict=True))
    reads = [_shuffle_read(case_of(kind), lane, by.bits, clamp.bits) for lane, (by, clamp) in rows]
    flags = [read.is_in_range for read in reads]

    def unread(lane: int) -> Value:
        if flags[lane] is FALSE:
            return values[lane]
        return where(flags[lane], undefined_value(run), values[lane])

    results = gather(run, values, reads, unread, [members[mask.bits] for mask in integers(masks)])
    run.show_reads([LaneRead(ite(valid, peer, n)) for n, (peer, valid) in enumerate(reads)])
    if return_value_and_is_valid:
        pairs = zip(results, flags, strict=True)
        results = tuple(Aggregate((value, Int.boolean(flag))) for value, flag in pairs)
    return [each_poisoned(_unless_diverged(run, masks, results), offsets, clamps)]


@across_lanes("nvvm.redux.sync")
def reduction(
    run: Run,
    values: Lanes,
    masks: Lanes,
    *,
    kind: frozenset[str],
    abs: bool = False,
    nan: bool = False,
) -> list[Lanes]:
    name = case_of(kind)
    floats = [value for value in values if isinstance(value, Float)]
    if floats and name in ("fmin", "fmax"):
        combiner = f"{name[1:]}imumf" if nan else f"{name[1:]}imumnumf"
        values = tuple(value.absolute() for value in floats) if abs else values
    elif name in _INTEGER_KINDS and not (floats or abs or nan):
        combiner = _INTEGER_KINDS[name]
    else:
        raise Unsupported("attribute", f"kind {name} of {run.op.name} on {run.result_type}")
    return _over_members(run, masks, lambda members: reduced(run, combiner, values, members))


@across_lanes("nvvm.vote.sync")
def vote(run: Run, masks: Lanes, predicates: Lanes, *, kind: frozenset[str]) -> list[Lanes]:
    def result(members: Mask) -> Int:
        ballot = votes(members, predicates, WARP_SIZE)
        if kind == {"ballot"}:
            return ballot
        cast = list(zip(members, integers(predicates), strict=True))
        some = any_of(guard & vote.is_true for guard, vote in cast)
        every = all_of(~guard | vote.is_true for guard, vote in cast)
        outcome = {"any": some, "all": every, "uni": every | ~some}[case_of(kind)]
        return Int.boolean(outcome).poisoned(ballot.poison)

    return _over_members(run, masks, result)
