"""Signatures and casts that a lowering changes."""

import pytest

from semantics.errors import Unsupported
from semantics.execution.conversion import converted
from tests.pairs import decision, verdict
from tests.semantics.execution.running import program_of, ran
from tests.semantics.tables import DIFFERS, SAME, table, text_of


def cast(value, old, new):
    return f"builtin.unrealized_conversion_cast {value} : {old} to {new}"


HALVES = f"%v = {cast('%a', 'i16', 'vector<2xi8>')};"
HALF = "%h = vector.extract %v[{}] : i8 from vector<2xi8>; extui %h : i8 to i16"
STRUCT = "!llvm.struct<(i16, i16)>"

test_casts = table(
    "(%a: i16, %b: i16) -> i16",
    (f"%s = {cast('%a', 'i16', 'si16')}; {cast('%s', 'si16', 'i16')}", SAME, "return %a"),
    (HALVES + cast("%v", "vector<2xi8>", "i16"), SAME, "return %a"),
    (HALVES + HALF.format(0), SAME, "andi %a, 255"),
    (HALVES + HALF.format(1), SAME, "shrui %a, 8"),
    (HALVES + HALF.format(1), DIFFERS, "andi %a, 255"),
    (f"%x, %r = {cast('%a, %b', 'i16, i16', 'i16, i16')}", SAME, "return %b"),
    (
        f"%s = {cast('%a, %b', 'i16, i16', STRUCT)}; llvm.extractvalue %s[1] : {STRUCT}",
        SAME,
        "return %b",
    ),
    (f"%p = ub.poison : i8; {cast('%p, %c1_i8', 'i8, i8', 'i16')}", SAME, "ub.poison"),
    (f"%p = ub.poison : i8; {cast('%c1_i8, %p', 'i8, i8', 'i16')}", SAME, "ub.poison"),
)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("index", "i64", "proved"),
        ("vector<1xf32>", "f32", "proved"),
        ("vector<2x3xi8>", "!llvm.array<2 x vector<3xi8>>", "proved"),
        ("vector<2xi64>", "vector<2x2xi32>", "proved"),
        ("vector<[4]xindex>", "vector<[4]xi64>", "proved"),
        ("tensor<?xindex>", "tensor<?xi64>", "proved"),
        ("index", "i32", "unsupported"),
        ("i16", "i17", "unsupported"),
        ("f32", "i32", "unsupported"),
        ("i32", "f32", "unsupported"),
        ("f16", "bf16", "unsupported"),
        ("vector<2xi8>", "vector<3xi8>", "unsupported"),
        ("vector<3xi8>", "vector<2xi8>", "unsupported"),
        ("vector<[4]xi8>", "vector<4xi8>", "unsupported"),
        ("vector<2xi8>", "i16", "proved"),
        ("!shape.size", "index", "unsupported"),
        ("i8", "memref<i8>", "unsupported"),
    ],
)
def test_a_cast_there_and_back(old, new, expected):
    source = f"%x = {cast('%a', old, new)}; {cast('%x', new, old)}"
    assert verdict(text_of(f"(%a: {old}) -> {old}", source, "return %a")) == expected


USE = '"test.use"({}) : ({}) -> ();'

test_the_operands_of_an_event_may_be_lowered = table(
    "(%a: index)",
    (
        USE.format("%a", "index"),
        SAME,
        "%x = index_cast %a : index to i64;" + USE.format("%x", "i64"),
    ),
    (USE.format("%a", "index"), DIFFERS, USE.format("%c0_i64", "i64")),
    (USE.format("%a", "index"), "refuted", USE.format("%c0_i8", "i8")),
    ('%x = "test.get"() : () -> index;', SAME, '%x = "test.get"() : () -> i64;'),
    ('%x = "test.get"() : () -> index;', "unsupported", '%x = "test.get"() : () -> i8;'),
)

test_each_operand_is_converted_on_its_own = table(
    "(%a: index, %b: i16) -> i16",
    (
        f"%x, %v = {cast('%a, %b', 'index, i16', 'i64, vector<2xi8>')};" + HALF.format(1),
        SAME,
        "shrui %b, 8 : i16",
    ),
    (f"%x, %r = {cast('%b, %c1_i8', 'i16, i8', 'i8, i16')}", "unsupported", "return %b"),
    (
        f"%z = shape.const_size 1; {cast('%z, %c1_i8', '!shape.size, i8', 'i16')}",
        "unsupported",
        "return %b",
    ),
    (f"%x, %r = {cast('%c1_i8, %c1_i8', 'i8, i8', 'i0, i16')}", "unsupported", "return %b"),
)


@pytest.mark.parametrize(("value", "old", "spelled"), [("%a", "i16", "i16"), ("", "", "nothing")])
def test_a_refusal_names_both_types(value, old, spelled):
    source = cast(value, old, "f16").replace(" :  to", " to")
    found = decision(text_of("(%a: i16) -> f16", source, "constant 0.0 : f16"))
    assert found.reason == f"conversion {spelled} to f16 is not supported"


def test_a_lowering_may_change_only_the_memory_space_of_a_memref():
    signature = "(%a: memref<4xi8>, %b: memref<4xi8, 1>, %c: memref<4xi16>)"
    old, moved, wider = program_of(signature, "return").entry.argument_types
    found = ran(signature, "return")
    (memref,), layout = found.arguments[0], found.inputs.layout
    assert converted(layout, [memref], [old], [moved])[0] is memref
    with pytest.raises(Unsupported):
        converted(layout, [memref], [old], [wider])
