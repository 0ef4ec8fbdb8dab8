"""A verdict names the readings that it rests on, and no others."""

import pytest

from tests.pairs import decision
from tests.semantics.tables import text_of

SIGNATURE = "(%a: i32, %f: f32, %c: i1, %d: i1 {llvm.noundef}, %v: vector<3xf32>) -> i32"
FLOAT = "rounding any-nan"
CONTRACT = "fastmath<contract>"
LOOP = "branch-on-poison loop-counter"
SHUFFLE = "%x, %valid = gpu.shuffle xor %a, {}, %c2_i32 : i32"


@pytest.mark.parametrize(
    ("ops", "names"),
    [
        ("%x = addi %a, %a", ""),
        ("%x = divui %a, %a", "integer-division"),
        ("%x = math.ipowi %a, %a", "zero-power"),
        ("%x = math.ipowi %a, 2", ""),
        ("%x = fptosi %f : f32 to i32", "float-to-integer"),
        ("%x = negf %f : f32", ""),
        ("%x = addf 1.0, 2.0 : f32", "rounding"),
        ("%x = addf %f, %f : f32", FLOAT),
        ("%x = minnumf %f, %f : f32", "minnum any-nan"),
        ("%x = math.sin %f : f32", "transcendentals any-nan"),
        ("%x = negf %f fastmath<nsz> : f32", "nsz"),
        ("%x = addf %f, %f fastmath<reassoc> : f32", f"{FLOAT} relaxed-flags"),
        ("%x = truncf %f : f32 to f8E4M3FNUZ", "rounding narrow-overflow"),
        (f"%m = mulf %f, %f {CONTRACT} : f32; %x = addf %m, %f : f32", FLOAT),
        (
            f"%m = mulf %f, %f {CONTRACT} : f32; %x = addf %m, %f {CONTRACT} : f32",
            f"{FLOAT} contraction",
        ),
        (
            f"%t = truncf %f {CONTRACT} : f32 to f16; %x = extf %t {CONTRACT} : f16 to f32",
            f"{FLOAT} contraction",
        ),
        ("scf.if %c {}", "branch-on-poison"),
        ("scf.if %d {}", ""),
        ("%x = index_cast %a : i32 to index; scf.for %i = %c0 to %c9 step %x {}", LOOP),
        ('"test.use"() : () -> ()', "unknown-ops"),
        ("%x = gpu.lane_id", "lanes"),
        ("%x = gpu.lane_id; scf.if %d {}", "lanes reconvergence"),
        ("%x = gpu.lane_id; scf.if %true {}", "lanes"),
        ("%x = gpu.lane_id; cf.cond_br %d, ^a, ^b; ^a: cf.br ^b; ^b:", "lanes reconvergence"),
        (
            "%x = gpu.lane_id; scf.for %i = %c0 to %x step %c1 {}",
            "lanes reconvergence",
        ),
        (
            "%x = gpu.lane_id; scf.while : () -> () { scf.condition(%d) } do { scf.yield }",
            "lanes reconvergence",
        ),
        ("%x = gpu.ballot %c : i32", "lanes ballot"),
        ("%x = gpu.subgroup_broadcast %a, specific_lane %a : i32", "lanes broadcast-index"),
        (SHUFFLE.format("%c1_i32"), "lanes subgroup-rules"),
        (SHUFFLE.format("%c2_i32"), "lanes subgroup-rules shuffle-range"),
        ("%x = gpu.subgroup_reduce add %a : (i32) -> i32", "lanes"),
        ("%x = gpu.subgroup_reduce add %f : (f32) -> f32", "lanes reduction-order any-nan"),
        (
            "%x = gpu.subgroup_reduce minnumf %f : (f32) -> f32",
            "lanes minnum any-nan reduction-signalling",
        ),
        ('cf.assert %d, "holds"', "assertions"),
    ],
)
def test_the_readings_of_an_op(ops, names):
    found = decision(text_of(SIGNATURE, f"{ops}; return %a", "return %a"), subgroup_sizes=(2,))
    assert {assumption.name for assumption in found.assumptions} == set(names.split())


