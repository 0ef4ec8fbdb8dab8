"""What both sides agree on before either touches memory."""

from dataclasses import replace

import pytest

from semantics.errors import Unsupported
from semantics.floats.formats import F16
from semantics.memory.access import cell_of
from semantics.memory.footprint import Footprint, footprint_of
from semantics.memory.given import is_about_contents
from tests.pairs import read_claim
from tests.semantics.tables import text_of

NOTHING = Footprint(1, None, (), 0, False)


def program(arguments, body="", preamble=""):
    return read_claim(preamble + text_of(f"(%x: i8, {arguments})", body, "")).pairs[0].source


METADATA = "%b, %o = memref.extract_strided_metadata %m : memref<i8> -> memref<i8>, index;"


@pytest.mark.parametrize(
    ("arguments", "body", "expected"),
    [
        pytest.param("%n: i32", "", None, id="no memory"),
        pytest.param(
            "%n: i32", "%p = llvm.alloca %n x i8 : (i32) -> !llvm.ptr;", NOTHING, id="a variable"
        ),
        pytest.param(
            "%m: memref<i8>", METADATA, replace(NOTHING, shows_metadata=True), id="metadata"
        ),
        pytest.param(
            "%m: memref<2x2xf32>, %k: memref<f16>", "", Footprint(2, F16, (), 2, False), id="floats"
        ),
    ],
)
def test_the_smallest_scalar_and_the_highest_rank(arguments, body, expected):
    assert footprint_of([program(arguments, body)], lambda: 64) == expected


def with_globals(kind):
    get = "%g = memref.get_global @g : memref<i8>;"
    return [
        program("%y: i8", get, f"memref.global {kind} @g : memref<i8> = dense<{n}>\n")
        for n in (1, 2)
    ]


def test_a_constant_with_another_value_is_another_global():
    assert len(footprint_of(with_globals("constant"), lambda: 64).globals) == 2


def test_a_variable_with_another_initial_value_is_unsupported():
    with pytest.raises(Unsupported):
        footprint_of(with_globals(""), lambda: 64)


def test_only_memory_is_taken_for_contents_in_a_model():
    keys = [("contents of memory", 0), ("another function", 0), "arg0"]
    assert list(map(is_about_contents, keys)) == [True, False, False]


@pytest.mark.parametrize(
    ("element", "bytes"), [("vector<i16>", 2), ("vector<3xi16>", 8), ("vector<3x3xi16>", 24)]
)
def test_each_row_of_a_vector_is_padded_to_a_power_of_two(element, bytes):
    _, type = program(f"%v: {element}").entry.argument_types
    assert cell_of(type, 64).bytes == bytes
