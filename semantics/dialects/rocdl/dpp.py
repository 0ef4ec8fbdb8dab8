"""Data-parallel primitives (DPP): fixed patterns of reads within quads, rows and waves."""

from semantics.dialects.gpu.lanes import gather, require_size
from semantics.dialects.rocdl.permutes import INACTIVE_SOURCE, ROW, in_quad
from semantics.dialects.rocdl.registers import WAVE_SIZES
from semantics.errors import Unsupported
from semantics.execution.outcome import LaneRead
from semantics.execution.registry import across_lanes
from semantics.execution.run import Run
from semantics.ir import Attribute
from semantics.ir.flags import case_of
from semantics.readings import Assumption, Switch
from semantics.terms import constant, truth
from semantics.values import Lanes, Value, where

FIRST_ROWS = Assumption(
    "dpp-first-rows",
    "A row that a DPP row broadcast does not reach gets its own value, its old one or 0. Which of "
    "them is left open.",
)

# The first control word of each pattern, and the numbers that may be added to it.
_CONTROLS = {
    "quad_perm": (0x000, range(256)),
    "row_shl": (0x100, range(1, ROW)),
    "row_shr": (0x110, range(1, ROW)),
    "row_ror": (0x120, range(1, ROW)),
    "wave_shl": (0x130, range(1)),
    "wave_rol": (0x134, range(1)),
    "wave_shr": (0x138, range(1)),
    "wave_ror": (0x13C, range(1)),
    "row_mirror": (0x140, range(1)),
    "row_half_mirror": (0x141, range(1)),
    "row_bcast_15": (0x142, range(1)),
    "row_bcast_31": (0x143, range(1)),
    "row_share": (0x150, range(ROW)),
    "row_xmask": (0x160, range(ROW)),
}


def _source(pattern: str, by: int, lane: int, size: int) -> int | None:
    """The lane that the pattern reads, or None if that is out of range."""
    row, column = lane - lane % ROW, lane % ROW
    source = {
        "quad_perm": in_quad(lane, by),
        "row_shl": lane + by if column + by < ROW else -1,
        "row_shr": lane - by if column >= by else -1,
        "row_ror": row + (column - by) % ROW,
        "wave_shl": lane + 1,
        "wave_rol": (lane + 1) % size,
        "wave_shr": lane - 1,
        "wave_ror": (lane - 1) % size,
        "row_mirror": lane ^ 15,
        "row_half_mirror": lane ^ 7,
        "row_bcast_15": row - 1,
        "row_bcast_31": 31 if lane > 31 else -1,
        "row_share": row + by,
        "row_xmask": lane ^ by,
    }[pattern]
    return source if 0 <= source < size else None


@across_lanes("rocdl.update.dpp")
def update(
    run: Run,
    old: Lanes,
    values: Lanes,
    *,
    dpp_ctrl: int,
    row_mask: int,
    bank_mask: int,
    bound_ctrl: bool,
) -> list[Lanes]:
    require_size(run, *WAVE_SIZES)
    known = [(name, dpp_ctrl - w) for name, (w, more) in _CONTROLS.items() if dpp_ctrl - w in more]
    if not known:
        raise Unsupported("attribute", f"control {dpp_ctrl:#x} of {run.op.name}")
    ((pattern, by),) = known
    if pattern.startswith(("wave_", "row_bcast")):  # gfx10 dropped these
        require_size(run, 64)
        if run.reading(Switch.RDNA):
            raise Unsupported("attribute", f"{pattern} of {run.op.name} on RDNA")
    lanes = range(len(values))
    is_written = [row_mask >> lane // ROW & bank_mask >> lane // 4 % 4 & 1 for lane in lanes]
    sources = [_source(pattern, by, n, len(lanes)) if is_written[n] else None for n in lanes]
    reads = [LaneRead(constant(source or 0, 32), truth(source is not None)) for source in sources]
    zero = run.inputs.zero(run.result_type)

    def unread(lane: int) -> Value:
        if not is_written[lane]:
            return old[lane]
        if sources[lane] is not None:
            run.assume(INACTIVE_SOURCE)
        elif pattern.startswith("row_bcast"):
            run.assume(FIRST_ROWS)
            why = "no manual says what a DPP row broadcast gives in the rows before its source"
            which = run.unspecified(pattern, 2, constant(2 * lane + bound_ctrl, 8), why=why)
            return where(which.bit(1), values[lane], where(which.bit(0), old[lane], zero))
        return zero if bound_ctrl else old[lane]

    return [gather(run, values, reads, unread)]


@across_lanes("amdgpu.dpp")
def by_name(
    run: Run,
    old: Lanes,
    values: Lanes,
    *,
    kind: frozenset[str],
    perm_argument: Attribute = 0,
    row_mask: int = 15,
    bank_mask: int = 15,
    bound_ctrl: bool = False,
) -> list[Lanes]:
    word, allowed = _CONTROLS.get(case_of(kind), (0, range(0)))
    by = 0 if perm_argument is True else perm_argument  # a unit attribute
    if isinstance(by, tuple):
        by = sum(lane << 2 * place for place, lane in enumerate(by) if isinstance(lane, int))
    if not isinstance(by, int) or by not in allowed:
        raise Unsupported("attribute", f"{case_of(kind)}({by}) of {run.op.name}")
    masks = {"row_mask": row_mask, "bank_mask": bank_mask}
    return update(run, old, values, dpp_ctrl=word + by, bound_ctrl=bound_ctrl, **masks)
