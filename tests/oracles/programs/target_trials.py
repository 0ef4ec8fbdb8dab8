"""A use of each op of a GPU target in MLIR, beside what the simulator makes of it.

A trial's text has the i32 operands %x, %y, %z and %w, and %p for the low bit of %x. It defines %r,
and perhaps %s.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import product

import ml_dtypes
import numpy as np

from tests.oracles.programs import target_ops as ops
from tests.oracles.programs.integers import signed
from tests.oracles.programs.subgroups import UNSPECIFIED, Open

WARP, WAVES, GROUPS = (32,), (32, 64), (4, 8)
TRUTH = {False: "false", True: "true"}
FLAG_PAIRS = [(False, False), (False, True), (True, False)]


@dataclass(frozen=True)
class Trial:
    op: str
    text: str  # OP stands for the op's name
    simulate: Callable
    sizes: tuple
    draws: dict = field(default_factory=dict)  # how to draw an operand, if not as any number
    switches: tuple = ()


def _widened(op):
    return f"%b = {op}; %r = arith.extui %b : i1 to i32"


def _fields(op, second):
    type = f"!llvm.struct<(i32, {second})>"
    cast = "arith.extui %f : i1 to i32" if second == "i1" else "arith.bitcast %f : i32 to i32"
    taken = f"%r = llvm.extractvalue %t[0] : {type}; %f = llvm.extractvalue %t[1] : {type}"
    return f"%t = {op} -> {type}; {taken}; %s = {cast}"


def _on_floats(op):
    """Small integers, on which float arithmetic is exact."""
    return f"%f = arith.sitofp %x : i32 to f32; %g = {op}; %r = arith.bitcast %g : f32 to i32"


def _f32_bits(number):
    return int(np.float32(number).view(np.uint32))


def _nvvm():
    trial = partial(Trial, sizes=WARP, draws={"w": "members", "y": "lane", "z": "clamp"})
    for kind in "up", "down", "bfly", "idx":
        text = _fields(f"OP {kind} %w, %x, %y, %z {{return_value_and_is_valid}} : i32", "i1")
        yield trial("nvvm.shfl.sync", text, partial(ops.shfl, kind))
    for kind in "add", "and", "or", "xor", "umin", "umax", "smin", "smax":
        text = f"%r = OP {kind.removeprefix('s')} %x, %w : i32 -> i32"
        yield trial("nvvm.redux.sync", text, partial(ops.redux, kind))
    for pick, size in product((min, max), (abs, int)):

        def extreme(wave, lane, pick=pick, size=size):
            return _f32_bits(pick(size(signed(wave.x[n], 32)) for n in ops.members(wave, lane)))

        text = f"OP f{pick.__name__} %f, %w {{abs = {TRUTH[size is abs]}}} : f32 -> f32"
        yield trial(
            "nvvm.redux.sync", _on_floats(text), extreme, draws={"w": "members", "x": "tiny"}
        )
    votes = partial(trial, "nvvm.vote.sync", draws={"w": "members", "x": "vote"})
    for kind in "any", "all", "uni":
        yield votes(_widened(f"OP {kind} %w, %p -> i1"), partial(ops.vote, kind))
    yield votes("%r = OP ballot %w, %p -> i32", partial(ops.vote, "ballot"))
    registers = {"laneid": lambda wave, lane: lane, "warpsize": lambda wave, lane: 32}
    for name in "eq", "lt", "le", "gt", "ge":
        registers[f"lanemask.{name}"] = lambda wave, lane, name=name: sum(
            getattr(other, f"__{name}__")(lane) << other for other in range(32)
        )
    for name, simulate in registers.items():
        yield trial(f"nvvm.read.ptx.sreg.{name}", "%r = OP : i32", simulate)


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
            text = _fields(f"OP %x, %y, {fi}, {bound} : (i32, i32)", "i32")
            yield Trial(f"rocdl.permlane{n}.swap", text, partial(ops.swap_pair, n, *flags), (64,))
            text = f"%r = OP %x {n} {{fetch_inactive = {fi}, bound_ctrl = {bound}}} : i32"
            yield Trial("amdgpu.permlane_swap", text, partial(ops.swap, n, *flags), (64,))


_GROUP_KINDS = {"IAdd": "add", "IMul": "mul", "SMin": "smin", "UMin": "umin"}
_GROUP_KINDS |= {"SMax": "smax", "UMax": "umax"}
_FLOAT_KINDS = {
    "FAdd": (sum, 0),
    "FMul": (np.prod, 1),
    "FMin": (min, np.inf),
    "FMax": (max, -np.inf),
}


def _group_result(name, lanes_of, wave, lane):
    numbers = [wave.x[other] for other in lanes_of(wave, lane)]
    if name in _FLOAT_KINDS:
        combine, identity = _FLOAT_KINDS[name]
        return _f32_bits(combine([signed(n, 32) for n in numbers]) if numbers else identity)
    total = ops.combined(_GROUP_KINDS.get(name) or name[7:].lower(), numbers)
    return total & 1 if name.startswith("Logical") else total


def _group_arithmetic():
    bitwise = [a + b for a, b in product(("Bitwise", "Logical"), ("And", "Or", "Xor"))]
    for name in *_GROUP_KINDS, *_FLOAT_KINDS, *bitwise:
        x, type, wrap = "%x", "i32", "%r = {}".format
        if name in _FLOAT_KINDS:
            x, type, wrap = "%f", "f32", _on_floats
        elif name.startswith("Logical"):
            x, type, wrap = "%p", "i1", _widened
        trial = partial(Trial, sizes=GROUPS, draws={"x": "tiny"} if x == "%f" else {})
        forms = [("ExclusiveScan", 0), ("ClusteredReduce", 2)]
        forms += [("Reduce", 0), ("InclusiveScan", 0), ("ClusteredReduce", 8)] * (name == "IAdd")
        for operation, size in forms:
            cluster = f"cluster_size(%k) : {type}, i32" if size else f": {type}"
            text = wrap(f"OP <Subgroup> <{operation}> {x} {cluster} -> {type}")
            simulate = partial(
                _group_result, name, partial(ops.group_lanes, operation, size, False)
            )
            op = f"spirv.GroupNonUniform{name}"
            yield trial(op, f"%k = spirv.Constant {size} : i32; {text}", simulate)
        for operation in ["Reduce"] * (name not in bitwise) + ["InclusiveScan"] * (name == "IAdd"):
            simulate = partial(_group_result, name, partial(ops.group_lanes, operation, 0, True))
            op = f"spirv.{'KHR.' * name.endswith('Mul')}Group{name}"
            yield trial(op, wrap(f"OP <Subgroup> <{operation}> {x} : {type}"), simulate)


def _group_exchange():
    def trial(name, text, simulate, sizes=GROUPS, **draws):
        return Trial(f"spirv.GroupNonUniform{name}", text, simulate, sizes, draws)

    binary = "%r = OP <Subgroup> %x, %y : i32, i32"
    for mode in "", "Xor", "Up", "Down":
        yield trial(f"Shuffle{mode}", binary, partial(ops.group_shuffle, mode), y="lane")
    text = f"%k = spirv.Constant 5 : i32; {binary.replace('%y', '%k')}"
    yield trial("Broadcast", text, lambda wave, lane: wave.x.get(5, UNSPECIFIED))
    yield Trial("spirv.GroupBroadcast", binary, ops.group_broadcast, GROUPS, {"y": "uniform lane"})
    yield trial("RotateKHR", f"{binary} -> i32", partial(ops.group_rotate, 0), y="uniform")
    text = "%r = OP <Subgroup> %x, %y, cluster_size(%k) : i32, i32, i32 -> i32"
    text = f"%k = spirv.Constant 4 : i32; {text}"
    yield trial("RotateKHR", text, partial(ops.group_rotate, 4), y="uniform")
    swaps = {"Horizontal": (1, 0, 3, 2), "Vertical": (2, 3, 0, 1), "Diagonal": (3, 2, 1, 0)}
    for direction, order in swaps.items():
        yield trial(
            "QuadSwap",
            f"%r = OP <Subgroup> <{direction}> %x : i32",
            lambda wave, n, order=order: wave.x.get(n - n % 4 + order[n % 4], UNSPECIFIED),
        )
    yield trial("BroadcastFirst", "%r = OP <Subgroup> %x : i32", lambda w, _: w.x[min(w.x)])
    yield trial("Elect", _widened("OP <Subgroup> : i1"), lambda wave, lane: lane == min(wave.x))
    for vote in any, all:
        yield trial(
            vote.__name__.title(),
            _widened("OP <Subgroup> %p : i1"),
            lambda wave, lane, vote=vote: vote(x & 1 for x in wave.x.values()),
            x="vote",
        )
    text = _widened("OP <Subgroup> %x : i32, i1")
    yield trial("AllEqual", text, lambda wave, lane: ops.is_uniform(wave.x), x="vote")
    words = "%p : vector<4xi32>; %r, %s, %u, %t = vector.to_elements %v : vector<4xi32>"

    def low_words(wave, lane):
        return divmod(ops.ballot(wave, wave.active), 2**32)[::-1]

    yield trial("Ballot", f"%v = OP <Subgroup> {words}", low_words, (8, 64))
    yield Trial("spirv.KHR.SubgroupBallot", f"%v = OP {words}", low_words, (8, 64))
    given = "%v = vector.from_elements %x, %y, %z, %w : vector<4xi32>; %r = OP <Subgroup>"
    for name, pick in ("LSB", min), ("MSB", max):
        yield trial(
            f"BallotFind{name}",
            f"{given} %v : vector<4xi32>, i32",
            lambda wave, lane, pick=pick: pick(ops.voters(wave, lane), default=UNSPECIFIED),
            (2, 64),
        )
    for operation, reach in ("Reduce", 128), ("InclusiveScan", 1), ("ExclusiveScan", 0):
        yield trial(
            "BallotBitCount",
            f"{given} <{operation}> %v : vector<4xi32> -> i32",
            lambda wave, lane, reach=reach: sum(n < lane + reach for n in ops.voters(wave, lane)),
            (8, 64),
        )


def _built_in(name, type, then, simulate):
    pointer = f"!spirv.ptr<{type}, Input>"
    text = f'%a = spirv.mlir.addressof @{name} : {pointer}; %v = spirv.Load "Input" %a : {type}'
    return Trial(f"spirv.Load.{name}", f"{text}; {then}", simulate, GROUPS)


def _ids():
    from_index = "%r = arith.index_cast %i : index to i32"
    for name, nvvm, rocdl, spirv, triple in (
        ("thread_id", "tid", "workitem.id", "LocalInvocationId", ops.Wave.thread_id),
        ("block_dim", "ntid", None, "WorkgroupSize", lambda wave, _: wave.block_size),
        ("block_id", "ctaid", "workgroup.id", "WorkgroupId", lambda wave, _: wave.block_id),
        ("grid_dim", "nctaid", None, "NumWorkgroups", lambda wave, _: wave.grid_size),
        ("global_id", None, None, "GlobalInvocationId", ops.Wave.global_id),
    ):
        for number, axis in enumerate("xyz"):

            def along(wave, lane, triple=triple, number=number):
                return triple(wave, lane)[number]

            yield Trial(f"gpu.{name}", f"%i = OP {axis}; {from_index}", along, (8,))
            for prefix, register in ("nvvm.read.ptx.sreg", nvvm), ("rocdl", rocdl):
                if register:
                    yield Trial(f"{prefix}.{register}.{axis}", "%r = OP : i32", along, (8,))
        ends = "%r, %t, %s = vector.to_elements %v : vector<3xi32>"
        yield _built_in(spirv, "vector<3xi32>", ends, lambda w, n, of=triple: of(w, n)[::2])
    for name, spirv, simulate in (
        ("subgroup_id", "SubgroupId", lambda wave, lane: wave.subgroup_id),
        ("num_subgroups", "NumSubgroups", lambda wave, lane: wave.subgroup_count),
        (None, "SubgroupSize", lambda wave, lane: wave.size),
        (None, "SubgroupLocalInvocationId", lambda wave, lane: lane),
    ):
        yield _built_in(spirv, "i32", "%r = arith.bitcast %v : i32 to i32", simulate)
        if name:
            yield Trial(f"gpu.{name}", f"%i = OP : index; {from_index}", simulate, GROUPS)


def _warp():
    def reversed_pieces(wave, lane):
        if len(wave.active) < wave.size:
            raise ops.Undefined
        return wave.y[3 - lane], wave.x[3 - lane]

    text = """%id = gpu.lane_id; %piece = vector.from_elements %x, %y : vector<2xi32>
    %v = OP(%id)[4] args(%piece : vector<2xi32>) -> (vector<2xi32>) { ^bb0(%all: vector<8xi32>):
      %back = vector.shuffle %all, %all [7, 6, 5, 4, 3, 2, 1, 0] : vector<8xi32>, vector<8xi32>
      gpu.yield %back : vector<8xi32>
    }; %r, %s = vector.to_elements %v : vector<2xi32>"""
    yield Trial("gpu.warp_execute_on_lane_0", text, reversed_pieces, (4,))


def _narrowed(dtype, words):
    with np.errstate(all="ignore"):
        narrow = np.array(words, np.uint32).view(np.float32).astype(dtype)
    return Open if np.isnan(narrow).any() else int.from_bytes(narrow.tobytes(), "little")


def _extended(dtype, first, wave, lane):
    numbers = np.array([wave.x[lane]], np.uint32).view(dtype).astype(np.float32)[first : first + 2]
    return tuple(Open if np.isnan(number) else _f32_bits(number) for number in numbers)


def _toward_zero(wave, lane):
    wide = np.array([wave.x[lane], wave.y[lane]], np.uint32).view(np.float32)
    with np.errstate(over="ignore"):
        nearest = wide.astype(np.float16)
    halves = nearest.view(np.uint16) - (abs(nearest) > abs(wide))
    return int(halves[0]) | int(halves[1]) << 16


def _conversions():
    floats = "%f = arith.bitcast %x : i32 to f32; %g = arith.bitcast %y : i32 to f32"
    narrowing = partial(Trial, sizes=(4,), draws={"x": "float", "y": "float"})
    text = f"{floats}; %v = OP %f, %g : vector<2xf16>; %r = llvm.bitcast %v : vector<2xf16> to i32"
    yield narrowing("rocdl.cvt.pkrtz", text, _toward_zero)
    both = "%t = arith.bitcast %v : vector<2xf32> to vector<2xi32>"
    both += "; %r, %s = vector.to_elements %t : vector<2xi32>"
    one = "%r = arith.bitcast %v : f32 to i32"
    for name, type, switches in (
        *(("fp8", "f8E4M3FNUZ", ()), ("bf8", "f8E5M2FNUZ", ())),
        *(("fp8", "f8E4M3FN", ("ocp-fp8",)), ("bf8", "f8E5M2", ("ocp-fp8",))),
    ):
        dtype, bytes = getattr(ml_dtypes, f"float8_{type[2:].lower()}"), f"vector<4x{type}>"
        widening = partial(Trial, sizes=(4,), switches=switches)

        def into(word, wave, lane, dtype=dtype):
            new, old = _narrowed(dtype, [wave.x[lane], wave.y[lane]]), wave.z[lane]
            return Open if new is Open else old & 0xFFFF0000 >> 16 * word | new << 16 * word

        def packed(x, bytes=bytes):
            integers = f"%i = llvm.bitcast {x} : i32 to vector<4xi8>"
            return f"{integers}; %b = arith.bitcast %i : vector<4xi8> to {bytes}"

        last, upper = partial(_extended, dtype, 3), partial(_extended, dtype, 2)
        yield widening(f"rocdl.cvt.f32.{name}", f"%v = OP %x[3] : f32; {one}", last)
        text = f"%v = OP %x[true] : vector<2xf32>; {both}"
        yield widening(f"rocdl.cvt.pk.f32.{name}", text, upper)
        text = f"{packed('%x')}; %v = OP %b[1] : {bytes} to vector<2xf32>; {both}"
        yield widening("amdgpu.ext_packed_fp8", text, upper)
        word = int(name == "bf8")
        text = f"{floats}; %r = OP %f, %g -> %z[{TRUTH[word]}] : i32"
        yield narrowing(f"rocdl.cvt.pk.{name}.f32", text, partial(into, word), switches=switches)
        text = f"%v = OP %f, %g into %b[word {word}] : f32 to {bytes} into {bytes}"
        text += f"; %j = arith.bitcast %v : {bytes} to vector<4xi8>"
        text += "; %r = llvm.bitcast %j : vector<4xi8> to i32"
        op = "amdgpu.packed_trunc_2xfp8"
        yield narrowing(op, f"{floats}; {packed('%z')}; {text}", partial(into, word))


_FAMILIES = _nvvm, _dpp, _rocdl, _group_arithmetic, _group_exchange, _ids, _warp, _conversions
TRIALS = [trial for family in _FAMILIES for trial in family()]
