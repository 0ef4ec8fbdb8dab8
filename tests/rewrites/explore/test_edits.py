"""Each kind of edit gives the variant that its words promise, as valid MLIR."""

import pytest

from rewrites.explore.draft import Draft
from rewrites.explore.edits import Vocabulary
from rewrites.explore.schedule import Schedule
from rewrites.mlir import bundled
from rewrites.text import Chunk
from semantics.execution.registry import builtin_registry

KEYWORDS = {"#vector.kind<{}>": ["add", "maxsi"], "#arith.fastmath<{}>": ["nnan"]}
VOCABULARY = Vocabulary(
    builtin_registry().ops, lambda template: KEYWORDS.get(template, []), lambda _: {"spirv.ISub"}
)

SUMS = """func.func @f(%x: i32, %y: i32) -> i1 {
  %c = arith.constant 12 : i32
  %top = arith.constant 2147483647 : i32
  %a = arith.addi %x, %c : i32
  %b = arith.addi %a, %top : i32
  %q = arith.divsi %b, %y : i32
  %r = arith.cmpi slt, %q, %c : i32
  return %r : i1
}"""
FLOATS = """func.func @f(%x: f32) -> f16 {
  %k = arith.constant 1.5 : f32
  %p = arith.mulf %x, %k : f32
  %r = arith.truncf %p : f32 to f16
  return %r : f16
}"""
LOOP = """func.func @f(%x: i32, %n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %step = arith.constant 4 : i32
  %twice = arith.muli %x, %x : i32
  %r = scf.for %i = %zero to %n step %step iter_args(%sum = %x) -> i32 : i32 {
    %next = arith.subi %sum, %twice : i32
    scf.yield %next : i32
  }
  return %r : i32
}"""
VECTORS = """func.func @f(%v: vector<2x3x4xi8>, %w: vector<8xi8>) -> (vector<3x2x4xi8>, i8) {
  %k = arith.constant dense<5> : vector<8xi8>
  %t = vector.transpose %v, [1, 0, 2] : vector<2x3x4xi8> to vector<3x2x4xi8>
  %m = arith.andi %w, %k : vector<8xi8>
  %s = vector.extract_strided_slice %m {offsets = [1], sizes = [6], strides = [1]}
    : vector<8xi8> to vector<6xi8>
  %r = vector.reduction <add>, %s : vector<6xi8> into i8
  return %t, %r : vector<3x2x4xi8>, i8
}"""
MEMORY = """func.func @f(%m: memref<4xf32>, %i: index, %x: f32) -> f32 {
  memref.store %x, %m[%i] : memref<4xf32>
  %r = memref.load %m[%i] : memref<4xf32>
  return %r : f32
}"""
LANES = """func.func @f(%x: i32) -> i32 {
  %r = gpu.subgroup_reduce add %x : (i32) -> i32
  return %r : i32
}"""
SPIRV = """spirv.func @f(%x: i32, %y: i32) -> i32 "None" {
  %r = spirv.IAdd %x, %y : i32
  spirv.ReturnValue %r : i32
}"""
LLVM = """llvm.func @f(%x: i32 {llvm.noundef}) -> i32 {
  %k = llvm.mlir.constant(3 : i32) : i32
  %r = llvm.shl %x, %k : i32
  llvm.return %r : i32
}"""


def schedule_for(text, seed="0"):
    return Schedule(Draft.of(bundled.read(Chunk(text, "f.mlir")).definitions[0]), VOCABULARY, seed)


@pytest.fixture(scope="module")
def singles():
    functions = (SUMS, FLOATS, LOOP, VECTORS, MEMORY, LANES, SPIRV, LLVM)
    return {text: {v.words[0]: v for v in schedule_for(text).take(10_000)} for text in functions}


