"""Trials of NVVM."""

from functools import partial
from itertools import product

from tests.oracles.programs import target_ops as ops
from tests.oracles.programs.integers import signed
from tests.oracles.programs.trials.common import (
    TRUTH,
    WARP,
    Trial,
    f32_bits,
    fields,
    on_floats,
    widened,
)


def _nvvm():
    trial = partial(Trial, sizes=WARP, draws={"w": "members", "y": "lane", "z": "clamp"})
    for kind in "up", "down", "bfly", "idx":
        text = fields(f"OP {kind} %w, %x, %y, %z {{return_value_and_is_valid}} : i32", "i1")
        yield trial("nvvm.shfl.sync", text, partial(ops.shfl, kind))
    for kind in "add", "and", "or", "xor", "umin", "umax", "smin", "smax":
        text = f"%r = OP {kind.removeprefix('s')} %x, %w : i32 -> i32"
        yield trial("nvvm.redux.sync", text, partial(ops.redux, kind))
    for pick, size in product((min, max), (abs, int)):

        def extreme(wave, lane, pick=pick, size=size):
            return f32_bits(pick(size(signed(wave.x[n], 32)) for n in ops.members(wave, lane)))

        text = f"OP f{pick.__name__} %f, %w {{abs = {TRUTH[size is abs]}}} : f32 -> f32"
        yield trial(
            "nvvm.redux.sync", on_floats(text), extreme, draws={"w": "members", "x": "tiny"}
        )
    votes = partial(trial, "nvvm.vote.sync", draws={"w": "members", "x": "vote"})
    for kind in "any", "all", "uni":
        yield votes(widened(f"OP {kind} %w, %p -> i1"), partial(ops.vote, kind))
    yield votes("%r = OP ballot %w, %p -> i32", partial(ops.vote, "ballot"))
    registers = {"laneid": lambda wave, lane: lane, "warpsize": lambda wave, lane: 32}
    for name in "eq", "lt", "le", "gt", "ge":
        registers[f"lanemask.{name}"] = lambda wave, lane, name=name: sum(
            getattr(other, f"__{name}__")(lane) << other for other in range(32)
        )
    for name, simulate in registers.items():
        yield trial(f"nvvm.read.ptx.sreg.{name}", "%r = OP : i32", simulate)


TRIALS = [*_nvvm()]
