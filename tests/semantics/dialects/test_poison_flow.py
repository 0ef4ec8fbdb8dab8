"""Where poison and undef go in the ops that pass them on themselves."""

import pytest

from tests.semantics.examples import NAN, UB, check_example, f32, i1, i8, i16, i32, i64
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, table

SHAPE, SIZE, WITNESS = "!shape.shape", "!shape.size", "!shape.witness"
EXTENTS = "tensor<?xindex>"
GIVEN = (
    f"%ps = ub.poison : {SHAPE}; %pz = ub.poison : {SIZE}; %pi = ub.poison : index;"
    f"%pe = ub.poison : {EXTENTS}; %pt = ub.poison : tensor<?xf32>; %z = shape.const_size 1;"
    f"%s = shape.const_shape [2, 3] : {SHAPE}; %t = shape.const_shape [4] : {SHAPE};"
    f"%bad = shape.broadcast %s, %t : {SHAPE}, {SHAPE} -> {SHAPE};"
    f"%badz = shape.rank %bad : {SHAPE} -> {SIZE};"
)
TYPES = {
    **dict.fromkeys(("%ps", "%s", "%t", "%bad"), SHAPE),
    **dict.fromkeys(("%pz", "%z", "%badz"), SIZE),
    **{"%pi": "index", "%c0": "index", "%pe": EXTENTS, "%pt": "tensor<?xf32>"},
}


def gives_poison(type, *lines):
    """A test that each line, such as `rank %ps`, gives poison and has no UB."""

    def spelled(line):
        op, *operands = line.split()
        types = ", ".join(map(TYPES.get, operands))
        name = op if "." in op else f"shape.{op}"
        return f'{GIVEN} %r = "{name}"({", ".join(operands)}) : ({types}) -> {type};'

    return table(f"() -> {type}", *((spelled(line), SAME, POISON) for line in lines))


BOTH_WAYS = ("broadcast", "concat", "any", "meet", "max", "min")

test_poison_shapes = gives_poison(
    SHAPE,
    *(f"{op} {operands}" for op in BOTH_WAYS for operands in ("%ps %s", "%bad %ps")),
    *("any %s %t", "from_extents %z %pz", "from_extent_tensor %pe", "shape_of %pt"),
)
test_poison_sizes = gives_poison(
    SIZE,
    *(f"{op} {pair}" for op in ("add", "mul", "max", "meet") for pair in ("%pz %z", "%badz %pz")),
    *("rank %ps", "num_elements %ps", "index_to_size %pi", "div %pz %z"),
    *("get_extent %ps %z", "get_extent %s %pz", "get_extent %bad %pz"),
)
test_poison_indices = gives_poison(
    "index",
    *("size_to_index %pz", "rank %pe", "get_extent %pe %c0", "dim %pt %c0"),
    *("tensor.dim %pt %c0", "tensor.dim %pe %c0", "tensor.dim %pt %pi", "tensor.extract %pe %c0"),
)
test_poison_extent_tensors = gives_poison(EXTENTS, "to_extent_tensor %ps", "shape_of %pe")
test_poison_static_extents = gives_poison("tensor<3xindex>", "to_extent_tensor %ps")
test_poison_predicates = gives_poison("i1", "shape_eq %s %ps", "is_broadcastable %ps %s")
test_a_constraint_on_poison_is_ub = table(
    f"() -> {WITNESS}",
    *(
        (
            f'{GIVEN} %r = "shape.{op}"(%s, %ps) : ({SHAPE}, {SHAPE}) -> {WITNESS};',
            "vacuous",
            POISON,
        )
        for op in ("cstr_eq", "cstr_broadcastable")
    ),
)


def selection(type):
    flipped = "%n = xori %c, %true : i1; select %n, %b, %a"
    return table(
        f"(%a: {type}, %b: {type}, %c: i1) -> {type}",
        ("select %c, %a, %b", SAME, flipped),
        ("select %c, %a, %b", DIFFERS, "select %c, %b, %a"),
        ("select %c, %a, %a", NARROWS_TO, "return %a"),
    )


test_selecting_shapes = selection(SHAPE)
test_selecting_sizes = selection(SIZE)
test_selecting_witnesses = selection(WITNESS)

RESHAPE = (
    "%u = tensor.reshape {}({}) : (tensor<?xf32>, tensor<2xindex>) -> tensor<{}x?xf32>;"
    "shape.dim %u, %c1 : tensor<{}x?xf32>, index -> index"
)
SIX = (
    "%k = constant 0.0 : tensor<6xf32>; %six = tensor.cast %k : tensor<6xf32> to tensor<?xf32>;"
    "%by = shape.const_shape [2, 3] : tensor<2xindex>; %pby = ub.poison : tensor<2xindex>;"
)

test_reshaping = table(
    "() -> index",
    (GIVEN + SIX + RESHAPE.format("%six", "%by", 2, 2), SAME, "3"),
    (GIVEN + SIX + RESHAPE.format("%six", "%by", 3, 3), "vacuous", "3"),
    (GIVEN + SIX + RESHAPE.format("%pt", "%by", 2, 2), SAME, POISON),
    (GIVEN + SIX + RESHAPE.format("%six", "%pby", 2, 2), SAME, POISON),
)

