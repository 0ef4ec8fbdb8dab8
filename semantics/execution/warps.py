"""A source that starts with `gpu.warp_execute_on_lane_0` has UB unless all lanes are active, each
with its own id. No other input can be a counterexample, and constants make a far smaller query."""

from semantics.ir import Function, Op, Variable, walk
from semantics.values import Int, Lanes

_ALWAYS_GO_ON = ("arith.", "affine.apply", "gpu.lane_id")


def _leading_op(function: Function) -> Op | None:
    """The op that every call reaches before it does anything that can be observed."""
    others = (op for op in function.body[0].ops if not op.name.startswith(_ALWAYS_GO_ON))
    return next(others, None)


def leading_warp_op(function: Function) -> Op | None:
    first = _leading_op(function)
    return first if first and first.name == "gpu.warp_execute_on_lane_0" else None


def needs_every_lane(function: Function) -> bool:
    """A uniform reduction is UB with inactive lanes too."""
    first = _leading_op(function)
    reduces = first and first.name == "gpu.subgroup_reduce" and first.attributes.get("uniform")
    return bool(reduces or leading_warp_op(function))


def captured_first(function: Function) -> set[Variable]:
    """What the region of the leading warp op uses, apart from the lane's id."""
    if not (warp := leading_warp_op(function)):
        return set()
    return {value for op in walk(warp.regions[0]) for value in op.operands} - {warp.operands[0]}


def with_lane_ids(function: Function, arguments: list[Lanes]) -> list[Lanes]:
    """The arguments, with each lane's id for the one that the leading warp op takes as such."""
    warp = leading_warp_op(function)

    def ids(values: Lanes) -> Lanes:
        first = values[0]
        if not isinstance(first, Int) or first is values[-1]:  # a uniform argument stays so
            return values
        return tuple(Int.of(lane, first.width) for lane in range(len(values)))

    pairs = zip(function.body[0].arguments, arguments, strict=False)  # attributions follow
    return [ids(values) if warp and name == warp.operands[0] else values for name, values in pairs]