@pytest.mark.parametrize(
    ("switch", "matters", "does_not"),
    [
        ("poison-division", "%x = divui %a, %a", "%x = divui 4, 2"),
        ("nsz-result", "%x = negf %f fastmath<nsz> : f32", "%x = negf %f fastmath<nnan> : f32"),
        ("index-32", "%x = index.sizeof", "%x = addi %a, %a"),
        ("all-lanes-active", "%x = gpu.lane_id", "%x = addi %a, %a"),
        ("nans-equal", '"test.use"(%f) : (f32) -> ()', '"test.use"(%a) : (i32) -> ()'),
    ],
)
def test_a_switch_is_named_if_it_is_set_and_consulted(switch, matters, does_not):
    def is_named(ops, *switches):
        text = text_of(SIGNATURE, *[f"{ops}; return %a"] * 2)
        found = decision(text, switches=switches, subgroup_sizes=(2,))
        return switch in {assumption.name for assumption in found.assumptions}

    assert is_named(matters, switch)
    assert not is_named(matters)
    assert not is_named(does_not, switch)


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("divf %f, 3.0 fastmath<afn>", "mulf %f, 0.333333343", "afn"),
        ("llvm.mlir.undef : f32", "llvm.mlir.poison : f32", "undef"),
        ("math.powf %f, 2.0", "mulf %f, %f", "pow"),
        ("%x = truncf 0x7FC00000 : f32 to f4E2M1FN; extf %x : f4E2M1FN to f32", "0.0", "no NaN"),
    ],
)
def test_an_approximation_is_given_as_the_reason(source, target, reason):
    found = decision(text_of("(%f: f32) -> f32", source, target))
    assert (found.verdict, found.cause) == ("unknown", "approximation")
    assert reason in found.reason


CONVERT = '"gcn.v_cvt_pk_bf16_f32"(%f, %f) {{{}}} : (f32, f32) -> vector<2xbf16>'
V2, V3 = "vector<2xf32>", "vector<3xf32>"
PAIR = f"%w = vector.broadcast %f : f32 to {V2};"
BOUNDS = "{umin = 0 : ui8, umax = 9 : ui8, smin = 0 : si8, smax = 9 : si8}"
EXTENTS = "%s = shape.const_shape [2] : tensor<1xindex>; %e = tensor.cast %s : tensor<1xindex> to "
EXTENTS += "tensor<?xindex>;"


