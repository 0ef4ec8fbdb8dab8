"""Elementwise ops on vectors and tensors, where one element stands for all of them if it can."""

import pytest

from tests.pairs import decision, verdict
from tests.semantics.tables import DIFFERS, NARROWS_TO, POISON, SAME, table, text_of

SHAPES = (
    *("vector<i8>", "vector<2x3xi8>", "vector<[4]xi8>", "vector<1000x1000xi8>"),
    *("tensor<i8>", "tensor<?xi8>", "tensor<4x?x?xi8>", "tensor<*xi8>", "tensor<1000000xi8>"),
)


@pytest.mark.parametrize("type", SHAPES)
@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("addi %a, %b overflow<nsw>", "addi %b, %a", "proved"),
        ("addi %a, %b", "addi %b, %a overflow<nsw>", "refuted"),
        ("%x = xori %a, %b; xori %x, %b", "return %a", "proved"),
        ("return %a", "%q = divui %a, %a; return %a", "refuted"),
        (POISON, "return %a", "proved"),
        ("return %a", POISON, "refuted"),
        ("%p = ub.poison; addi %p, %a", "xori %a, %a", "proved"),
        ("%p = ub.poison : i1; select %p, %a, %a", "return %b", "proved"),
    ],
)
def test_any_shape(type, source, target, expected):
    assert verdict(text_of(f"(%a: {type}, %b: {type}) -> {type}", source, target)) == expected


DYNAMIC = "tensor<?xi8>"
ZERO_DIVISOR = "%z = subi %a, %a; %q = divui %a, %z;"

test_poison_elements_leave_the_size_intact = table(
    f"(%a: {DYNAMIC}, %b: {DYNAMIC}) -> {DYNAMIC}",
    ("%p = ub.poison; addi %p, %a", "refuted", "return %b"),
    ("%p = ub.poison; addi %a, %p", "refuted", POISON),
    ("%p = ub.poison; addi %p, %p", SAME, POISON),
    ("%p = ub.poison; select %false, %p, %a", SAME, "return %a"),
)

test_dynamic_sizes = table(
    f"(%a: {DYNAMIC} {{llvm.noundef}}, %b: {DYNAMIC} {{llvm.noundef}}, %c: i1) -> {DYNAMIC}",
    ("subi %a, %a", SAME, "xori %a, %a"),
    ("subi %a, %a", DIFFERS, "subi %b, %b"),
    ("%x = addi %a, %b; subi %a, %a", NARROWS_TO, "subi %b, %b"),
    ("select %c, %a, %a", NARROWS_TO, "return %a"),
    # The source's UB vanishes when %a is empty.
    (ZERO_DIVISOR + "return %b", "refuted", "addi %b, %b"),
    (ZERO_DIVISOR + "return %a", "proved", "addi %a, %a"),
)

EMPTY = "tensor<0x4xi8>"
NO_ELEMENTS = f'%k = "arith.constant"() {{value = dense<> : {EMPTY}}} : () -> {EMPTY}'

test_an_empty_tensor_shows_nothing = table(
    f"(%a: {EMPTY}) -> {EMPTY}", ("addi %a, %a", "vacuous", "return %a")
)
test_an_empty_tensor_has_no_ub = table(
    f"(%a: {EMPTY}, %b: i8) -> i8",
    (f"{NO_ELEMENTS}; %q = divui %a, %k; return %b", SAME, "return %b"),
    (ZERO_DIVISOR + "return %b", SAME, "return %b"),
    (ZERO_DIVISOR + "return %b", DIFFERS, "addi %b, %b : i8"),
)

