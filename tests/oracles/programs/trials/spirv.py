"""Trials of SPIR-V's group ops."""

from functools import partial
from itertools import product

import numpy as np

from tests.oracles.programs import target_ops as ops
from tests.oracles.programs.integers import signed
from tests.oracles.programs.subgroups import UNSPECIFIED
from tests.oracles.programs.trials.common import GROUPS, Trial, f32_bits, on_floats, widened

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
        return f32_bits(combine([signed(n, 32) for n in numbers]) if numbers else identity)
    total = ops.combined(_GROUP_KINDS.get(name) or name[7:].lower(), numbers)
    return total & 1 if name.startswith("Logical") else total


def _group_arithmetic():
    bitwise = [a + b for a, b in product(("Bitwise", "Logical"), ("And", "Or", "Xor"))]
    for name in *_GROUP_KINDS, *_FLOAT_KINDS, *bitwise:
        x, type, wrap = "%x", "i32", "%r = {}".format
        if name in _FLOAT_KINDS:
            x, type, wrap = "%f", "f32", on_floats
        elif name.startswith("Logical"):
            x, type, wrap = "%p", "i1", widened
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
    yield trial("Elect", widened("OP <Subgroup> : i1"), lambda wave, lane: lane == min(wave.x))
    for vote in any, all:
        yield trial(
            vote.__name__.title(),
            widened("OP <Subgroup> %p : i1"),
            lambda wave, lane, vote=vote: vote(x & 1 for x in wave.x.values()),
            x="vote",
        )
    text = widened("OP <Subgroup> %x : i32, i1")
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


TRIALS = [*_group_arithmetic(), *_group_exchange()]
