import pytest

from tests.pairs import decision, pair, verdict
from tests.semantics.constants import dense, scalar

ROW, GRID = "vector<4xi8>", "vector<2x3xi8>"
CONSTANTS = (
    dense([1, 2, 3, 4], ROW, "row")
    + dense([5, 6, 7, 8], ROW, "other")
    + dense([[1, 2, 3], [4, 5, 6]], GRID, "grid")
    + dense([[7], [8]], "vector<2x1xi8>", "column")
    + dense([7, 8], "vector<2xi8>", "two")
    + dense([[[1, 2], [3, 4], [5, 6]]], "vector<1x3x2xi8>", "cube")
    + dense(9, "vector<i8>", "point")
    + dense([1, 1, 0, 0, 0, 0, 0, 1], "vector<8xi1>", "bits")
    + scalar(9, "i8", "nine")
    + "".join(scalar(n, "index", f"c{n}") for n in (-1, 1, 2, 3, 4))
)

# An op on the constants above, its result type, and the elements that it gives.
EXAMPLES = [
    ("broadcast %nine : i8 to {}", "vector<2xi8>", [9, 9]),
    ("broadcast %point : vector<i8> to {}", "vector<2xi8>", [9, 9]),
    ("broadcast %two : vector<2xi8> to {}", "vector<2x2xi8>", [[7, 8], [7, 8]]),
    ("broadcast %column : vector<2x1xi8> to {}", "vector<2x2xi8>", [[7, 7], [8, 8]]),
    ("from_elements %nine, %nine : {}", "vector<2xi8>", [9, 9]),
    ("step : {}", "vector<3xindex>", [0, 1, 2]),
    ("constant_mask [1, 2] : {}", "vector<2x3xi1>", [[1, 1, 0], [0, 0, 0]]),
    ("constant_mask [4] : {}", "vector<[4]xi1>", "true"),
    ("constant_mask [0] : {}", "vector<[4]xi1>", "false"),
    ("constant_mask [1] : {}", "vector<i1>", "true"),
    ("create_mask %c4, %c1 : {}", "vector<2x2xi1>", [[1, 0], [1, 0]]),
    ("create_mask %c-1 : {}", "vector<2xi1>", [0, 0]),
    (f"shuffle %row, %two [5, 0, 3] : {ROW}, vector<2xi8>", "vector<3xi8>", [8, 1, 4]),
    (f"shuffle %grid, %grid [3] : {GRID}, {GRID}", "vector<1x3xi8>", [[4, 5, 6]]),
    ("shuffle %point, %point [1, 0] : vector<i8>, vector<i8>", "vector<2xi8>", [9, 9]),
    (f"shape_cast %grid : {GRID} to {{}}", "vector<3x2xi8>", [[1, 2], [3, 4], [5, 6]]),
    (
        "transpose %cube, [2, 0, 1] : vector<1x3x2xi8> to {}",
        "vector<2x1x3xi8>",
        [[[1, 3, 5]], [[2, 4, 6]]],
    ),
    (f"interleave %row, %other : {ROW} -> {{}}", "vector<8xi8>", [1, 5, 2, 6, 3, 7, 4, 8]),
    (f"bitcast %row : {ROW} to {{}}", "vector<2xi16>", [0x0201, 0x0403]),
    ("bitcast %two : vector<2xi8> to {}", "vector<4xi4>", [7, 0, -8, 0]),
    (f"bitcast %grid : {GRID} to {{}}", "vector<2x2xi12>", [[0x201, 0x030], [0x504, 0x060]]),
    ("bitcast %bits : vector<8xi1> to {}", "vector<1xi8>", [0x83]),
    (f"extract %grid[1] : {{}} from {GRID}", "vector<3xi8>", [4, 5, 6]),
    (f"extract %grid[%c1] : {{}} from {GRID}", "vector<3xi8>", [4, 5, 6]),
    (f"insert %nine, %grid[1, %c2] : i8 into {GRID}", GRID, [[1, 2, 3], [4, 5, 9]]),
    (
        "insert %two, %cube[0, 1] : vector<2xi8> into {}",
        "vector<1x3x2xi8>",
        [[[1, 2], [7, 8], [5, 6]]],
    ),
    (
        "extract_strided_slice %grid offsets = [0, 1], sizes = [2, 2], strides = [1, 1]"
        f" : {GRID} to {{}}",
        "vector<2x2xi8>",
        [[2, 3], [5, 6]],
    ),
    (
        "insert_strided_slice %two, %grid offsets = [1, 1], strides = [1] : vector<2xi8> into {}",
        GRID,
        [[1, 2, 3], [4, 7, 8]],
    ),
    (f"multi_reduction <add>, %grid, %two [1] : {GRID} to {{}}", "vector<2xi8>", [13, 23]),
]


