"""The subgroup ops of NVVM, ROCDL and SPIR-V on plain integers, as their manuals describe them.

Each function gives one lane's result. A wave holds the operands x, y, z and w of its active lanes.
"""

from dataclasses import dataclass
from functools import reduce
from math import prod

from tests.oracles.programs.integers import Undefined, signed
from tests.oracles.programs.subgroups import UNSPECIFIED, Open

COMBINE = {
    "add": (lambda a, b: a + b, 0),
    "mul": (lambda a, b: a * b, 1),
    "and": (lambda a, b: a & b, -1),
    "or": (lambda a, b: a | b, 0),
    "xor": (lambda a, b: a ^ b, 0),
    "umin": (min, 2**32 - 1),
    "umax": (max, 0),
    "smin": (lambda a, b: min(signed(a % 2**32, 32), signed(b, 32)), 2**31 - 1),
    "smax": (lambda a, b: max(signed(a % 2**32, 32), signed(b, 32)), -(2**31)),
}


@dataclass
class Wave:
    size: int
    x: dict
    y: dict
    z: dict
    w: dict
    block_size: tuple
    grid_size: tuple
    block_id: tuple
    subgroup_id: int

    @property
    def active(self):
        return list(self.x)

    def thread_id(self, lane):
        rest, x = divmod(self.subgroup_id * self.size + lane, self.block_size[0])
        z, y = divmod(rest, self.block_size[1])
        return x, y, z

    def global_id(self, lane):
        parts = zip(self.block_id, self.block_size, self.thread_id(lane), strict=True)
        return tuple(block * size + thread for block, size, thread in parts)

    @property
    def subgroup_count(self):
        return len(range(0, prod(self.block_size), self.size))


def combined(kind, numbers):
    combine, identity = COMBINE[kind]
    return reduce(combine, numbers, identity)


def is_uniform(operand):
    return len(set(operand.values())) == 1


def ballot(wave, lanes):
    return sum((wave.x[lane] & 1) << lane for lane in lanes)


def members(wave, lane):
    """Of an NVVM op whose member mask is w."""
    for own, mask in wave.w.items():
        named = [other for other in range(32) if mask >> other & 1]
        if own not in named or any(wave.w.get(other, mask) != mask for other in named):
            raise Undefined
    if any(mask >> n & 1 and n not in wave.w for mask in wave.w.values() for n in range(32)):
        raise Open
    return [other for other in wave.active if wave.w[lane] >> other & 1]


def shfl(kind, wave, lane):
    taking_part = members(wave, lane)
    b, clamp, segment = wave.y[lane] % 32, wave.z[lane] % 32, wave.z[lane] // 256 % 32
    highest, lowest = (lane & segment) | (clamp & ~segment), lane & segment
    if kind == "up":
        source = lane - b
        is_valid = source >= highest
    else:
        source = {"down": lane + b, "bfly": lane ^ b, "idx": lowest | (b & ~segment)}[kind]
        is_valid = source <= highest
    source = source if is_valid else lane
    return wave.x[source] if source in taking_part else UNSPECIFIED, int(is_valid)


def redux(kind, wave, lane):
    return combined(kind, [wave.x[other] for other in members(wave, lane)])


def vote(kind, wave, lane):
    cast = {wave.x[other] & 1 for other in members(wave, lane)}
    outcomes = {"any": 1 in cast, "all": 0 not in cast, "uni": len(cast) == 1}
    return outcomes.get(kind, ballot(wave, members(wave, lane)))


def mbcnt(half, wave, lane):
    lower_lanes = (2**lane - 1) >> 32 * half
    return wave.y[lane] + (wave.x[lane] & lower_lanes % 2**32).bit_count()


