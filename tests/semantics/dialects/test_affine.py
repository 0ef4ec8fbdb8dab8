import pytest

from tests.pairs import decision
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, UB, results, table, text_of

MAX, MIN = 2**63 - 1, -(2**63)


def apply(expression, *operands, op="apply"):
    dimensions = ", ".join(f"d{n}" for n in range(len(operands[:1])))
    symbols = f"[{operands[1]}]" if operands[1:] else ""
    head = f"({dimensions}){'[s0]' if symbols else ''}"
    return f"affine.{op} affine_map<{head} -> ({expression})>({operands[0]}){symbols}"


test_division_rounds_as_named = results(
    "index",
    *(
        (apply(f"d0 {operator} {divisor}", f"%c{x}", "%c3"), result)
        for divisor in ("3", "s0")
        for operator, x, result in (
            ("floordiv", -7, -3),
            ("floordiv", 7, 2),
            ("ceildiv", -7, -2),
            ("ceildiv", 7, 3),
            ("ceildiv", 6, 2),
            ("mod", -7, 2),
        )
    ),
    (apply("d0 floordiv 4", "%c-7"), -2),
    (apply("d0 mod 4", "%c-7"), 1),
    (apply("d0 mod s0", "%c7", "%c0"), POISON),
    (apply("d0 floordiv s0", "%c7", "%c-1"), POISON),
    (apply("d0 floordiv s0", "%c7", "%c1"), 7),
    (apply("d0, 5, s0 - 2", "%c9", "%c1", op="min"), -1),
    (apply("d0, 5, s0 - 2", "%c-9", "%c1", op="max"), 5),
)

test_a_switch_makes_a_bad_divisor_ub = results(
    "index", (apply("d0 mod s0", "%c7", "%c0"), UB), switches={"affine-divisor-ub"}
)

test_overflow_is_poison_in_the_source_and_exact_in_the_target = table(
    "() -> index",
    (apply("(d0 + s0) floordiv 2", f"%c{MAX}", "%c1"), "proved", "5"),
    (str(2**62), "proved", apply("(d0 + s0) floordiv 2", f"%c{MAX}", "%c1")),
    (str(MIN), "refuted", apply("d0 + 1", f"%c{MAX}")),
    (apply("d0 + 1", f"%c{MAX - 1}"), SAME, str(MAX)),
    (apply("d0 * 2", f"%c{-(2**62)}"), SAME, str(MIN)),
    (apply("d0 - s0 * 4", "%c0", f"%c{2**61}"), "refuted", "5"),
    (apply("d0 - s0 * 4", "%c9", "%c1"), SAME, "5"),
    (apply(f"d0 + ({MIN + 1} - 1)", "%c1"), "refuted", "5"),
    (apply(f"d0 + ({MIN + 1} - 1)", "%c1"), SAME, str(MIN + 1)),
    (apply("d0 ceildiv 4", f"%c{MIN}"), "proved", "5"),
    ("7", "proved", apply("d0 + 32, 7", f"%c{MAX}", op="min")),
)

test_maps_on_any_index = table(
    "(%a: index, %b: index) -> index",
    (apply("(d0 - s0) * 4", "%a", "%b"), "proved", apply("d0 * 4 - s0 * 4", "%a", "%b")),
    (apply("d0 + s0", "%a", "%b"), SAME, "addi %a, %b overflow<nsw>"),
    ("addi %a, %b", "refuted", apply("d0 + s0", "%a", "%b")),
    (apply("d0", "%a", "%b"), SAME, "return %a"),
    (apply("d0 - (d0 floordiv s0) * s0", "%a", "%b"), "proved", apply("d0 mod s0", "%a", "%b")),
    (apply("d0 floordiv s0", "%a", "%b"), "refuted", apply("d0 ceildiv s0", "%a", "%b")),
)


def delinearize(x, basis, result):
    return f"%p:3 = affine.delinearize_index %c{x} into ({basis}) : index, index, index;" + (
        f"return %p#{result}"
    )


def linearize(indices, basis, flag=""):
    return f"affine.linearize_index {flag} [{indices}] by ({basis}) : index"


test_delinearize = results(
    "index",
    *((delinearize(59, "5, 3, 4", n), digit) for n, digit in enumerate((4, 2, 3))),
    *((delinearize(-1, "%c3, 4", n), digit) for n, digit in enumerate((-1, 2, 3))),
    (delinearize(0, "5, 3, 4", 2), 0),
    (delinearize(60, "5, 3, 4", 2), POISON),
    (delinearize(-1, "5, 3, 4", 2), POISON),
    (delinearize(1, "%c0, 4", 2), POISON),
)