@pytest.mark.parametrize(("op", "type", "elements"), EXAMPLES, ids=[e[0] for e in EXAMPLES])
def test_an_op_gives_these_elements(op, type, elements):
    computed = f"{CONSTANTS}%r = vector.{op.format(type)}"
    # With the constant as the source, poison in the computed value would be refuted too.
    assert verdict(pair(f"() -> {type}", dense(elements, type), computed)) == "proved"
    if isinstance(elements, list) and any(elements):
        zeros = dense("false" if type.endswith("i1>") else 0, type)
        assert verdict(pair(f"() -> {type}", computed, zeros)) == "refuted"


@pytest.mark.parametrize(
    ("body", "is_poison"),
    [
        (f"%r = vector.extract %row[%c3] : i8 from {ROW}", False),
        (f"%r = vector.extract %row[%c4] : i8 from {ROW}", True),
        (f"%r = vector.extract %row[-1] : i8 from {ROW}", True),
        (f"%p = ub.poison : index\n%r = vector.extract %row[%p] : i8 from {ROW}", True),
        (
            "%p = ub.poison : index\n%m = vector.create_mask %c1, %p : vector<2x2xi1>\n"
            "%b = vector.extract %m[1, 1] : i1 from vector<2x2xi1>\n%r = arith.extui %b : i1 to i8",
            True,
        ),
        (
            f"%p = ub.poison : {ROW}\n%w = vector.bitcast %p : {ROW} to vector<4xf8E5M2>\n"
            f"%v = arith.bitcast %w : vector<4xf8E5M2> to {ROW}",
            True,
        ),
        (f"%r = vector.extract %grid[0, %c3] : i8 from {GRID}", True),
        (f"%v = vector.insert %nine, %row[%c3] : i8 into {ROW}", False),
        (f"%v = vector.insert %nine, %row[%c4] : i8 into {ROW}", True),
        (f"%v = vector.insert %nine, %row[-1] : i8 into {ROW}", True),
        (f"%v = vector.shuffle %row, %row [0, -1, -1, -1] : {ROW}, {ROW}", False),
        (f"%v = vector.shuffle %row, %row [-1, 0, 0, 0] : {ROW}, {ROW}", True),
        *(
            (
                f"%h = vector.shuffle %row, %row {mask} : {ROW}, {ROW}\n"
                f"%w = vector.bitcast %h : {ROW} to vector<2xi16>\n"
                f"%v = vector.bitcast %w : vector<2xi16> to {ROW}",
                is_poison,
            )
            for mask, is_poison in (([0, 1, -1, 3], False), ([0, -1, 2, 3], True))
        ),
        *(
            (
                f"%h = vector.shuffle %row, %row [0, 1, -1, 3] : {ROW}, {ROW}\n"
                f"%m = vector.constant_mask [{on}] : vector<4xi1>\n"
                f"%r = vector.mask %m {{ vector.reduction <add>, %h : {ROW} into i8 }}"
                " : vector<4xi1> -> i8",
                on > 2,
            )
            for on in (2, 3)
        ),
    ],
)
def test_when_the_first_element_is_poison(body, is_poison):
    first = "" if "%r =" in body else f"\n%r = vector.extract %v[0] : i8 from {ROW}"
    text = pair("() -> i8", CONSTANTS + body + first, scalar(77, "i8"))
    assert verdict(text) == ("proved" if is_poison else "refuted")


@pytest.mark.parametrize(("read_at", "expected"), [("%i", "proved"), ("%j", "refuted")])
def test_reading_back_a_dynamic_position(read_at, expected):
    source = (
        f"%w = vector.insert %x, %v[%i] : i8 into {ROW}\n"
        f"%r = vector.extract %w[{read_at}] : i8 from {ROW}"
    )
    arguments = f"%v: {ROW}, %x: i8, %i: index, %j: index"
    assert verdict(pair(f"({arguments}) -> i8", source, "%r = arith.andi %x, %x : i8")) == expected