test_elements_that_differ = table(
    "(%a: vector<3xi8>, %b: vector<3xi8>) -> vector<3xi8>",
    ("%k = constant [1, 2, 4]; muli %a, %k", SAME, "%k = constant [0, 1, 2]; shli %a, %k"),
    ("%k = constant [1, 1, 2]; muli %a, %k", DIFFERS, "return %a"),
    ("%k = constant [1, 1, 0]; divui %a, %k", "vacuous", "return %b"),
    ("%k = constant [0, 0, 8]; shli %a, %k", NARROWS_TO, "return %a"),
    ("%k = constant [0, 0, 8]; shli %a, %k", "refuted", "%k = constant [0, 8, 8]; shli %a, %k"),
    (
        "%k = constant [true, false, true] : vector<3xi1>;"
        "select %k, %a, %b : vector<3xi1>, vector<3xi8>",
        SAME,
        "vector.shuffle %a, %b [0, 4, 2] : vector<3xi8>, vector<3xi8>",
    ),
)

# The source chooses once for all elements, and each element would need its own choice.
ONE_CHOICE = (
    "%z = minnumf 0.0, -0.0 : f16; %i = bitcast %z : f16 to i16; %c = cmpi eq, %i, 0 : i16;"
    "select %c, %a, %b"
)


@pytest.mark.parametrize(
    ("type", "target", "expected"),
    [
        ("vector<1xi8>", "minui %a, %b", {"proved"}),
        ("vector<2xi8>", "minui %a, %b", {"refuted"}),
        ("vector<2xi8>", "return %b", {"proved"}),
        ("vector<[2]xi8>", "minui %a, %b", {"refuted", "unknown"}),
    ],
)
def test_a_choice_shared_between_elements(type, target, expected):
    signature = f"(%a: {type} {{llvm.noundef}}, %b: {type} {{llvm.noundef}}) -> {type}"
    assert verdict(text_of(signature, ONE_CHOICE, target)) in expected


def test_a_counterexample_has_the_real_shape():
    type = "tensor<1000x?xi8>"
    found = decision(text_of(f"(%a: {type}) -> {type}", "addi %a, %a", "return %a"))
    assert found.counterexample.inputs[0].shape == (1000, 1)


@pytest.mark.parametrize(("length", "expected"), [(64, "proved"), (16_385, "unsupported")])
def test_the_limit_on_distinct_elements(length, expected):
    constant = str([1] + [0] * (length - 1))
    assert verdict(text_of(f"() -> vector<{length}xi8>", constant, constant)) == expected


test_the_size_of_an_empty_tensor_beside_distinct_elements = table(
    "(%a: tensor<0xi8>) -> index",
    ("%k = constant [1, 2] : vector<2xi8>; tensor.dim %a, %c0 : tensor<0xi8>", SAME, "return %c0"),
)


HUGE = "vector<100000xf16>"
SINCOS = f"!llvm.struct<({HUGE}, {HUGE})>"

test_one_element_stands_for_all_in_ops_that_choose = table(
    f"(%a: {HUGE}) -> {HUGE}",
    (
        f"%s = llvm.intr.sincos(%a) : ({HUGE}) -> {SINCOS}; llvm.extractvalue %s[1] : {SINCOS}",
        SAME,
        "math.cos %a",
    ),
    (f"gpu.subgroup_reduce minimumf %a : ({HUGE}) -> {HUGE}", NARROWS_TO, "return %a"),
    subgroup_sizes=(1,),
)


test_an_empty_tensor_still_shows_a_dynamic_size = table(
    "(%a: tensor<0x?xi8>, %b: tensor<0x?xi8>) -> tensor<0x?xi8>",
    ("addi %a, %a", SAME, "return %a"),
    ("return %a", DIFFERS, "return %b"),
)


test_the_size_of_a_poison_tensor_decides_nothing = table(
    f"(%x: {DYNAMIC}, %y: {DYNAMIC}) -> {DYNAMIC}",
    (
        "%p = ub.poison; %s = addi %x, %p; divui %s, %y",
        SAME,
        "%p = ub.poison; %s = addi %p, %x; divui %s, %y",
    ),
    ("%p = ub.poison; divui %p, %p", "vacuous", "return %x"),
    ("%p = ub.poison; %q = divui %p, %y; return %x", NARROWS_TO, "return %x"),
    ("%p = ub.poison; %q = divui %y, %p; return %x", "refuted", "return %y"),
)