test_linearize = results(
    "index",
    (linearize("%c1, %c2, %c3", "3, %c5"), 28),
    (linearize("%c9, %c7", "2, 4"), 43),
    (linearize("%c1, %c3", "2, 4", "disjoint"), 7),
    (linearize("%c-1, %c0", "2, 4", "disjoint"), -4),
    (linearize("%c2, %c3", "2, 4", "disjoint"), POISON),
    (linearize("%c1, %c4", "4", "disjoint"), POISON),
    (linearize("%c1, %c-1", "4", "disjoint"), POISON),
    ("%p = addi %c9, %c-1 overflow<nuw>;" + linearize("%c1, %c1", "%p, 4", "disjoint"), POISON),
)


def chosen(constraints, x):
    return (
        f"%r = affine.if affine_set<(d0) : ({constraints})>({x}) -> index {{;"
        "affine.yield %c1 : index; } else {; affine.yield %c0 : index; }"
    )


test_a_set_holds_where_all_its_constraints_do = results(
    "index",
    (chosen("d0 - 2 >= 0", "%c2"), 1),
    (chosen("d0 - 2 >= 0", "%c1"), 0),
    (chosen("d0 >= 0, d0 - 2 == 0", "%c3"), 0),
    (chosen("d0 >= 0, d0 - 2 == 0", "%c2"), 1),
    ("%p = ub.poison;" + chosen("d0 >= 0", "%p"), UB),
)


def summed(bounds):
    return (
        f"%r = affine.for %i = {bounds} iter_args(%s = %c0) -> index {{;"
        "%t = addi %s, %i; affine.yield %t : index; }"
    )


TWO = "affine_map<()[s0] -> (s0, 4)>()"
test_a_loop_runs_between_its_tightest_bounds = results(
    "index",
    (summed("1 to 8 step 3"), 12),
    (summed("3 to 3"), 0),
    (summed(f"max {TWO}[%c2] to 6"), 9),
    (summed(f"0 to min {TWO}[%c9]"), 6),
    (summed("0 to 100"), 4950),
)

test_a_counter_that_overflows_ends_only_the_targets_loop = table(
    "() -> index", (summed(f"{MAX - 1} to {MAX} step 2"), ("vacuous", "proved"), str(MAX - 1))
)

M = "memref<4xi8>"
test_accesses = table(
    f"(%x: i8, %m: {M}, %i: index) -> i8",
    (
        f"affine.load %m[symbol(%i) + 1] : {M}",
        "proved",
        f"%j = addi %i, 1 : index; memref.load %m[%j] : {M}",
    ),
    (f"affine.load %m[1] : {M}", DIFFERS, f"affine.load %m[2] : {M}"),
    (f"affine.load %m[4] : {M}", "vacuous", "return %x"),
    (
        f"affine.store %x, %m[3] : {M}; return %x",
        SAME,
        f"memref.store %x, %m[%c3] : {M}; return %x",
    ),
    (f"affine.prefetch %m[9], read, locality<1>, data : {M}; return %x", SAME, "return %x"),
    *(
        (
            f"%v = affine.vector_load %m[3] : {M}, vector<2xi8>;"
            f"vector.extract %v[{n}] : i8 from vector<2xi8>",
            relation,
            f"affine.load %m[3] : {M}",
        )
        for n, relation in ((0, SAME), (1, NARROWS_TO))
    ),
    *(
        (
            "%v = vector.broadcast %x : i8 to vector<2xi8>;"
            f"affine.vector_store %v, %m[{start}] : {M}, vector<2xi8>; return %x",
            relation,
            f"affine.store %x, %m[2] : {M}; affine.store %x, %m[3] : {M}; return %x",
        )
        for start, relation in ((2, SAME), (1, DIFFERS), (3, "vacuous"))
    ),
)


@pytest.mark.parametrize(
    ("expression", "assumption"), [("d0 + s0", "affine-overflow"), ("d0 mod s0", "affine-divisors")]
)
def test_a_proof_names_its_reading(expression, assumption):
    sides = apply(expression, "%a", "%b"), apply(expression, "%a", "%b")
    found = decision(text_of("(%a: index, %b: index) -> index", *sides))
    assert assumption in {each.name for each in found.assumptions}
