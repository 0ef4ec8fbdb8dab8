"""What vector ops refuse, and what they assume."""

import shutil

import pytest

from rewrites.mlir.tool import find_tool
from rewrites.text import Chunk
from semantics.execution.executor import execute
from tests.pairs import execution_settings
from tests.semantics.dialects.causes import readings, refusals
from tests.semantics.execution.running import assumed

V, W, BITS, B = "vector<2xi8>", "vector<2xf32>", "vector<2xi1>", "memref<4xi8>"
GRID, SCALES = "vector<2x2xi8>", "vector<2xf8E8M0FNU>"


def loading_a_grid(op):
    return (
        f"%g = constant 0 : {GRID}; %k = constant true : vector<2x2xi1>;"
        f"%x = vector.{op} %b[%c0], %k, %g : {B}, vector<2x2xi1>, {GRID} into {GRID}"
    )


def contraction(a, b, result, maps=("k", "k", ""), iterators="k"):
    listed = ", ".join(f"affine_map<({', '.join(iterators)}) -> ({axes})>" for axes in maps)
    kinds = ", ".join('"parallel"' if name in maps[2] else '"reduction"' for name in iterators)
    return (
        f"%x = ub.poison : {a}; %y = ub.poison : {b}; %z = ub.poison : {result};"
        f"%s = vector.contract {{indexing_maps = [{listed}], iterator_types = [{kinds}]}} "
        f"%x, %y, %z : {a}, {b} into {result}"
    )


def dot(factor, result):
    return contraction(f"vector<2x{factor}>", f"vector<2x{factor}>", result)


test_refusals = refusals(
    f"(%b: {B}, %v: {V}, %m: {BITS})",
    expanding_into_two_axes=(
        loading_a_grid("expandload"),
        f"{GRID} in vector.expandload",
    ),
    more_axes_than_the_memref=(
        loading_a_grid("maskedload"),
        "a vector with too many axes",
    ),
    reading_other_elements=(
        f"%x = vector.transfer_read %b[%c0], %c0_i8 : {B}, vector<2xi16>",
        "between i8 and vector<2xi16>",
    ),
    writing_other_elements=(
        f"%w = constant 0 : vector<2xi16>; vector.transfer_write %w, %b[%c0] : vector<2xi16>, {B}",
        "between i8 and vector<2xi16>",
    ),
    padded_rows=(
        "%a = memref.alloca() : memref<2x3xi8>;"
        "%x = vector.type_cast %a : memref<2x3xi8> to memref<2xvector<3xi8>>",
        "padded in memory",
    ),
    transposing_away_a_scalable_axis=(
        "%s = constant 0 : vector<[2]x3xi8>;"
        "%x = vector.transpose %s, [1, 0] : vector<[2]x3xi8> to vector<3x2xi8>",
        "vector.transpose whose types or positions do not fit together",
    ),
    a_sum_without_infinities=(dot("f8E4M3FN", "f8E4M3FN"), "f8E4M3FN in vector.contract"),
    a_sum_from_a_zero_that_is_not_there=(
        f"%s = ub.poison : {SCALES}; %x = vector.reduction <add>, %s : {SCALES} into f8E8M0FNU",
        "which has no zero",
    ),
    padding_with_such_a_zero=(
        f"%s = ub.poison : {SCALES}; %a = ub.poison : f8E8M0FNU; %x = vector.mask %m "
        f"{{ vector.reduction <add>, %s, %a : {SCALES} into f8E8M0FNU }} : {BITS} -> f8E8M0FNU",
        "which has no zero",
    ),
    wider_factors=(dot("i16", "i8"), "vector<2xi16> in vector.contract"),
    another_format_as_wide=(dot("f16", "bf16"), "vector<2xf16> in vector.contract"),
    wider_factors_at_the_limit_on_products=(
        contraction("vector<16384xi16>", "vector<16384xi16>", "i8"),
        "vector<16384xi16> in vector.contract",
    ),
    too_many_products=(
        contraction(
            "vector<5x113xi8>",
            "vector<113x29xi8>",
            "vector<5x29xi8>",
            ("i, k", "k, j", "i, j"),
            "ijk",
        ),
        "over 16384 products",
    ),
)