@pytest.mark.parametrize(("halves", "expected"), [("%e, %o", "proved"), ("%o, %e", "refuted")])
def test_interleave_undoes_deinterleave(halves, expected):
    target = (
        f"%e, %o = vector.deinterleave %v : {ROW} -> vector<2xi8>\n"
        f"%r = vector.interleave {halves} : vector<2xi8> -> {ROW}"
    )
    source = (
        f"%p:4 = vector.to_elements %v : {ROW}\n"
        f"%r = vector.from_elements %p#0, %p#1, %p#2, %p#3 : {ROW}"
    )
    assert verdict(pair(f"(%v: {ROW}) -> {ROW}", source, target)) == expected


@pytest.mark.parametrize("shape", ["1024x1024", "[4]", "2x[4]"])
@pytest.mark.parametrize(("op", "expected"), [("addi", "proved"), ("ori", "refuted")])
def test_a_broadcast_scalar_needs_only_one_element(shape, op, expected):
    type = f"vector<{shape}xi8>"
    source = (
        f"%x = vector.broadcast %a : i8 to {type}\n%y = vector.broadcast %b : i8 to {type}\n"
        f"%r = arith.addi %x, %y : {type}"
    )
    target = f"%s = arith.{op} %a, %b : i8\n%r = vector.broadcast %s : i8 to {type}"
    assert verdict(pair(f"(%a: i8, %b: i8) -> {type}", source, target)) == expected


def test_a_choice_that_is_broadcast_is_the_same_in_every_element():
    type = "vector<2xf32>"
    source = f"%s = arith.minnumf %a, %b : f32\n%r = vector.broadcast %s : f32 to {type}"
    target = (
        f"%x = vector.broadcast %a : f32 to {type}\n%y = vector.broadcast %b : f32 to {type}\n"
        f"%r = arith.minnumf %x, %y : {type}"
    )
    assert verdict(pair(f"(%a: f32, %b: f32) -> {type}", source, target)) == "refuted"
    assert verdict(pair(f"(%a: f32, %b: f32) -> {type}", target, source)) == "proved"


def test_an_element_of_a_scalable_vector_is_bounded():
    body = "%r = vector.extract %v[0] : i8 from vector<[4]xi8>"
    assert verdict(pair("(%v: vector<[4]xi8>) -> i8", body, body)) == "bounded"


def test_fma_rounds_once():
    type = "vector<2xf16>"
    arguments, fused = f"%a: {type}, %b: {type}", f"%r = vector.fma %a, %a, %b : {type}"
    apart = f"%p = arith.mulf %a, %a : {type}\n%r = arith.addf %p, %b : {type}"
    assert (
        verdict(pair(f"({arguments}) -> {type}", fused, f"%r = math.fma %a, %a, %b : {type}"))
        == "proved"
    )
    assert verdict(pair(f"({arguments}) -> {type}", fused, apart)) == "refuted"


KINDS = [
    *((kind, f"{kind}i", "i8") for kind in ("add", "mul", "and", "or", "xor")),
    *((kind, kind, "i8") for kind in ("minsi", "minui", "maxsi", "maxui")),
    *((kind, f"{kind}f", "f16") for kind in ("add", "mul")),
    *((kind, kind, "f16") for kind in ("minnumf", "maxnumf", "minimumf", "maximumf")),
]


def of_elements(type, source, target):
    """A rewrite of the vector %v of %a, %b and %c."""
    start = f"%v = vector.from_elements %a, %b, %c : vector<3x{type}>\n"
    return pair(f"(%a: {type}, %b: {type}, %c: {type}) -> {type}", start + source, start + target)


@pytest.mark.parametrize(("kind", "op", "type"), KINDS)
def test_a_reduction_combines_every_element(kind, op, type):
    reduced = f"%r = vector.reduction <{kind}>, %v : vector<3x{type}> into {type}"
    chain = f"%s = arith.{op} %a, %b : {type}\n%r = arith.{op} %s, %c : {type}"
    assert verdict(of_elements(type, reduced, chain)) == "proved"
    assert verdict(of_elements(type, reduced, f"%r = arith.{op} %a, %b : {type}")) == "refuted"


