"""The subgroup ops, from their descriptions. A value maps each active lane to its elements."""

from functools import reduce

from tests.oracles.programs.integers import Undefined, evaluate, signed

UNSPECIFIED = "unspecified"
REDUCTIONS = {kind: f"{kind}i" for kind in ("add", "mul", "and", "or", "xor")} | {
    kind: kind for kind in ("minui", "minsi", "maxui", "maxsi")
}


class Open(Exception):
    """The run depends on something that the descriptions leave open."""


def _filled(op, element):
    return (element,) * (op.results[0].type.length or 1)


def _common(value):
    """The integer that every lane holds, or None."""
    distinct = set(value.values())
    return distinct.pop()[0] if len(distinct) == 1 else None


def _require_first_lanes(width, lanes):
    if width is None or any(lane not in lanes for lane in range(width)):
        raise Undefined


def lane_id(op, size, lanes):
    return [{lane: (lane % 2 ** op.results[0].type.width,) for lane in lanes}]


def subgroup_size(op, size, lanes):
    return [dict.fromkeys(lanes, (size % 2 ** op.results[0].type.width,))]


def subgroup_broadcast(op, size, lanes, value, index=None):
    source = min(lanes) if index is None else _common(index)
    return [dict.fromkeys(lanes, value[source] if source in lanes else _filled(op, None))]


def shuffle(op, size, lanes, value, offsets, widths):
    width = _common(widths)
    _require_first_lanes(width, lanes)

    def received(lane):
        (offset,) = offsets[lane]
        if offset is None:
            return _filled(op, None), (None,)
        if lane >= width:
            return _filled(op, UNSPECIFIED), (0,)
        offset = signed(offset, 32)
        source = {"xor": lane ^ offset, "up": lane - offset, "down": lane + offset, "idx": offset}
        source = source[op.kind]
        if 0 <= source < width:
            return value[source], (1,)
        if (op.kind, source < 0) in (("up", True), ("down", False)):
            return _filled(op, None), (0,)
        raise Open

    return [{lane: received(lane)[result] for lane in lanes} for result in (0, 1)]


def rotate(op, size, lanes, value):
    offset, width = op.kind
    _require_first_lanes(width, lanes)
    moved = {lane: value[(lane + offset) % width] for lane in range(width)}
    return [
        {lane: moved.get(lane, _filled(op, None)) for lane in lanes},
        {lane: (int(lane in moved),) for lane in lanes},
    ]


def ballot(op, size, lanes, predicate):
    votes = [(lane, predicate[lane][0]) for lane in lanes if lane < op.results[0].type.width]
    is_poison = any(vote is None for _, vote in votes)
    return [dict.fromkeys(lanes, (None if is_poison else sum(v << lane for lane, v in votes),))]


def subgroup_reduce(op, size, lanes, value):
    count, stride = op.flags.get("cluster", (size, 1))
    if count * stride > size or ("uniform" in op.flags and len(lanes) < size):
        raise Undefined
    width = op.results[0].type.width

    def cluster_of(lane):
        return lane // (count * stride), lane % stride

    def combined(a, b):
        return evaluate(REDUCTIONS[op.kind], (a, b), width, width)

    def reduced(lane):
        peers = [value[peer] for peer in lanes if cluster_of(peer) == cluster_of(lane)]
        return tuple(reduce(combined, column) for column in zip(*peers, strict=True))

    return [{lane: reduced(lane) for lane in lanes}]