def bpermute(wave, lane):
    return wave.x.get(wave.y[lane] // 4 % wave.size, 0)


def swizzle(keep, add, flip, wave, lane):
    half, within = divmod(lane, 32)
    return wave.x.get(32 * half + (((within & keep) | add) ^ flip), 0)


def quad_swizzle(order, wave, lane):
    return wave.x.get(lane // 4 * 4 + order[lane % 4], 0)


def readlane(wave, lane):
    return wave.x.get(wave.y[lane] % wave.size, UNSPECIFIED) if is_uniform(wave.y) else UNSPECIFIED


def _fetched(operand, source, old, fetches, bound_ctrl):
    return operand.get(source, UNSPECIFIED if fetches else 0 if bound_ctrl else old)


def permlanex16(fetches, bound_ctrl, wave, lane):
    if not (is_uniform(wave.y) and is_uniform(wave.z)):
        return UNSPECIFIED
    row, column = divmod(lane, 16)
    digits = f"{wave.z[lane]:08x}{wave.y[lane]:08x}"[::-1]
    source = 16 * (row + 1 if row % 2 == 0 else row - 1) + int(digits[column], 16)
    return _fetched(wave.x, source, wave.w[lane], fetches, bound_ctrl)


def swap_pair(distance, fetches, bound_ctrl, wave, lane):
    a, b = wave.x[lane], wave.y[lane]
    if lane // distance % 2:
        return _fetched(wave.y, lane - distance, a, fetches, bound_ctrl), b
    return a, _fetched(wave.x, lane + distance, b, fetches, bound_ctrl)


def swap(distance, fetches, bound_ctrl, wave, lane):
    source = lane - distance if lane // distance % 2 else lane + distance
    return _fetched(wave.x, source, wave.x[lane], fetches, bound_ctrl)


def _moved(pattern, k, lanes):
    """The list of lanes after the pattern has moved them. None has no source."""
    rows = [lanes[start : start + 16] for start in range(0, len(lanes), 16)]
    whole = {
        "wave_shl": [*lanes[1:], None],
        "wave_rol": [*lanes[1:], lanes[0]],
        "wave_shr": [None, *lanes[:-1]],
        "wave_ror": [lanes[-1], *lanes[:-1]],
        "row_bcast_15": [Open] * 16 + [row[-1] for row in rows[:-1] for _ in row],
        "row_bcast_31": [Open] * 32 + [31] * 32,
    }
    in_row = {
        "quad_perm": lambda row: [row[quad + n] for quad in (0, 4, 8, 12) for n in k],
        "row_shl": lambda row: row[k:] + [None] * k,
        "row_shr": lambda row: [None] * k + row[:-k],
        "row_ror": lambda row: row[-k:] + row[:-k],
        "row_mirror": lambda row: row[::-1],
        "row_half_mirror": lambda row: row[:8][::-1] + row[8:][::-1],
        "row_share": lambda row: [row[k]] * 16,
        "row_xmask": lambda row: [row[n ^ k] for n in range(16)],
    }
    return whole.get(pattern) or [lane for row in rows for lane in in_row[pattern](row)]


def dpp(pattern, k, rows, banks, bound_ctrl, wave, lane):
    """The old value is y."""
    if not (rows & 2 ** (lane // 16) and banks & 2 ** (lane % 16 // 4)):
        return wave.y[lane]
    source = _moved(pattern, k, list(range(wave.size)))[lane]
    return Open if source is Open else _fetched(wave.x, source, wave.y[lane], False, bound_ctrl)


def group_shuffle(mode, wave, lane):
    by = wave.y[lane]
    source = {"": by, "Xor": lane ^ by, "Up": lane - by, "Down": lane + by}[mode]
    return wave.x.get(source, UNSPECIFIED)


def group_broadcast(wave, lane):
    if not is_uniform(wave.y) or len(wave.active) < wave.size:
        raise Undefined
    return group_shuffle("", wave, lane)


def _cluster(size, wave, lane):
    if size > wave.size or size not in (1, 2, 4, 8, 16, 32, 64, 128):
        raise Undefined
    return range(lane // size * size, lane // size * size + size)


def group_rotate(size, wave, lane):
    if not is_uniform(wave.y):
        raise Undefined
    cluster = _cluster(size or wave.size, wave, lane)
    return wave.x.get(cluster[(lane + wave.y[lane]) % len(cluster)], UNSPECIFIED)


def group_lanes(operation, size, needs_all, wave, lane):
    """The active lanes whose values a reduction or a scan combines for this lane."""
    if needs_all and (len(wave.active) < wave.size or operation == "ClusteredReduce"):
        raise Undefined
    ends = {"Reduce": wave.size, "InclusiveScan": lane + 1, "ExclusiveScan": lane}
    lanes = range(ends[operation]) if operation in ends else _cluster(size, wave, lane)
    return [other for other in lanes if other in wave.x]


def voters(wave, lane):
    """The lanes whose bits are set in the ballot x, y, z, w."""
    words = [operand[lane] for operand in (wave.x, wave.y, wave.z, wave.w)]
    return [other for other in range(wave.size) if words[other // 32] >> other % 32 & 1]
