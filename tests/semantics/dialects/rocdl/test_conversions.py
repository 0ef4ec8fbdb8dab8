"""Where AMD's packed conversions put each element."""

from tests.semantics.tables import POISON, SAME, results, table

BYTES = "vector<4xf8E4M3FNUZ>"
PACKED = f"%v = constant [1.0, 2.0, 3.0, 4.0] : {BYTES};"
FLOATS = "%x = constant 8.0 : f32; %y = constant 16.0 : f32; %bad = ub.poison : f32;"

test_two_halves_are_two_elements = table(
    "() -> vector<2xf16>",
    ("8.0", SAME, f"{FLOATS} rocdl.cvt.pkrtz %x, %x : vector<2xf16>"),
    ("8.0", "refuted", f"{FLOATS} rocdl.cvt.pkrtz %x, %y : vector<2xf16>"),
)
test_a_word_holds_two_bytes = results(
    "vector<2xf32>",
    (f"{PACKED} amdgpu.ext_packed_fp8 %v[0] : {BYTES} to vector<2xf32>", "[1.0, 2.0]"),
    (f"{PACKED} amdgpu.ext_packed_fp8 %v[1] : {BYTES} to vector<2xf32>", "[3.0, 4.0]"),
)
test_every_byte_of_a_splat_is_given = results(
    "f32", (f"%v = constant 2.0 : {BYTES}; amdgpu.ext_packed_fp8 %v[3] : {BYTES} to f32", 2.0)
)

INTO_WORD = f"amdgpu.packed_trunc_2xfp8 %x, %y into %v[word {{}}] : f32 to {BYTES} into {BYTES}"
test_the_other_word_is_kept = results(
    BYTES,
    (PACKED + FLOATS + INTO_WORD.format(0), "[8.0, 16.0, 3.0, 4.0]"),
    (PACKED + FLOATS + INTO_WORD.format(1), "[1.0, 2.0, 8.0, 16.0]"),
)

test_poison_in_any_part_spoils_a_register = results(
    "i32",
    (f"{FLOATS} rocdl.cvt.pk.fp8.f32 %bad, %y -> %c0_i32[false] : i32", POISON),
    (f"{FLOATS} rocdl.cvt.pk.fp8.f32 %x, %bad -> %c0_i32[false] : i32", POISON),
    (f"{FLOATS} %old = ub.poison; rocdl.cvt.pk.fp8.f32 %x, %y -> %old[false] : i32", POISON),
)