PAIR = "vector<2xi8>"
UNDEF = f"%u = llvm.mlir.undef : {PAIR};"
INSERTED = UNDEF + f"llvm.insertelement %x, %u[%c0_i32 : i32] : {PAIR}"
SHUFFLED = UNDEF + f"llvm.shufflevector %v, %u [0, 2] : {PAIR}"
AS_INDEX = f"%i = llvm.mlir.undef : i1; llvm.insertelement %x, %v[%i : i1] : {PAIR}"

test_an_undef_that_is_only_moved_refines_another = table(
    f"(%v: {PAIR}, %x: i8) -> {PAIR}",
    (INSERTED, SAME, INSERTED),
    (SHUFFLED, SAME, SHUFFLED),
    ("return %v", "refuted", SHUFFLED),
    (AS_INDEX, "unknown", AS_INDEX),
)

BOUNDED = (
    '%x = "test.with_bounds"() {umin = 0 : ui8, umax = 9 : ui8, smin = 0 : si8, smax = 9 : si8}'
)
BOUNDED += " : () -> i8;"

test_a_bounded_input_differs_per_lane = table(
    "() -> i8",
    (BOUNDED + "gpu.subgroup_broadcast %x, first_active_lane : i8", DIFFERS, BOUNDED + "return %x"),
    subgroup_sizes=(2,),
)

P = "poison"


@pytest.mark.parametrize(
    ("op", "operands", "expected"),
    [
        ("spirv.SDot", [i8(1, P), i8(1, 1)], i32(P)),
        ("spirv.SDot", [i8(1, 1), i8(P, 1)], i32(P)),
        ("spirv.SDotAccSat", [i8(1, P), i8(1, 1), i32(1)], i32(P)),
        ("spirv.SDotAccSat", [i8(1, 1), i8(1, P), i32(1)], i32(P)),
        ("spirv.SDotAccSat", [i8(1, 1), i8(1, 1), i32(P)], i32(P)),
        ("spirv.UDotAccSat", [i8(255, 255, 0), i8(255, 255, 0), i32(-1)], i32(-1)),
        ("spirv.Dot", [f32(1, 1), f32(1, P)], f32(P)),
        ("spirv.GL.Normalize", [f32(0, -0.0)], f32(P, P)),
        ("spirv.GL.SmoothStep", [f32(1), f32(1), f32(0)], f32(P)),
        ("spirv.GL.PackHalf2x16", [f32(1, P)], i32(P)),
        ("spirv.GL.PackSnorm4x8", [f32(1, 1, 1, NAN)], i32(P)),
        ("spirv.GL.UnpackHalf2x16", [i32(P)], f32(P, P)),
        ("spirv.GL.UnpackSnorm4x8", [i32(P)], f32(P, P, P, P)),
        ("spirv.BitFieldUExtract", [i8(1), i32(512), i8(1)], i8(P)),
        ("spirv.BitFieldUExtract", [i8(1), i8(1), i64(2**40)], i8(P)),
        ("spirv.ShiftLeftLogical no_unsigned_wrap", [i8(128), i8(1)], i8(UB)),
        ("spirv.ShiftLeftLogical", [i8(255, 64), i8(1, 1)], i8(254, 128)),
        ("spirv.ConvertFToS", [f32(P)], i8(P)),
        ("spirv.IAdd no_signed_wrap", [i8(127, P), i8(0, 127)], i8(127, P)),
        ("llvm.intr.get.active.lane.mask", [i32(P), i32(1)], i1(P, P)),
        ("llvm.intr.get.active.lane.mask", [i32(0), i32(P)], i1(P, P)),
        ("llvm.insertelement", [i8(1, 2), i8(3), i32(P)], i8(P, P)),
        ("llvm.insertelement", [i8(1, 2), i8(3), i32(2)], i8(P, P)),
        ("llvm.insertelement", [i8(1, 2), i8(3), i1(1)], i8(1, 3)),
        ("llvm.intr.vector.reduce.add", [i8(P, 1, 1)], i8(P)),
        ("llvm.intr.vector.reduce.add", [i8(1, 1, P)], i8(P)),
        ("llvm.intr.vp.reduce.add", [i8(1), i8(2, P), i1(1, 0), i32(2)], i8(3)),
        ("llvm.intr.vp.reduce.add", [i8(1), i8(2, P), i1(1, 1), i32(1)], i8(3)),
        ("llvm.intr.vp.reduce.add", [i8(1), i8(2, 3), i1(1, P), i32(2)], i8(P)),
        ("llvm.intr.vp.reduce.add", [i8(1), i8(2, 3), i1(1, 1), i32(3)], i8(UB)),
        ("llvm.intr.vp.reduce.add", [i8(1), i8(2, 3), i1(1, 1), i32(P)], i8(UB)),
        ("llvm.intr.ldexp", [f32(4), i8(-1)], f32(2)),
        ("llvm.intr.sshl.sat", [i8(0, 0), i8(7, 8)], i8(0, P)),
        ("llvm.bitcast", [i8(1, P, 1, 0)], i16(P, 1)),
    ],
)
def test_poison_and_ub_of_ops_on_whole_vectors(op, operands, expected):
    check_example(op, operands, expected)


COUNT = f"shape.num_elements %s : {EXTENTS} -> index"

test_a_count_of_elements_is_bounded_by_the_rank = table(
    f"(%s: {EXTENTS} {{llvm.noundef}}) -> index", (COUNT, "bounded", COUNT)
)