EDITS = [
    (SUMS, "`nsw` on the second addi", "%c2147483647_i32 overflow<nsw>"),
    (SUMS, "`nuw` on every addi", "%c12_i32 overflow<nuw>"),
    (SUMS, "`exact` on the divsi", "exact"),
    (SUMS, "`ugt` on the cmpi", "cmpi ugt"),
    (SUMS, "i8 for i32", "constant 127 : i8"),
    (SUMS, "i1 for i32", "%arg0: i1"),
    (SUMS, "index for i32", "constant 12 : index"),
    (SUMS, "-2147483648 for 12 in %c", "constant -2147483648"),
    (SUMS, "31 for 12 in %c", "constant 31"),
    (SUMS, "2147483636 for 2147483647 in %top", "constant 2147483636"),
    (SUMS, "0 for operand 1 of the cmpi", "slt, %2, %c0_i32"),
    (SUMS, "an argument for the constant %c", "addi %arg0, %arg2"),
    (SUMS, "poison for the constant %c", "ub.poison : i32"),
    (SUMS, "the constant -1 for %y", "divsi %1, %c-1_i32"),
    (SUMS, "arith.remui for the divsi", "arith.remui"),
    (SUMS, "the operands of the divsi swapped", "divsi %arg1, %1"),
    (SUMS, "%b for operand 1 of the divsi", "divsi %1, %1"),
    (SUMS, "another use of %a", "return %3, %0 : i1, i32"),
    (SUMS, "%b in place of the divsi", "slt, %1,"),
    (SUMS, "the divsi done twice, through operand 0", "divsi %2, %arg1"),
    (SUMS, "a vector<2x...> for %x and the values tied to it", "-> vector<2xi1>"),
    (FLOATS, "f8E4M3FN for f16", "to f8E4M3FN"),
    (FLOATS, "f64 for f32", "1.500000e+00 : f64"),
    (FLOATS, "-0.0 for 1.5 in %k", "-0.000000e+00"),
    (FLOATS, "`nnan` on the mulf", "fastmath<nnan>"),
    (FLOATS, "the rounding mode RTZ on the truncf", "toward_zero"),
    (LOOP, "`unsigned_cmp` on the for", "scf.for unsigned"),
    (LOOP, "i3 for i32 in %zero and the values tied to it", "(%arg0: i32, %arg1: i3)"),
    (LOOP, "the muli moved into the for", "{ %1 = arith.muli"),
    (VECTORS, "2 for 1 in `offsets` of the extract_strided_slice", "[2]"),
    (VECTORS, "1 for every dimension of 6", "vector<1xi8> into i8"),
    (VECTORS, "1 for every dimension of 2", "vector<1x3x4xi8> to vector<3x1x4xi8>"),
    (VECTORS, "[2, 0, 1] as the permutation of the transpose", "to vector<4x2x3xi8>"),
    (VECTORS, "[2] for every dimension of 2", "vector<[2]x3x4xi8> to vector<3x[2]x4xi8>"),
    (VECTORS, "0 for element 7 of %k", "[5, 5, 5, 5, 5, 5, 5, 0]"),
    (VECTORS, "`maxsi` on the reduction", "<maxsi>"),
    (VECTORS, "one more i8 operand for the reduction", ", %arg2 : vector<6xi8> into i8"),
    (MEMORY, "f16 for f32", "memref<4xf16>"),
    (MEMORY, "? for every dimension of 4", "memref<?xf32>"),
    (MEMORY, "the store after the load", "memref<4xf32> memref.store"),
    (LANES, "the subgroup_reduce in odd lanes only", "scf.if"),
    (LANES, "the lane's number for operand 0 of the subgroup_reduce", "gpu.lane_id"),
    (LANES, "`uniform` on the subgroup_reduce", "uniform"),
    (LANES, "`cluster_size = 4` on the subgroup_reduce", "cluster(size = 4)"),
    (SPIRV, "`no_signed_wrap` on the IAdd", "{no_signed_wrap}"),
    (SPIRV, "the constant 0 for %y", "spirv.Constant 0 : i32"),
    (LLVM, "`nuw` on the shl", "overflow<nuw>"),
    (LLVM, "an argument for the constant %k", "(%arg0: i32 {llvm.noundef}, %arg1: i32)"),
]


@pytest.mark.parametrize(("text", "words", "expected"), EDITS, ids=[row[1] for row in EDITS])
def test_an_edit_does_what_it_says(singles, text, words, expected):
    printed = bundled.custom_form(singles[text][words].draft.text)
    assert expected in " ".join(printed.split())


def test_a_size_that_an_attribute_repeats_stays_a_number():
    text = """func.func @f(%t: tensor<8xi8>) -> (vector<4xi1>, tensor<4xi8>) {
      %m = vector.constant_mask [4] : vector<4xi1>
      %s = tensor.extract_slice %t[0] [4] [1] : tensor<8xi8> to tensor<4xi8>
      return %m, %s : vector<4xi1>, tensor<4xi8>
    }"""
    variants = {variant.words[0]: variant for variant in schedule_for(text).take(10_000)}
    printed = bundled.custom_form(variants["[4] for every dimension of 4"].draft.text)
    assert "vector.constant_mask [4] : vector<[4]xi1>" in printed
    assert "? for every dimension of 4" not in variants


def test_a_constant_that_loses_its_last_use_goes(singles):
    variant = singles[SUMS]["%a in place of the second addi"]
    assert "2147483647" not in variant.draft.text


def test_a_sibling_that_mlir_opt_does_not_know_is_left_out(singles):
    assert "spirv.IMul for the IAdd" in singles[SPIRV]
    assert "spirv.ISub for the IAdd" not in singles[SPIRV]


def walk(seed, rounds=3):
    schedule, taken = schedule_for(SPIRV, seed), []
    for _ in range(rounds):
        taken += (batch := schedule.take(100))
        for variant in batch:
            schedule.record(variant, len(variant.draft.ops))
    return taken


def test_all_single_edits_come_before_any_combination():
    counts = [len(variant.edits) for variant in walk("0")]
    first_combination = next(at for at, count in enumerate(counts) if count > 1)
    assert first_combination == len(schedule_for(SPIRV).take(10_000))
    assert min(counts[first_combination:]) == 2


def test_no_variant_comes_twice():
    texts = [variant.draft.text for variant in walk("0")]
    assert len(set(texts)) == len(texts)


def test_the_seed_decides_the_variants():
    same, again, other = ([variant.words for variant in walk(seed)] for seed in "001")
    assert same == again
    assert set(same) != set(other)


def test_an_edit_that_crashed_is_not_made_again():
    schedule = schedule_for(SPIRV)
    for variant in schedule.take(10_000):
        if variant.words == ("i8 for i32",):
            schedule.avoid(variant)
        else:
            schedule.record(variant, "an effect")
    assert all("i8 for i32" not in variant.words for variant in schedule.take(500))