def reduced(kind, length):
    type = f"vector<{length}xf32>"
    return f"%w = constant 1.0 : {type}; %s = vector.reduction <{kind}>, %w, %f : {type} into f32"


def loaded(start):
    return f"%b = memref.alloca() : {B}; %x = vector.load %b[%c{start}] : {B}, {V}"


GATHER = f"vector.gather %t[%c0] [%v], %m, %v : tensor<4xi8>, {V}, {BITS}, {V} into {V}"
SCALED = f"vector.outerproduct %v, %c2_i8 : {V}, i8"


def masked(op):
    return f"%x = vector.mask %m {{ {op} }} : {BITS} -> {V}"


test_readings = readings(
    f"(%v: {V}, %m: {BITS}, %f: f32, %t: tensor<4xi8>)",
    a_load_past_the_end=(loaded(3), "vector-load", True),
    a_load_in_bounds=(loaded(2), "vector-load", False),
    a_gather=(f"%x = {GATHER}", "masked-access", True),
    a_plain_gather=(f"%x = {GATHER}", "masked-result", False),
    a_masked_product=(masked(SCALED), "masked-result", True),
    a_plain_product=(f"%x = {SCALED}", "masked-result", False),
    a_largest_product=(
        dot("i8", "i8").replace("]}", "], kind = #vector.kind<maxsi>}"),
        "contraction-kind",
        True,
    ),
    a_sum_of_products=(dot("i8", "i8"), "contraction-kind", False),
    a_transfer=(
        f"%x = vector.transfer_read %t[%c0], %c0_i8 : tensor<4xi8>, {V}",
        "transfer-bounds",
        True,
    ),
    a_contraction=(dot("f32", "f32"), "contraction-order", True),
    its_rounding=(dot("f32", "f32"), "rounding", True),
    a_sum_of_three=(reduced("add", 2), "element-order", True),
    a_sum_of_two=(reduced("add", 1), "element-order", False),
    a_maximum_of_three=(reduced("maximumf", 2), "element-order", False),
    a_minimum_of_two=(reduced("minnumf", 1), "reduction-signalling", False),
    a_minimum_of_three=(reduced("minnumf", 2), "reduction-signalling", True),
    a_scan=(
        f"%w = constant 1.0 : {W}; %i = constant 0.0 : vector<f32>;"
        '%all, %last = "vector.scan"(%w, %i) {kind = #vector.kind<add>, reduction_dim = 0, '
        f"inclusive = true}} : ({W}, vector<f32>) -> ({W}, vector<f32>)",
        "element-order",
        True,
    ),
    a_masked_reduction=(
        f"%x = vector.mask %m {{ vector.reduction <add>, %v : {V} into i8 }} : {BITS} -> i8",
        "masked-off",
        True,
    ),
    a_subvector_past_the_end=(
        f"%s = constant 0 : vector<[2]xi8>;"
        f"%x = vector.scalable.extract %s[2] : {V} from vector<[2]xi8>",
        "subvector",
        True,
    ),
)


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="the bundled MLIR masks no gather")
def test_a_masked_gather_rests_on_a_reading():
    arguments = f"%v: {V}, %t: tensor<4xi8>, %c0: index"
    mask = f"%m = vector.constant_mask [1] : {BITS}"
    text = f"func.func @f({arguments}) {{ {mask}\n {masked(GATHER)}\n return }}"
    (module,) = find_tool("mlir-opt-22", 60).read([Chunk(text, "test.mlir")])
    program = module.definitions[0].program
    execution = execute(program, program, execution_settings(summarises=False), None)
    assert "masked-result" in assumed(execution)
