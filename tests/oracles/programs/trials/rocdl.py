"""Trials of ROCDL and `amdgpu`."""

from functools import partial

from tests.oracles.programs import target_ops as ops
from tests.oracles.programs.trials.common import FLAG_PAIRS, TRUTH, WAVES, Trial, fields

_DPP_WORDS = {
    **{("quad_perm", (1, 3, 0, 2)): 0x8D, ("row_shl", 1): 0x101, ("row_shl", 15): 0x10F},
    **{("row_shr", 3): 0x113, ("row_ror", 5): 0x125, ("wave_shl", None): 0x130},
    **{("wave_rol", None): 0x134, ("wave_shr", None): 0x138, ("wave_ror", None): 0x13C},
    **{("row_mirror", None): 0x140, ("row_half_mirror", None): 0x141},
    **{("row_bcast_15", None): 0x142, ("row_bcast_31", None): 0x143},
    **{("row_share", 6): 0x156, ("row_xmask", 9): 0x169},
}


def _dpp():
    for (pattern, k), word in _DPP_WORDS.items():
        simulate = partial(ops.dpp, pattern, k)
        for rows, banks, bound in (15, 15, False), (13, 11, True):
            text = f"%r = OP %y, %x with {word}, {rows}, {banks}, {TRUTH[bound]} : i32"
            yield Trial("rocdl.update.dpp", text, partial(simulate, rows, banks, bound), (64,))
        if word < 0x150:
            typed = [f"{n} : i32" for n in (k if isinstance(k, tuple) else [k])]
            argument = f"([{', '.join(typed)}])" if word < 0x100 else f"({typed[0]})" * bool(k)
            masks = "{row_mask = 14 : i32, bank_mask = 7 : i32, bound_ctrl = true}"
            text = f"%r = OP %y %x {pattern}{argument} {masks} : i32"
            yield Trial("amdgpu.dpp", text, partial(simulate, 14, 7, True), (64,))


def _rocdl():
    trial = partial(Trial, sizes=WAVES)
    binary = ": (i32, i32) -> i32"
    for half, name in enumerate(("lo", "hi")):
        yield trial(f"rocdl.mbcnt.{name}", f"%r = OP %x, %y {binary}", partial(ops.mbcnt, half))
    yield trial("rocdl.wavefrontsize", "%r = OP : i32", lambda wave, lane: wave.size)
    yield trial("rocdl.ds_bpermute", f"%r = OP %y, %x {binary}", ops.bpermute)
    yield trial("rocdl.readlane", f"%r = OP %x, %y {binary}", ops.readlane, draws={"y": "uniform"})
    yield trial("rocdl.readfirstlane", "%r = OP %x : i32", lambda wave, _: wave.x[min(wave.x)])
    halves = "%b = OP %p : i64; %v = llvm.bitcast %b : i64 to vector<2xi32>"
    yield trial(
        "rocdl.ballot",
        f"{halves}; %r, %s = vector.to_elements %v : vector<2xi32>",
        lambda wave, lane: divmod(ops.ballot(wave, wave.active), 2**32)[::-1],
    )
    by_masks, by_quads = partial(ops.swizzle, 27, 6, 19), partial(ops.quad_swizzle, (1, 3, 0, 2))
    for pattern, simulate in (0x4CDB, by_masks), (0x808D, by_quads):
        text = f"%k = arith.constant {pattern} : i32; %r = OP %x, %k {binary}"
        yield trial("rocdl.ds_swizzle", text, simulate)
    yield trial("amdgpu.swizzle_bitmode", "%r = OP %x 27 6 19 : i32", by_masks)
    for flags in FLAG_PAIRS:
        fi, bound = (TRUTH[flag] for flag in flags)
        text = f"%r = OP %w, %x, %y, %z, {fi}, {bound} : i32, i32"
        selectors = {"y": "uniform", "z": "uniform"}
        yield trial("rocdl.permlanex16", text, partial(ops.permlanex16, *flags), draws=selectors)
        for n in 16, 32:
            text = fields(f"OP %x, %y, {fi}, {bound} : (i32, i32)", "i32")
            yield Trial(f"rocdl.permlane{n}.swap", text, partial(ops.swap_pair, n, *flags), (64,))
            text = f"%r = OP %x {n} {{fetch_inactive = {fi}, bound_ctrl = {bound}}} : i32"
            yield Trial("amdgpu.permlane_swap", text, partial(ops.swap, n, *flags), (64,))


TRIALS = [*_dpp(), *_rocdl()]
