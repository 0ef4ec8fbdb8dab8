"""The `shape` ops, on extent tensors of a few small extents."""

import operator

from tests.oracles.ops.cases import ops, program, programs

EXTENTS = {"domains": dict.fromkeys(range(3), (0, 1, 1, 1, 2, 2, 3))}
TWO, THREE = "tensor<2xindex>", "tensor<3xindex>"
SHAPE, SIZE, WITNESS = "!shape.shape", "!shape.size", "!shape.witness"
SHAPES = f"%x = shape.from_extent_tensor %a0 : {THREE}; %y = shape.from_extent_tensor %a1 : {{}}; "
SIZES = "%x = shape.index_to_size %a0; %y = shape.index_to_size %a1; "
TO_INDEX = f"; %r0 = shape.size_to_index %s : {SIZE}"
IF_IT_PASSES = (
    "; %r0 = shape.assuming %w -> i1 { %t = arith.constant true; shape.assuming_yield %t : i1 }"
)


def on_shapes(names, other, result, body, reference=None):
    """The body reads the shapes %x and %y, and defines %r0 or the shape %s."""
    if result.startswith("tensor"):
        body += f"; %r0 = shape.to_extent_tensor %s : {SHAPE} -> {result}"
    signature, body = f"{THREE}, {other} -> {result}", SHAPES.format(other) + body
    return programs(names, signature, body, reference=reference, **EXTENTS)


def joined(name):
    return f"%s = shape.{name} %x, %y : {SHAPE}, {SHAPE} -> {SHAPE}"


SHAPE_OPS = [
    *on_shapes(
        "shape.broadcast shape.from_extent_tensor shape.to_extent_tensor",
        TWO,
        THREE,
        joined("broadcast"),
        lambda a, b: [a[0], *(y if x == 1 else x for x, y in zip(a[1:], b, strict=True))],
    ),
    *on_shapes("shape.concat", TWO, "tensor<5xindex>", joined("concat"), lambda a, b: a + b),
    *on_shapes("shape.max", THREE, THREE, joined("max"), lambda a, b: list(map(max, a, b))),
    *on_shapes("shape.min", THREE, THREE, joined("min"), lambda a, b: list(map(min, a, b))),
    *on_shapes("shape.meet", THREE, THREE, joined("meet").replace("%y", "%x"), lambda a, b: a),
    *ops("shape.broadcast", f"{THREE}, {TWO} -> {THREE}", **EXTENTS),
    *program(
        "shape.any",
        f"{TWO} -> {TWO}",
        f"%r0 = shape.any %a0, %a0 : {TWO}, {TWO} -> {TWO}",
        **EXTENTS,
    ),
    *ops(
        "shape.shape_eq", [f"{TWO}, {TWO} -> i1", f"{THREE}, {TWO} -> i1"], operator.eq, **EXTENTS
    ),
    *ops(
        "shape.is_broadcastable",
        f"{THREE}, {TWO} -> i1",
        lambda a, b: all(x == y or 1 in (x, y) for x, y in zip(a[1:], b, strict=True)),
        **EXTENTS,
    ),
    *(
        case
        for name in ("shape.cstr_broadcastable", "shape.cstr_eq")
        for case in programs(
            f"{name} shape.assuming shape.assuming_yield",
            f"{TWO}, {TWO} -> i1",
            f"%w = {name} %a0, %a1 : {TWO}, {TWO}{IF_IT_PASSES}",
            **EXTENTS,
        )
    ),
    *programs(
        "shape.cstr_require shape.assuming_all shape.const_witness",
        "i1, i1 -> i1",
        '%u = shape.cstr_require %a0, "a"; %v = shape.cstr_require %a1, "b"; '
        f"%c = shape.const_witness true; %w = shape.assuming_all %u, %v, %c{IF_IT_PASSES}",
    ),
    *ops("shape.rank shape.num_elements", f"{THREE} -> index", **EXTENTS),
    *on_shapes(
        "shape.reduce shape.yield",
        TWO,
        "index",
        f"%zero = arith.constant 0 : index; %r0 = shape.reduce(%a0, %zero) : {THREE} -> index {{ "
        "^step(%i: index, %e: index, %t: index):; %p = arith.muli %i, %e : index; "
        "%u = arith.addi %t, %p : index; shape.yield %u : index }",
        lambda a, b: a[1] + 2 * a[2],
    ),
    *(
        case
        for axis in (1, -2)
        for part, type in (("%s, %t", "tensor<1xindex>"), ("%h, %s", TWO))
        for case in on_shapes(
            "shape.split_at",
            TWO,
            type,
            f'%i = arith.constant {axis} : index; {part} = "shape.split_at"(%a0, %i) '
            f": ({THREE}, index) -> ({SHAPE}, {SHAPE})",
        )
    ),
    *ops("shape.get_extent", f"{THREE}, index -> index", **EXTENTS),
    *ops("shape.dim", "tensor<2x3xi1>, index -> index", domains={1: range(2)}),
    *program(
        "tensor.reshape",
        f"tensor<6xi1>, index -> {TWO}",
        f"%six = arith.constant 6 : index; %n = arith.divui %six, %a1 : index; "
        f"%e = tensor.from_elements %a1, %n : {TWO}; "
        f"%t = tensor.reshape %a0(%e) : (tensor<6xi1>, {TWO}) -> tensor<?x?xi1>; "
        f"%r0 = shape.shape_of %t : tensor<?x?xi1> -> {TWO}",
        domains={1: range(1, 7)},
    ),
    *ops("shape.shape_of", f"tensor<2x3xi1> -> {TWO}"),
    *ops("shape.const_shape", f"-> {TWO}", variants=[f"shape = dense<[4, 0]> : {TWO}"]),
    *program("shape.const_size", "-> index", f"%s = shape.const_size 7{TO_INDEX}"),
    *program(
        "shape.from_extents",
        f"index, index -> {TWO}",
        "%s = shape.from_extents %a0, %a1 : index, index; "
        f"%r0 = shape.to_extent_tensor %s : {SHAPE} -> {TWO}",
        **EXTENTS,
    ),
    *ops(
        "shape.add shape.mul shape.div",
        "index, index -> index",
        domains=dict.fromkeys((0, 1), range(-3, 8)),
    ),
    *(
        case
        for name in ("add", "mul", "div")
        for case in programs(
            f"shape.{name} shape.index_to_size shape.size_to_index",
            "index, index -> index",
            f"{SIZES}%s = shape.{name} %x, %y : {SIZE}, {SIZE} -> {SIZE}{TO_INDEX}",
            domains=dict.fromkeys((0, 1), range(9)),
        )
    ),
]
