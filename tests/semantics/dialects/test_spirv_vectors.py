"""SPIR-V's ops on vector arguments, whose elements must be told apart."""

from tests.semantics.tables import DIFFERS, SAME, table

V2, V3 = "vector<2xf32>", "vector<3xf32>"
ARGUMENTS = f"(%v: {V2}, %w: {V2}, %x: f32)"
PARTS = f"%v0, %v1 = vector.to_elements %v : {V2}; %w0, %w1 = vector.to_elements %w : {V2};"
MADE = f"spirv.CompositeConstruct {{}}, {{}} : (f32, f32) -> {V2}"
SPLAT = f"vector.broadcast %x : f32 to {V2}"

test_extracting = table(
    f"{ARGUMENTS} -> f32",
    *(
        (f"spirv.CompositeExtract %v[{n} : i32] : {V2}", relation, PARTS + "return %v1")
        for n, relation in enumerate((DIFFERS, SAME))
    ),
    (
        f"spirv.CompositeExtract %v[1 : i32] : {V2}",
        DIFFERS,
        f"spirv.CompositeExtract %v[0 : i32] : {V2}",
    ),
)

test_building = table(
    f"{ARGUMENTS} -> {V2}",
    (MADE.format("%x", "%x"), SAME, SPLAT),
    (f"%y = negf %x : f32; {MADE.format('%x', '%y')}", DIFFERS, SPLAT),
    (f"%s = {SPLAT}; spirv.CompositeInsert %x, %s[1 : i32] : f32 into {V2}", SAME, SPLAT),
    (f"spirv.CompositeInsert %x, %v[0 : i32] : f32 into {V2}", DIFFERS, SPLAT),
)

FUSED_DOT = PARTS + "%m = mulf %v0, %w0 : f32; %d = math.fma %v1, %w1, %m : f32;"

test_a_dot_product_may_be_fused = table(
    f"{ARGUMENTS} -> f32", (f"spirv.Dot %v, %w : {V2} -> f32", "proved", FUSED_DOT + "return %d")
)

test_a_reflection_may_be_fused = table(
    f"{ARGUMENTS} -> f32",
    (
        f"%a = spirv.GL.Reflect %w, %v : {V2}; vector.extract %a[0] : f32 from {V2}",
        "proved",
        FUSED_DOT + "%t = mulf 2.0, %d : f32; %n = negf %t : f32; math.fma %n, %v0, %w0 : f32",
    ),
)

test_a_cross_product_may_be_fused = table(
    f"(%v: {V3}, %w: {V3}) -> f32",
    (
        f"%a = spirv.GL.Cross %v, %w : {V3}; vector.extract %a[2] : f32 from {V3}",
        "proved",
        f"%v0, %v1, %v2 = vector.to_elements %v : {V3};"
        f"%w0, %w1, %w2 = vector.to_elements %w : {V3};"
        "%m = mulf %w0, %v1 : f32; %n = negf %m : f32; math.fma %v0, %w1, %n : f32",
    ),
)


test_packing_is_signed = table(
    "(%x: f32) -> i32",
    (
        "%low = minimumf %x, -1.0; %v = vector.broadcast %low : f32 to vector<4xf32>;"
        "spirv.GL.PackSnorm4x8 %v : vector<4xf32> -> i32",
        "proved",
        "constant 0x81818181 : i32",
    ),
)