@pytest.mark.parametrize("flags", ["", "fastmath<nnan, ninf>"])
@pytest.mark.parametrize(("kind", "op", "type"), KINDS)
def test_a_masked_off_element_changes_nothing(kind, op, type, flags):
    flags = flags if type == "f16" else ""
    masked = (
        dense([0, 1, 0], "vector<3xi1>", "m")
        + f"%r = vector.mask %m {{ vector.reduction <{kind}>, %v {flags} : vector<3x{type}>"
        f" into {type} }} : vector<3xi1> -> {type}"
    )
    alone = (
        f"%w = vector.from_elements %b : vector<1x{type}>\n"
        f"%r = vector.reduction <{kind}>, %w {flags} : vector<1x{type}> into {type}"
    )
    assert verdict(of_elements(type, alone, masked)) == "proved"
    assert verdict(of_elements(type, masked, alone)) == "proved"


@pytest.mark.parametrize(("flags", "expected"), [("", "refuted"), ("fastmath<reassoc>", "proved")])
def test_a_float_sum_has_an_order_unless_it_may_be_reassociated(flags, expected):
    reduced = f"%r = vector.reduction <add>, %v {flags} : vector<3xf16> into f16"
    regrouped = "%s = arith.addf %b, %c : f16\n%r = arith.addf %a, %s : f16"
    found = decision(of_elements("f16", reduced, regrouped))
    assert found.verdict == expected
    assert flags or "element-order" in {each.name for each in found.assumptions}


def test_the_accumulator_comes_first():
    reduced = (
        "%w = vector.from_elements %b, %c : vector<2xf16>\n"
        "%r = vector.reduction <add>, %w, %a : vector<2xf16> into f16"
    )
    chain = "%s = arith.addf %a, %b : f16\n%r = arith.addf %s, %c : f16"
    assert verdict(of_elements("f16", chain, reduced)) == "proved"


@pytest.mark.parametrize(
    ("start", "expected"), [(0.0, "proved"), (-0.0, "proved"), (1.0, "refuted")]
)
def test_a_sum_without_an_accumulator_starts_from_either_zero(start, expected):
    plain = "%r = vector.reduction <add>, %v : vector<3xf16> into f16"
    started = scalar(start, "f16", "z") + plain.replace("%v", "%v, %z")
    assert verdict(of_elements("f16", plain, started)) == expected


def test_padding_gives_a_masked_minimum_no_freedom():
    source = (
        dense([0, 0, 1, 1], "vector<4xi1>", "m")
        + "%r = vector.mask %m { vector.reduction <minnumf>, %v : vector<4xf16> into f16 }"
        " : vector<4xi1> -> f16"
    )
    last = "%r = vector.extract %v[3] : f16 from vector<4xf16>"
    assert verdict(pair("(%v: vector<4xf16>) -> f16", source, last)) == "refuted"


def test_a_minimum_has_no_order():
    reduced = "%r = vector.reduction <minnumf>, %v : vector<3xf16> into f16"
    regrouped = "%s = arith.minnumf %b, %c : f16\n%r = arith.minnumf %a, %s : f16"
    assert verdict(of_elements("f16", reduced, regrouped)) == "proved"
    assert verdict(of_elements("f16", regrouped, reduced)) == "refuted"  # by a signalling NaN


@pytest.mark.parametrize(("printed", "expected"), [("%b", "proved"), ("%a", "refuted")])
def test_what_is_printed_is_observed(printed, expected):
    source = "%s = arith.andi %b, %b : i8; vector.print %s : i8"
    assert verdict(pair("(%a: i8, %b: i8)", source, f"vector.print {printed} : i8")) == expected


def test_a_full_mask_holds_single_bits():
    source = "%m = vector.constant_mask [4] : vector<4xi1>\n"
    source += f"%r = arith.extsi %m : vector<4xi1> to {ROW}"
    assert verdict(pair(f"() -> {ROW}", source, dense(-1, ROW))) == "proved"


def test_a_signalling_nan_may_swallow_any_element_of_a_minimum():
    source = dense("[2.0, 3.0, 0x7D00]", "vector<3xf16>", "v")
    source += "%r = vector.reduction <minnumf>, %v : vector<3xf16> into f16"
    assert verdict(pair("() -> f16", source, scalar(3.0, "f16"))) == "proved"


def test_a_mask_around_nothing_gives_its_value():
    source = f"%r = vector.mask %m {{ vector.yield %v : {ROW} }} : vector<4xi1> -> {ROW}"
    signature = f"(%v: {ROW}, %m: vector<4xi1>) -> {ROW}"
    assert verdict(pair(signature, "return %v", source)) == "proved"
