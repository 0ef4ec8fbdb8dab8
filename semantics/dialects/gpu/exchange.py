"""Ops that tell a lane where it is, or move values between lanes."""

from semantics.dialects.gpu.lanes import agreed, from_first_active, in_lane, integers, votes
from semantics.errors import Unsupported
from semantics.execution.outcome import LaneRead
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.ir.flags import case_of
from semantics.readings import Assumption
from semantics.terms import FALSE, Term, all_of, any_of, constant, truth
from semantics.values import Int, Lanes, where

SUBGROUP_RULES = Assumption(
    "subgroup-rules",
    'A broken "must" of shuffle or rotate is UB, and so is a uniform reduction with inactive lanes '
    "or a cluster that does not fit the subgroup.",
)
BROADCAST_INDEX = Assumption(
    "broadcast-index",
    "A broadcast index that is out of range, inactive, non-uniform or poison gives poison in all "
    "active lanes.",
)
SHUFFLE_RANGE = Assumption(
    "shuffle-range",
    "A shuffle that reads outside its width, where no rule makes that poison, gives an unspecified "
    "value and valid flag.",
)
BALLOT = Assumption("ballot", "A ballot has 0 for inactive lanes, and drops lanes past its width.")


def require(run: Run, condition: Term, why: str) -> None:
    """UB unless the condition holds, if any lane executes the op."""
    with run.in_any_lane():
        run.assume(SUBGROUP_RULES, ~condition)
        run.undefined_if(~condition, why)


def _require_bound(run: Run, upper_bound: int) -> None:
    """The bound is on the subgroup, whichever of its lanes execute the op."""
    require(run, truth(run.settings.lanes <= upper_bound), "the size is past its upper_bound")


@across_lanes("gpu.lane_id")
def lane_id(run: Run, *, upper_bound: int = 128) -> list[Lanes]:
    _require_bound(run, upper_bound)
    return [tuple(Int.of(lane, run.result_width) for lane in range(run.settings.lanes))]


@across_lanes("gpu.subgroup_size")
def subgroup_size(run: Run, *, upper_bound: int = 128) -> list[Lanes]:
    _require_bound(run, upper_bound)
    return [(Int.of(run.settings.lanes, run.result_width),) * run.settings.lanes]


@across_lanes("gpu.subgroup_broadcast", elementwise=True)
def broadcast(
    run: Run, values: Lanes, lane: Lanes = (), *, broadcast_type: frozenset[str]
) -> list[Lanes]:
    mask = run.peers
    if broadcast_type == {"first_active_lane"}:
        return [from_first_active(run, values)]
    if broadcast_type != {"specific_lane"}:
        raise Unsupported("attribute", f"{case_of(broadcast_type)} of {run.op.name}")
    run.assume(BROADCAST_INDEX)
    index, is_uniform = agreed(mask, lane)
    is_active = any_of(guard & index.eq(number) for number, guard in enumerate(mask))
    run.show_reads([LaneRead(index, is_uniform & index.ult(len(mask)))] * len(mask))
    return [(in_lane(index, values).poisoned(~(is_uniform & is_active)),) * len(mask)]


def _require_first_lanes(run: Run, width: Term) -> None:
    require(run, width.ule(run.settings.lanes), "the width is more than the subgroup size")
    are_active = all_of(guard | width.ule(lane) for lane, guard in enumerate(run.peers))
    require(run, are_active, "not all of the first `width` lanes are active")


@across_lanes("gpu.shuffle")
def shuffle(
    run: Run, values: Lanes, offsets: Lanes, widths: Lanes, *, mode: frozenset[str]
) -> list[Lanes]:
    width, is_uniform = agreed(run.peers, widths)
    require(run, is_uniform, "the width is poison or differs between lanes")
    _require_first_lanes(run, width)
    end = width.resized(width.width + 2)
    results, flags, reads = [], [], []
    for lane, offset in zip(run.each_lane(), integers(offsets), strict=True):
        own, by = end.like(lane), offset.bits.resized(end.width, signed=True)
        peer = {"xor": own ^ by, "down": own + by, "up": own - by, "idx": by}[case_of(mode)]
        takes_part, is_inside = own.ult(end), peer.ult(end)
        falls_off = {"down": peer.sge(end), "up": peer.slt(0)}.get(case_of(mode), FALSE)
        strays = takes_part & ~is_inside & ~falls_off
        value, is_valid = in_lane(peer, values).poisoned(falls_off), takes_part & is_inside
        reads.append(LaneRead(peer, is_valid & ~offset.poison))
        if (is_open := strays | ~takes_part) is not FALSE:
            value = where(is_open, run.any_result("unspecified"), value)
        if strays is not FALSE:
            run.assume(SHUFFLE_RANGE, strays)
            why = "no spec says whether a shuffle from outside its width is poison"
            value = value.poisoned(strays & run.unspecified_whether("stray", own, peer, why=why))
            is_valid |= strays & run.either("valid", own, peer)
        results.append(value.poisoned(offset.poison))
        flags.append(Int.boolean(is_valid).poisoned(offset.poison))
    run.show_reads(reads)
    return [tuple(results), tuple(flags)]


@across_lanes("gpu.rotate")
def rotate(run: Run, values: Lanes, *, offset: int, width: int) -> list[Lanes]:
    _require_first_lanes(run, constant(width, 32))
    lanes = range(len(values))
    reads = [LaneRead(constant((lane + offset) % width, 32), truth(lane < width)) for lane in lanes]
    run.show_reads(reads)
    moved = [in_lane(read.lane, values) for read in reads]
    return [
        tuple(moved[lane].poisoned(truth(lane >= width)) for lane in lanes),
        tuple(Int.boolean(truth(lane < width)) for lane in lanes),
    ]


@across_lanes("gpu.ballot", "rocdl.ballot")
def ballot(run: Run, predicates: Lanes) -> list[Lanes]:
    run.assume(BALLOT)
    return [(votes(run.peers, predicates, run.result_width),) * run.settings.lanes]