@pytest.mark.parametrize(
    ("name", "rests_on_it", "does_not"),
    [
        ("spirv-precision", "spirv.FAdd %f, %f : f32", "spirv.FNegate %f : f32"),
        ("spirv-precision", "spirv.GL.Fract %f : f32", "spirv.GL.Floor %f : f32"),
        ("spirv-remainder", "spirv.FRem %f, %f : f32", "spirv.CL.fmod %f, %f : f32"),
        ("spirv-ub", "spirv.IAdd %a, %a {no_signed_wrap} : i32", "spirv.IAdd %a, %a : i32"),
        ("spirv-undefined", "spirv.GL.Sqrt %f : f32", "spirv.CL.sqrt %f : f32"),
        (
            "spirv-undefined",
            f"spirv.VectorShuffle [0 : i32, -1 : i32] %v, %v : {V3}, {V3} -> vector<2xf32>",
            f"spirv.VectorShuffle [0 : i32, 1 : i32] %v, %v : {V3}, {V3} -> vector<2xf32>",
        ),
        ("spirv-formula", f"spirv.Dot %v, %v : {V3} -> f32", "spirv.FMul %f, %f : f32"),
        ("cl-mix", "spirv.CL.mix %f, %f, %f : f32", "spirv.CL.fma %f, %f, %f : f32"),
        ("gl-fma", "spirv.GL.Fma %f, %f, %f : f32", "spirv.CL.fma %f, %f, %f : f32"),
        ("gl-fmin", "spirv.GL.FMin %f, %f : f32", "spirv.GL.NMin %f, %f : f32"),
        ("cvt-any-rounding", CONVERT.format(""), "addi %a, %a"),
        ("cvt-omod-low", CONVERT.format('omod = "mul:2"'), CONVERT.format("")),
        ("nsz", CONVERT.format("fastmath = #arith.fastmath<nsz, nnan, ninf>"), CONVERT.format("")),
        ("gcn-defaults", CONVERT.format(""), "addi %a, %a"),
        (
            "mixlo-keeps-high",
            '%p = constant 0.0 : vector<2xbf16>;"gcn.v_fma_mixlo_bf16"(%f, %f, %f, %p)'
            " : (f32, f32, f32, vector<2xbf16>) -> vector<2xbf16>",
            '"gcn.v_fma_mixlo_bf16"(%f, %f, %f) : (f32, f32, f32) -> bf16',
        ),
        ("undef", "llvm.mlir.undef : i32", "llvm.mlir.poison : i32"),
        (
            "little-endian",
            f"vector.bitcast %v : {V3} to vector<6xi16>",
            f"vector.bitcast %v : {V3} to vector<3xi32>",
        ),
        (
            "element-order",
            f"vector.reduction <add>, %v, %f : {V3} into f32",
            f"%i = fptosi %v : {V3} to vector<3xi8>;"
            "vector.reduction <add>, %i : vector<3xi8> into i8",
        ),
        (
            "element-order",
            f"vector.reduction <mul>, %v : {V3} into f32",
            f"vector.reduction <minimumf>, %v : {V3} into f32",
        ),
        (
            "element-order",
            "%w = vector.broadcast %f : f32 to vector<1xf32>;"
            "vector.reduction <add>, %w : vector<1xf32> into f32",
            f"{PAIR} vector.reduction <mul>, %w : {V2} into f32",
        ),
        (
            "reduction-signalling",
            f"vector.reduction <minnumf>, %v : {V3} into f32",
            f"{PAIR} vector.reduction <minnumf>, %w : {V2} into f32",
        ),
        (
            "out-of-bounds",
            f"vector.extract %v[%c3] : f32 from {V3}",
            f"vector.extract %v[%c2] : f32 from {V3}",
        ),
        (
            "out-of-bounds",
            f"{EXTENTS} tensor.extract %e[%c1] : tensor<?xindex>",
            f"{EXTENTS} tensor.extract %e[%c0] : tensor<?xindex>",
        ),
        (
            "masked-off",
            "%m = vector.constant_mask [2] : vector<3xi1>; vector.mask %m "
            f"{{ vector.reduction <mul>, %v : {V3} into f32 }} : vector<3xi1> -> f32",
            f"vector.reduction <mul>, %v : {V3} into f32",
        ),
        (
            "witnesses",
            '%w = "test.get"() : () -> !shape.witness;'
            "shape.assuming %w -> i32 { shape.assuming_yield %a : i32 }",
            '"test.get"() : () -> !shape.witness',
        ),
        ("witnesses", "shape.const_witness true", "shape.const_size 1"),
        ("shapes", '"test.get"() : () -> !shape.size', '"test.get"() : () -> !shape.witness'),
        (
            "shape-errors",
            f"{EXTENTS} shape.get_extent %e, %c1 : tensor<?xindex>, index -> index",
            f"{EXTENTS} shape.get_extent %e, %c0 : tensor<?xindex>, index -> index",
        ),
        ("test-bounds", f'"test.with_bounds"() {BOUNDS} : () -> i8', "addi %a, %a"),
        ("test-bounds", '"test.reflect_bounds"(%a) : (i32) -> i32', "addi %a, %a"),
    ],
)
def test_a_reading_of_another_dialect(name, rests_on_it, does_not):
    def is_named(ops):
        *first, last = ops.split(";")
        found = decision(text_of(SIGNATURE, ";".join([*first, f"%x = {last.strip()}; 0"]), "0"))
        return name in {assumption.name for assumption in found.assumptions}

    assert is_named(rests_on_it)
    assert not is_named(does_not)


@pytest.mark.parametrize(
    ("op", "name"),
    [
        ('"test.use"() : () -> ()', "unknown-ops"),
        ('cf.assert %d, "holds"', "assertions"),
        ("%x = gpu.ballot %d : i32", "ballot"),
        ("%x = gpu.subgroup_reduce add %f : (f32) -> f32", "reduction-order"),
    ],
)
def test_a_reading_is_named_though_the_first_lane_is_inactive(op, name):
    ops = f"%id = gpu.lane_id; %p = cmpi ne, %id, 0 : index; scf.if %p {{; {op}; }}; 0"
    found = decision(
        text_of(SIGNATURE, ops, ops), subgroup_sizes=(2,), switches=["all-lanes-active"]
    )
    assert name in {assumption.name for assumption in found.assumptions}
