"""Contractions, outer products and scans."""

import pytest

from tests.pairs import verdict
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, results, table, text_of

V, W = "vector<2xi8>", "vector<2xf32>"
DEFINED = {"switches": ["defined-inputs"]}
NUMBERS = f"%a = constant [2, -3] : {V}; %b = constant [5, 7] : {V};"
FIRST_ONLY = "%m = constant [true, false] : vector<2xi1>;"


def dot(a="%a", b="%b", start="%c", types=f"{W}, {W} into f32", kind="add"):
    maps = "affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>"
    return (
        f'vector.contract {{indexing_maps = [{maps}], iterator_types = ["reduction"], '
        f"kind = #vector.kind<{kind}>}} {a}, {b}, {start} : {types}"
    )


def masked(op, type):
    return f"vector.mask %m {{ {op} }} : vector<2xi1> -> {type}"


WIDENED = dot(start="%c1_i32", types=f"{V}, {V} into i32")

test_integer_contractions = results(
    "i32",
    (NUMBERS + WIDENED, -10),
    (NUMBERS + dot(start="%c1_i32", types=f"{V}, {V} into i32", kind="maxsi"), 10),
    (NUMBERS + FIRST_ONLY + masked(WIDENED, "i32"), 11),
    (f"{NUMBERS}%m = ub.poison : vector<2xi1>; {masked(WIDENED, 'i32')}", POISON),
)

PARTS = f"%a0, %a1 = vector.to_elements %a : {W}; %b0, %b1 = vector.to_elements %b : {W};"
FUSED = PARTS + "%s = math.fma %a0, %b0, %c : f32;"
SUMMED = f"%p = mulf %a, %b; %s = vector.reduction <add>, %p : {W} into f32;"

test_float_contractions = table(
    f"(%a: {W}, %b: {W}, %c: f32, %m: vector<2xi1>) -> f32",
    (dot(), "proved", FUSED + "math.fma %a1, %b1, %s : f32"),
    (dot(), "proved", SUMMED + "addf %s, %c : f32"),
    (dot(), SAME, dot("%b", "%a")),
    (dot(), DIFFERS, FUSED + "math.fma %a1, %b0, %s : f32"),
    (dot(), DIFFERS, dot("%a", "%a")),
    (masked(dot(), "f32"), DIFFERS, dot()),
    # The target may add in another order.
    (FUSED + "math.fma %a1, %b1, %s : f32", "refuted", dot()),
    **DEFINED,
)

FOUR = "vector<4xf32>"
WHOLE = dot(types=f"{FOUR}, {FOUR} into f32")
HALVES = "".join(
    f"%{name}{start} = vector.shuffle %{name}, %{name} [{start}, {start + 1}] : {FOUR}, {FOUR};"
    for name in "ab"
    for start in (0, 2)
)
IN_HALVES = f"{HALVES} %s = {dot('%a0', '%b0')}; {dot('%a2', '%b2', '%s')}"


@pytest.mark.parametrize(
    ("source", "target", "is_proved"),
    [(WHOLE, IN_HALVES, True), (IN_HALVES, WHOLE, False)],
    ids=["split", "merged"],
)
def test_one_contraction_has_more_orders_than_its_halves(source, target, is_proved):
    """Only the whole may add the first product to the third before either meets the second."""
    text = text_of(f"(%a: {FOUR}, %b: {FOUR}, %c: f32) -> f32", source, target)
    found = verdict(text, switches=["nans-equal"], timeout=60 if is_proved else 1)
    assert found == ("proved" if is_proved else "unknown")


SCALED = f"vector.outerproduct %a, %x, %b : {W}, f32"
SPREAD = f"%s = vector.broadcast %x : f32 to {W};"

test_outer_products = table(
    f"(%a: {W}, %b: {W}, %x: f32, %m: vector<2xi1>) -> {W}",
    (SCALED, SAME, f"{SPREAD}vector.fma %a, %s, %b : {W}"),
    (SCALED, DIFFERS, f"{SPREAD}%p = mulf %a, %s; addf %p, %b"),
    (f"vector.outerproduct %a, %x : {W}, f32", SAME, f"{SPREAD}mulf %a, %s"),
    (masked(SCALED, W), SAME, f"%u = {SCALED}; select %m, %u, %b : vector<2xi1>, {W}"),
    (masked(f"vector.outerproduct %a, %x : {W}, f32", W), NARROWS_TO, f"{SPREAD}mulf %a, %s"),
    (
        f"vector.mask %m, %b {{ vector.yield %a : {W} }} : vector<2xi1> -> {W}",
        SAME,
        f"select %m, %a, %b : vector<2xi1>, {W}",
    ),
)


def scanned(is_inclusive, result):
    return (
        f"%s = constant [[1, 2], [3, 4], [5, 6]] : vector<3x2xi8>; %i = constant [10, 20] : {V};"
        f'%all, %last = "vector.scan"(%s, %i) {{kind = #vector.kind<add>, reduction_dim = 0, '
        f"inclusive = {is_inclusive}}} : (vector<3x2xi8>, {V}) -> (vector<3x2xi8>, {V}); {result}"
    )


SECOND_ROW = f"vector.extract %all[1] : {V} from vector<3x2xi8>"

test_scans = results(
    V,
    (scanned("true", SECOND_ROW), [4, 6]),
    (scanned("true", "return %last"), [9, 12]),
    (scanned("false", SECOND_ROW), [11, 22]),
    (scanned("false", "return %last"), [14, 26]),
)
